// Visual information fidelity: what its CPU and GPU code share.
#pragma once

#include <vector>

#include "metrics/metric.h"

namespace acuity::vif {

#include "metrics/vif/constants.h"

// Keeps a gain finite. It is not negligible: identical pictures do not score exactly 1.
inline constexpr double kEpsilon = 65536 * 1e-10;

struct Work {
  Format format;
  int first_scale = 0;
  std::vector<double> gain_limits;

  [[nodiscard]] int sums_per_scale() const { return kKeptInformation + static_cast<int>(gain_limits.size()); }
  template <class Word>
  [[nodiscard]] std::span<Word> sums_of(int scale, std::span<Word> sums) const {
    return sums.subspan(scale * sums_per_scale(), sums_per_scale());
  }
};

inline constexpr int kMantissas = 32768;

// 2048 log2(1 + i / kMantissas), rounded as libvmaf rounds it: 0 to 2048.
[[nodiscard]] const std::array<i32, kMantissas>& mantissa_logs();

// 2048 log2(value), from the top 16 bits of a value of at least 2^15.
[[nodiscard]] i32 fixed_log(u32 value);

// The same table in 8 KiB: it rises at most once in 8 entries, so entry i is (packed[i / 8] + i % 8) / 8.
[[nodiscard]] const std::array<u16, kMantissas / 8>& packed_mantissa_logs();

struct VarianceSplit {
  u32 signal;    // of the distorted picture's variance, the part that a gain on the reference explains
  u32 residual;  // the rest, before the gain is limited
};

// For a reference variance of at least kNoiseVariance, and a positive distorted variance and covariance.
[[nodiscard]] VarianceSplit split_variance(i32 reference, i32 distorted, i32 covariance, double gain_limit);

[[nodiscard]] std::unique_ptr<Meter> make_reference_meter(const Work& work);
[[nodiscard]] std::unique_ptr<Meter> make_simd_meter(const Work& work, SimdLevel level);
void plan_kernels(const Work& work, gpu::Plan& plan);

// fixed_log() in place by the vector code, for a multiple of 64 values from 2^17 to 2^31. For its test.
void simd_fixed_logs(std::span<i32> values, SimdLevel level);

}  // namespace acuity::vif

// Detail loss and additive impairment: what its CPU and GPU code share.
//
// At each of four wavelet scales the distorted detail is split into a part restored from the reference and an
// additive part. Each masks the other, and the cubes of what stays visible are summed for each band.
#pragma once

#include <vector>

#include "metrics/metric.h"

namespace acuity::adm {

#include "metrics/adm/constants.h"

// `end` is excluded.
struct Interval {
  int begin = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - begin; }
  [[nodiscard]] bool contains(int index) const { return index >= begin && index < end; }
};

// One direction of one scale's bands.
struct Axis {
  int input_size = 0;
  int size = 0;
  Interval summed;  // without a tenth at each end
  Interval detail;  // that and the neighbours that mask it
  Interval needed;  // that and what the coarser scales read
};

// Cubes are rounded one by one, and each row's sum is rounded again, which keeps the sums within 64 bits.
struct SumRounding {
  int term_shift = 0;
  int row_shift = 0;
  int fraction_bits = 0;  // of the result
};

struct ScaleGeometry {
  Axis x;
  Axis y;
  SumRounding reference_rounding;
  std::array<SumRounding, kBands> masked_rounding;
};

// For at least 17x17.
[[nodiscard]] std::array<ScaleGeometry, kScales> make_geometry(int width, int height);

// What the masked sums depend on. Options that differ otherwise share them.
struct Masking {
  double gain_limit = 0;
  // By scale and band. Scale 0 has 16 bits, with 21 fraction bits or 23 for the diagonal; the others have 32.
  std::array<std::array<u32, kBands>, kScales> weights{};

  bool operator==(const Masking&) const = default;
};

struct Work {
  Format format;
  std::array<ScaleGeometry, kScales> scales;
  int first_scale = 0;
  std::vector<Masking> maskings;

  // A scale's sums come in threes, one for each band: the reference, then restored and additive by masking.
  [[nodiscard]] int sums_per_scale() const { return restored_sums(static_cast<int>(maskings.size())); }
  [[nodiscard]] static int restored_sums(int masking) { return kBands * (1 + 2 * masking); }
  [[nodiscard]] static int additive_sums(int masking) { return restored_sums(masking) + kBands; }
  template <class Word>
  [[nodiscard]] std::span<Word> sums_of(int scale, std::span<Word> sums) const {
    return sums.subspan(scale * sums_per_scale(), sums_per_scale());
  }
};

// Whether the two pictures' gradients, in bands 0 and 1, point within a degree of each other, or one is zero.
[[nodiscard]] bool is_aligned(i32 reference0, i32 reference1, i32 distorted0, i32 distorted1);

[[nodiscard]] std::unique_ptr<Meter> make_reference_meter(const Work& work);
[[nodiscard]] std::unique_ptr<Meter> make_simd_meter(const Work& work, SimdLevel level);
void plan_kernels(const Work& work, gpu::Plan& plan);

}  // namespace acuity::adm

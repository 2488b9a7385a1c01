// Butteraugli: a map of the visible difference, from four bands at two sizes.
#pragma once

#include "metrics/float_sum/float_sum.h"
#include "metrics/linear_rgb/linear_rgb.h"

namespace acuity::butteraugli {

#include "metrics/butteraugli/kernel_parameters.h"

inline constexpr int kLargestWord = kPowerSums * float_sum::kSumWords;

// Blurs go down the columns first. The adaptation mirrors the picture. The others take it for 0 outside, and
// have gains that make up for the taps which fall there.
class Blur {
 public:
  Blur() = default;
  Blur(int blur, int width, int height);

  [[nodiscard]] const std::vector<f32>& table() const { return table_; }
  [[nodiscard]] const f32* taps() const { return table_.data(); }
  [[nodiscard]] const f32* column_gains() const { return table_.data() + kFirstColumnGain; }
  [[nodiscard]] const f32* row_gains() const { return column_gains() + width_ + kGainMargin; }

 private:
  int width_ = 0;
  std::vector<f32> table_;
};

// With the edge repeated: -1 gives 0.
[[nodiscard]] inline int mirrored(int index, int size) {
  return std::clamp(index < 0 ? -1 - index : std::min(index, 2 * size - 1 - index), 0, size - 1);
}

struct Resolution {
  int width = 0;
  int height = 0;
  std::array<Blur, kBlurs> blurs;
};

struct Setup {
  std::vector<linear_rgb::Reading> readings;  // of two, the larger map counts at each pixel
  std::vector<Resolution> resolutions;        // the whole size, and half of it unless that is too small
  f32 intensity = 0;
};

// The meters refer to the setup.
[[nodiscard]] std::unique_ptr<Meter> make_reference_meter(const Setup& setup);
[[nodiscard]] std::unique_ptr<Meter> make_simd_meter(const Setup& setup, SimdLevel level);

void plan_on_device(const Setup& setup, gpu::Plan& plan);

}  // namespace acuity::butteraugli

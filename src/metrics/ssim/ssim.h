// The sums behind SSIM and MS-SSIM, for one pair of planes.
#pragma once

#include <cmath>

#include "core/aligned_array.h"
#include "metrics/metric.h"

namespace acuity::ssim {

#include "metrics/ssim/kernel_parameters.h"

// The taps as tables, since the functions rebuild theirs on each call.
inline constexpr auto kWindowTaps = [] {
  std::array<f32, kWindow> taps{};
  for (int k = 0; k < kWindow; ++k) taps[k] = window_tap(k);
  return taps;
}();
inline constexpr auto kHalvingTaps = [] {
  std::array<std::array<f32, kHalvingSpan>, kHalvingSpan> taps{};
  for (int down = 0; down < kHalvingSpan; ++down) {
    for (int across = 0; across < kHalvingSpan; ++across) taps[down][across] = halving_tap(across, down);
  }
  return taps;
}();

// The sizes at which two planes are compared.
struct Pyramid {
  int bits = 8;
  int box = 1;     // the first scale averages squares of this side
  int scales = 1;  // each later one halves the one before

  // Of a sample, in 8-bit levels.
  [[nodiscard]] f32 unit() const { return std::ldexp(1.0F, 8 - bits); }
  [[nodiscard]] f32 box_weight() const { return 1.0F / static_cast<f32>(box * box); }

  // The width or height at a scale. As in libvmaf, an odd side gains one box, whatever the box's size.
  [[nodiscard]] int side(int full_side, int scale) const {
    return divide_up(box == 1 ? full_side : full_side / box + full_side % 2, 1 << scale);
  }
};

// Adds to kScaleSums sums for each scale. `memory` is working memory, which is kept between calls.
using ComparePlanes = void (*)(const Plane& reference, const Plane& distorted, const Pyramid& pyramid,
                               AlignedArray<f32>& memory, std::span<u64> sums);

void reference_compare_planes(const Plane& reference, const Plane& distorted, const Pyramid& pyramid,
                              AlignedArray<f32>& memory, std::span<u64> sums);
[[nodiscard]] ComparePlanes simd_compare_planes(SimdLevel level);

// The same on a device, with one pyramid for each of the first planes. Their sums follow one another.
void plan_comparisons(gpu::Plan& plan, std::span<const Pyramid> pyramids);

}  // namespace acuity::ssim

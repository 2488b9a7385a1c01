// The visible error between two planes, summed over their blocks.
#pragma once

#include <array>

#include "metrics/metric.h"

namespace acuity::psnr_hvs {

#include "metrics/psnr_hvs/kernel_parameters.h"

using Weights = std::array<f32, kWeightCount>;

[[nodiscard]] Weights make_weights(int plane);

// Only whole blocks count, so up to 6 samples at the end go unread. `size` is at least kBlockSize.
[[nodiscard]] constexpr int blocks_along(int size) { return (size - kBlockSize) / kBlockStep + 1; }

// Each is below 2^54 for the largest picture.
struct ErrorSums {
  u64 coarse = 0;
  u64 fine = 0;
};

using PlaneError = ErrorSums (*)(const Plane& reference, const Plane& distorted, int bits,
                                 const Weights& weights);

ErrorSums reference_plane_error(const Plane& reference, const Plane& distorted, int bits,
                                const Weights& weights);
[[nodiscard]] PlaneError simd_plane_error(SimdLevel level);

}  // namespace acuity::psnr_hvs

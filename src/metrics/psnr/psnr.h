// The sum of squared differences between two planes.
#pragma once

#include "metrics/metric.h"

namespace acuity::psnr {

// Below 2^60 for the largest picture.
using SquaredError = u64 (*)(const Plane& reference, const Plane& distorted, int bits);

u64 reference_squared_error(const Plane& reference, const Plane& distorted, int bits);
[[nodiscard]] SquaredError simd_squared_error(SimdLevel level);

}  // namespace acuity::psnr

// The sum of the absolute values of the blurred difference between two luma planes.
#pragma once

#include "core/aligned_array.h"
#include "metrics/metric.h"

namespace acuity::motion {

#include "metrics/motion/kernel_parameters.h"

// In 8-bit levels with 8 fraction bits. `memory` is kept between calls.
using BlurredDifference = u64 (*)(const Plane& earlier, const Plane& later, int bits,
                                  AlignedArray<std::byte>& memory);

u64 reference_blurred_difference(const Plane& earlier, const Plane& later, int bits,
                                 AlignedArray<std::byte>& memory);
[[nodiscard]] BlurredDifference simd_blurred_difference(SimdLevel level);

}  // namespace acuity::motion

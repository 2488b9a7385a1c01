// The CIEDE2000 difference of two pictures, summed over the luma positions.
#pragma once

#include <algorithm>

#include "metrics/metric.h"

namespace acuity::ciede {

#include "metrics/ciede/kernel_parameters.h"

[[nodiscard]] inline CodeRange code_range(int bits) {
  return {(1 << bits) - 1, 1.0F / static_cast<f32>(1 << (bits - 8))};
}

// Chroma is repeated, not interpolated. The last row or column of an odd size has none of its own.
[[nodiscard]] inline int chroma_index(int luma_index, int shift, int chroma_size) {
  return std::min(luma_index >> shift, chroma_size - 1);
}

// In units of 1 / kDifferenceScale: below 2^59 for the largest picture.
using TotalDifference = u64 (*)(const Picture& reference, const Picture& distorted, const Format& format);

u64 reference_total_difference(const Picture& reference, const Picture& distorted, const Format& format);
[[nodiscard]] TotalDifference simd_total_difference(SimdLevel level);

}  // namespace acuity::ciede

// Lets scalar host code include a shared formula. Include it last, since it defines short macros.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "metrics/lanes/host_macros.h"

namespace acuity::scalar_lanes {

using std::abs;
using std::max;
using std::min;

inline u32 f32_bits(f32 value) { return std::bit_cast<u32>(value); }
inline f32 f32_from_bits(u32 bits) { return std::bit_cast<f32>(bits); }
inline f32 rounded_quotient(f32 a, f32 b) { return a / b; }

#include "metrics/lanes/one_lane.k"

}  // namespace acuity::scalar_lanes

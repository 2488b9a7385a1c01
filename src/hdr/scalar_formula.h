// formula.k for scalar host code. Include it last, since it defines short macros.
#pragma once

#include "hdr/colour_map.h"
#include "metrics/lanes/scalar.h"

namespace acuity::hdr::scalar {
using namespace scalar_lanes;

#include "hdr/rounding.k"

inline f32 look_up(Address table, i32 index) { return reinterpret_cast<const f32*>(table)[index]; }
inline i32 half_bits(f32 value) { return emulated_half_bits(value); }
inline i32 nearest_whole(f32 value) { return emulated_nearest_whole(value); }
inline f32 rough_multiply_add(f32 a, f32 b, f32 c) { return a * b + c; }

#include "hdr/formula.k"

}  // namespace acuity::hdr::scalar

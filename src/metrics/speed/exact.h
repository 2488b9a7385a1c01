// The functions of exact.k, for the host.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "gpu/kernel.h"
#include "gpu/prelude/arithmetic.h"

namespace acuity::speed {

#include "metrics/speed/kernel_parameters.h"

// Pairs of words: a factor with 11 fraction bits, and minus its logarithm with 63.
[[nodiscard]] std::span<const u64> log_table();

namespace exact {

// The primitives that exact.k uses.
using std::abs, std::max, std::min;
inline u32 f32_bits(f32 value) { return std::bit_cast<u32>(value); }
inline f32 f32_from_bits(u32 bits) { return std::bit_cast<f32>(bits); }
inline u64 mul_wide(u32 a, u32 b) { return u64{a} * b; }
inline i32 bit_length64(u64 value) { return static_cast<i32>(std::bit_width(value)); }
inline u32 f32_significand(f32 value) { return (f32_bits(value) & 0x7fffffU) | 0x800000U; }
inline u64 load_u64(Address base, i32 index) { return reinterpret_cast<const u64*>(base)[index]; }

#include "metrics/speed/exact.k"

inline Address host_log_table() { return reinterpret_cast<Address>(log_table().data()); }

}  // namespace exact

// A band-pass sample, or a mean of them, as the moments take it.
[[nodiscard]] inline i64 band_to_fixed(f32 value) {
  return static_cast<i64>(std::clamp(value, -kBandLimit, kBandLimit) *
                          static_cast<f32>(i64{1} << kFractionBits));
}

}  // namespace acuity::speed

// Short names for sized numbers, which host code and kernels share, and integer rounding.
#pragma once

#include <cstddef>
#include <cstdint>

namespace acuity {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using i16 = std::int16_t;
using u32 = std::uint32_t;
using i32 = std::int32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;
using f32 = float;

// For count >= 0 and size > 0.
template <class T>
[[nodiscard]] constexpr T divide_up(T count, T size) {
  return (count + size - 1) / size;
}

template <class T>
[[nodiscard]] constexpr T round_up(T count, T size) {
  return divide_up(count, size) * size;
}

// value / 2^shift to the nearest integer, ties towards +infinity. The shift may be 0.
template <class T>
[[nodiscard]] constexpr T round_shift(T value, int shift) {
  return (value + ((T{1} << shift) >> 1)) >> shift;
}

}  // namespace acuity

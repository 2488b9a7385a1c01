// The arithmetic primitives of the kernel language in C++, for device compilers and for host tests.
// The includer defines FN.
#pragma once

#include "core/numbers.h"

#define IN(T) const T&
#define OUT(T) T&
#define INOUT(T) T&
#define EXACT  // all C++ is built without contraction

namespace acuity::gpu {

struct alignas(8) u32x2 {  // NOLINT(readability-identifier-naming): named like the scalars
  u32 x, y;
};
struct alignas(16) u32x4 {  // NOLINT(readability-identifier-naming)
  u32 x, y, z, w;
};

// Kernels are compiled as the body of a struct that derives from this one.
struct Arithmetic {
  template <class T>
  FN static T min(T a, T b) {
    return b < a ? b : a;
  }
  template <class T>
  FN static T max(T a, T b) {
    return a < b ? b : a;
  }
  template <class T>
  FN static T clamp(T value, T low, T high) {
    return min(max(value, low), high);
  }
  FN static i32 abs(i32 value) { return value < 0 ? -value : value; }
  FN static f32 abs(f32 value) { return __builtin_fabsf(value); }
  FN static f32 floor(f32 value) { return __builtin_floorf(value); }
  FN static u64 mul_wide(u32 a, u32 b) { return u64{a} * b; }
  FN static i64 mul_wide_signed(i32 a, i32 b) { return i64{a} * b; }
  FN static u32 f32_bits(f32 value) { return same_bits<u32>(value); }
  FN static f32 f32_from_bits(u32 bits) { return same_bits<f32>(bits); }

 private:
  template <class To, class From>
  FN static To same_bits(From from) {
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
  }
};

}  // namespace acuity::gpu

// A base for structs that include a kernel's pure functions, to test them on the host.
#pragma once

#include <bit>

#include "gpu/kernel.h"

// This needs the macros above.
#include "gpu/prelude/arithmetic.h"

#define ROLLED

namespace acuity::test {

struct HostKernel : gpu::Arithmetic {
  static i32 bit_length(u32 value) { return 32 - std::countl_zero(value); }
  static i32 bit_length64(u64 value) { return 64 - std::countl_zero(value); }
  static f32 rough_multiply_add(f32 a, f32 b, f32 c) { return a * b + c; }
  [[nodiscard]] f32 rough_reciprocal(f32 value) const {
    return f32_from_bits(f32_bits(1 / value) + ulps_off);
  }

  int ulps_off = 0;  // as a device's reciprocal may be
};

}  // namespace acuity::test

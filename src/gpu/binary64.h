// Hands a binary64 value to the kernels' software arithmetic (prelude/binary64.k).
#pragma once

#include <cmath>

#include "core/numbers.h"

namespace acuity::gpu {

// mantissa 2^exponent, with the mantissa from 2^52 to 2^53 - 1.
struct Binary64 {
  u64 mantissa;
  i32 exponent;
};

// For a positive value.
[[nodiscard]] inline Binary64 split_binary64(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return {static_cast<u64>(std::ldexp(fraction, 53)), exponent - 53};
}

}  // namespace acuity::gpu

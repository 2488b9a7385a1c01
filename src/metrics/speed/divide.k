// Division for kernels, which get the functions of exact.k with it.
#include "metrics/speed/exact.k"

// The correctly rounded quotient of any dividend and a normal divisor. Zero stands for what is subnormal, and
// infinity also for NaN.
FN f32 divide(f32 dividend, f32 divisor) {
  i32 below_one = f32_significand(dividend) < f32_significand(divisor) ? 1 : 0;
  i32 exponent = exponent_of(dividend) - exponent_of(divisor) - below_one;
  u32 bits = f32_bits(rounded_quotient(dividend, divisor));
  if (exponent < -126 || exponent_of(dividend) == -127) bits = 0u;
  if (exponent > 127 || exponent_of(dividend) == 128) bits = 0x7f800000u;
  return f32_from_bits(bits | ((f32_bits(dividend) ^ f32_bits(divisor)) & 0x80000000u));
}

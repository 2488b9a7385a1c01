// split_variance() without binary64: an integer form that nearly always gives the same result and knows when
// it may not, and binary64 in software for those pixels. a, b and c are the variances and the covariance.
#include "gpu/prelude/binary64.k"

struct Split {
  u32 signal;  // with no gain limit
  u32 residual;
  bool doubtful;
};

// With c^2 = q a + r, epsilon moves a result by one according to how r compares with q epsilon.
FN Split split_in_integers(u32 a, u32 b, u32 c) {
  f32 real_a = f32(i32(a));
  f32 real_c = f32(i32(c));
  f32 inverse = rough_reciprocal(real_a);
  // Two estimates, each followed by its exact remainder, leave the quotient at most 1 off.
  u32 q = u32(real_c * real_c * inverse);
  i64 first_remainder = i64(mul_wide(c, c) - mul_wide(q, a));  // within +-2^42
  i32 correction = i32(floor(f32(i32(first_remainder >> 12)) * (4096.0f * inverse)));
  i32 r = i32(u32(first_remainder) - u32(correction) * a);
  i32 last_step = r < 0 ? -1 : (r >= i32(a) ? 1 : 0);
  q += u32(correction + last_step);
  f32 real_r = f32(i32(u32(r) - u32(last_step) * a));

  f32 real_q = f32(i32(q));
  f32 threshold = real_q * 6.5536e-6f;
  // Binary64's own rounding decides within a (q + b) 2^-50, and ours within threshold 2^-20. This is twice
  // that.
  f32 margin = rough_multiply_add(real_a * 1.7763568e-15f, real_q + f32(i32(b)), threshold * 1.9073486e-6f);
  Split split;
  split.signal = q - (real_r < 2.0f * threshold ? 1u : 0u);
  split.residual = u32(max(i32(b - q - (real_r > threshold ? 1u : 0u)), 0));
  split.doubtful = min(abs(real_r - threshold), abs(real_r - 2.0f * threshold)) <= margin;
  return split;
}

// max(trunc(whole - x), 0)
FN u32 whole_minus_real(u32 whole, SoftDouble x) {
  if (x.exponent + 53 > bit_length(whole)) return 0u;
  i32 fraction_bits = 63 - bit_length(whole);
  u64 minuend = u64(whole) << fraction_bits;
  u64 subtrahend = to_fixed(x, fraction_bits);
  if (subtrahend >= minuend) return 0u;
  // Bits are lost only of an x far below `whole`, where the difference is long enough to carry a sticky bit.
  i32 lost = clamp(-x.exponent - fraction_bits, 0, 63);
  u64 inexact = u64(x.mantissa >> lost << lost != x.mantissa ? 1 : 0);
  return u32(to_fixed(to_soft_double((minuend - subtrahend - inexact) | inexact, -fraction_bits), 0));
}

FN Split split_in_binary64(u32 a, u32 b, u32 c) {
  i32 fraction_bits = 63 - bit_length(a);  // at most 45
  u64 epsilon = u64(230584300u >> (45 - fraction_bits)) | u64(1);
  SoftDouble real_c = to_soft_double(u64(c), 0);
  SoftDouble gain = real_quotient(real_c, to_soft_double(u64(a) << fraction_bits | epsilon, -fraction_bits));
  Split split;
  split.signal = u32(to_fixed(real_product(real_product(gain, gain), to_soft_double(u64(a), 0)), 0));
  split.residual = whole_minus_real(b, real_product(gain, real_c));
  split.doubtful = false;
  return split;
}

// Rounding keeps order, so limiting the signal is the same as limiting the gain.
FN u32 limit_signal_exactly(u32 signal, u32 a, GainLimit limit) {
  SoftDouble square;
  square.mantissa = limit.square_mantissa;
  square.exponent = limit.square_exponent;
  return u32(min(u64(signal), to_fixed(real_product(square, to_soft_double(u64(a), 0)), 0)));
}

// Exact for a whole limit, and for any that does not bind. A capped product is still above every signal.
FN u32 limit_signal(u32 signal, u32 a, GainLimit limit) {
  return min(signal, min(a, limit.variance_cap) * limit.square_ceiling);
}

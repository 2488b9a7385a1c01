// is_aligned() without binary64.
#include "gpu/prelude/binary64.k"

// A positive dot product, rounded to binary32.
FN SoftDouble rounded_dot(i32 a0, i32 a1, i32 b0, i32 b1) {
  u64 sum = u64(mul_wide_signed(a0, b0) + mul_wide_signed(a1, b1));
  i32 dropped = max(bit_length64(sum) - 24, 0);
  u64 below_half = ((u64(1) << dropped) - u64(1)) >> 1;
  u64 odd = dropped > 0 ? sum >> dropped & u64(1) : u64(0);
  return to_soft_double((sum + below_half + odd) >> dropped, dropped);
}

// a is the reference's gradient, and b the distorted one. Binary32 settles all but a few in 10,000.
FN bool gradients_align(i32 a0, i32 a1, i32 b0, i32 b1) {
  f32 between = rough_multiply_add(f32(a0), f32(b0), f32(a1) * f32(b1));
  f32 bound = rough_multiply_add(f32(a0), f32(a0), f32(a1) * f32(a1)) * 0.99969542f *
              rough_multiply_add(f32(b0), f32(b0), f32(b1) * f32(b1));
  f32 lead = between * abs(between) - bound;
  if (abs(lead) >= bound * 7.6293945e-6f) return lead >= 0.0f;

  SoftDouble exact_between = rounded_dot(a0, a1, b0, b1);
  SoftDouble scaled = real_product(to_soft_double(u64(kCosineSquared), -24), rounded_dot(a0, a1, a0, a1));
  return real_at_least(real_product(exact_between, exact_between),
                       real_product(scaled, rounded_dot(b0, b1, b0, b1)));
}

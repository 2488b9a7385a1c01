// Helpers for all kernels, written in the kernel language itself.

FN i32 bit_length64(u64 value) {
  u32 high = u32(value >> 32);
  return high != 0u ? 32 + bit_length(high) : bit_length(u32(value));
}

// Reflects without repeating the edge: -1 gives 1, and size gives size - 2. Exact for indices that lie at
// most `size` outside; others give some valid index.
FN i32 reflect_once(i32 index, i32 size) {
  i32 positive = abs(index);
  return min(abs(min(positive, 2 * size - 2 - positive)), size - 1);
}

// `wide` is a constant, so that only one load is compiled.
FN u32 load_sample(bool wide, Address plane, i32 index) {
  return wide ? load_u16(plane, index) : load_u8(plane, index);
}

// Sets values[i], for i below `count`, to the sample in the column x and the row reflect_once(top + i). Away
// from the edges an address takes one instruction, where reflecting takes seven.
#define LOAD_COLUMN(values, count, wide, plane, stride, x, top, height)             \
  if ((top) >= 0 && (top) + (count) <= (height)) {                                  \
    u32 sample_bytes = (wide) ? 2u : 1u;                                            \
    Address first = (plane) + mul_wide(u32((top) * (stride) + (x)), sample_bytes);  \
    UNROLL for (i32 i = 0; i < (count); ++i) values[i] =                            \
        load_sample(wide, first + mul_wide(u32(stride), u32(i) * sample_bytes), 0); \
  } else {                                                                          \
    UNROLL for (i32 i = 0; i < (count); ++i) values[i] =                            \
        load_sample(wide, plane, reflect_once((top) + i, height) * (stride) + (x)); \
  }

// value / 2^shift to the nearest integer, ties up. The shift may be 0.
FN u64 round_shift64(u64 value, i32 shift) { return (value + ((u64(1) << shift) >> 1)) >> shift; }

// The 24-bit integer significand of a normal number.
FN u32 f32_significand(f32 value) { return (f32_bits(value) & 0x7fffffu) | 0x800000u; }

// a / b, correctly rounded. `a` is zero or normal; `b` and any other quotient are normal.
// The estimate is a few units off, so remainders fit 32 bits. No quotient lies on a tie.
FN f32 rounded_quotient(f32 a, f32 b) {
  u32 divisor = f32_significand(b);
  u32 below_one = f32_significand(a) < divisor ? 1u : 0u;
  u32 dividend = f32_significand(a) << below_one;
  f32 reciprocal = rough_reciprocal(f32(divisor));
  u32 quotient = u32(f32(dividend) * 8388608.0f * reciprocal);
  quotient += u32(i32(floor(f32(i32((dividend << 23) - quotient * divisor)) * reciprocal)));
  if (i32((dividend << 23) - quotient * divisor) > i32(divisor >> 1)) ++quotient;

  u32 exponent = (f32_bits(a) & 0x7f800000u) - (f32_bits(b) & 0x7f800000u) + ((126u - below_one) << 23);
  u32 sign_bit = (f32_bits(a) ^ f32_bits(b)) & 0x80000000u;
  return f32_from_bits(sign_bit | (a == 0.0f ? 0u : exponent + quotient));
}

// The square root of zero or of a positive normal number, correctly rounded in the same way.
FN f32 rounded_root(f32 value) {
  u32 exponent = f32_bits(value) >> 23;
  u32 radicand = f32_significand(value) << (~exponent & 1u);
  f32 estimate = rough_root(f32(radicand) * 8388608.0f);
  u32 root = u32(estimate);
  root += u32(i32(floor(f32(i32((radicand << 23) - root * root)) * 0.5f * rough_reciprocal(estimate))));
  if (i32((radicand << 23) - root * root) > i32(root)) ++root;
  return value == 0.0f ? value : f32_from_bits(((exponent + 125u) >> 1 << 23) + root);
}

// Binary64 in software, for positive normal numbers. It is slow: for the rare values that need it.

// A positive binary64: mantissa 2^exponent, with the mantissa from 2^52 to 2^53 - 1.
struct SoftDouble {
  u64 mantissa;
  i32 exponent;
};

// Rounds value 2^exponent to nearest even. An inexact value has at least 55 bits, of which the last is set.
FN SoftDouble to_soft_double(u64 value, i32 exponent) {
  i32 spare = 64 - bit_length64(value);
  u64 top = value << spare;
  u64 kept = top >> 11;
  kept += u64(((u32(top) & 2047u) + (u32(kept) & 1u)) > 1024u ? 1 : 0);
  i32 carry = i32(kept >> 53);
  SoftDouble real;
  real.mantissa = kept >> carry;
  real.exponent = exponent - spare + 11 + carry;
  return real;
}

FN SoftDouble real_product(SoftDouble x, SoftDouble y) {
  u32 x_high = u32(x.mantissa >> 32);
  u32 y_high = u32(y.mantissa >> 32);
  u64 low = mul_wide(u32(x.mantissa), u32(y.mantissa));
  u64 middle = mul_wide(x_high, u32(y.mantissa)) + mul_wide(u32(x.mantissa), y_high) + (low >> 32);
  u64 top = (mul_wide(x_high, y_high) << 16) + (middle >> 16);  // the product over 2^48
  bool inexact = (u32(low) | (u32(middle) & 65535u)) != 0u;
  return to_soft_double(top | u64(inexact ? 1 : 0), x.exponent + y.exponent + 48);
}

FN SoftDouble real_quotient(SoftDouble x, SoftDouble y) {
  u64 quotient = u64(0);
  u64 rest = x.mantissa;
  i32 exponent = x.exponent - y.exponent + 1;
  // Until there are enough bits to round. NVIDIA's Vulkan driver unrolls a fixed count whatever it is told,
  // and the longer code slows the whole kernel down.
  ROLLED for (; quotient >> 55 == u64(0); --exponent) {
    bool fits = rest >= y.mantissa;
    quotient = quotient << 1 | u64(fits ? 1 : 0);
    rest = (fits ? rest - y.mantissa : rest) << 1;
  }
  return to_soft_double(quotient | u64(rest != u64(0) ? 1 : 0), exponent);
}

// Rounds towards zero; the result must fit.
FN u64 to_fixed(SoftDouble x, i32 fraction_bits) {
  i32 shift = x.exponent + fraction_bits;
  return shift >= 0 ? x.mantissa << shift : x.mantissa >> min(-shift, 63);
}

FN bool real_at_least(SoftDouble x, SoftDouble y) {
  return x.exponent != y.exponent ? x.exponent > y.exponent : x.mantissa >= y.mantissa;
}

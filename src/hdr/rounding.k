// Roundings that not every processor has an instruction for, in lane types.

// The bits of the nearest binary16, ties to even, for 0 to 65504. Adding 2^13 times the value's power of two
// leaves it 11 bits.
FN Int emulated_half_bits(Real value) {
  Int power = real_bits(max(value, Real(6.103515625e-05f))) & 0x7f800000;
  Int addend = power + (13 << 23);
  EXACT Real sum = value + real_from_bits(addend);
  return real_bits(sum) - addend + (power >> 13) - (113 << 10);
}

// Ties to even, for 0 to 2^23.
FN Int emulated_nearest_whole(Real value) {
  EXACT Real rounded = value + 8388608.0f;
  return real_bits(rounded) - 0x4b000000;
}

// What `sum`, which is a + b rounded, lacks. Exact (Knuth).
FN Real error_of_sum(Real a, Real b, Real sum) {
  EXACT Real b_part = sum - a;
  EXACT Real error = (a - (sum - b_part)) + (b - b_part);
  return error;
}

// The same for a product, from halves of 12 bits (Dekker).
FN Real error_of_product(Real a, Real b, Real product) {
  Real a_high = real_from_bits(real_bits(a) & -4096);
  Real b_high = real_from_bits(real_bits(b) & -4096);
  EXACT Real a_low = a - a_high;
  EXACT Real b_low = b - b_high;
  EXACT Real error = (((a_high * b_high - product) + a_high * b_low) + a_low * b_high) + a_low * b_low;
  return error;
}

// a * b + c with one rounding, while no part is subnormal. The two errors are added with rounding to odd, so
// that the last addition still sees on which side of a tie it is (Boldo and Melquiond).
FN Real emulated_multiply_add(Real a, Real b, Real c) {
  EXACT Real product = a * b;
  EXACT Real head = product + c;
  Real product_error = error_of_product(a, b, product);
  Real head_error = error_of_sum(product, c, head);
  EXACT Real tail = product_error + head_error;
  Real lost = error_of_sum(product_error, head_error, tail);
  Int truncated = real_bits(tail) - (((real_bits(tail) >> 31) - (real_bits(lost) >> 31)) & 1);
  EXACT Real result = head + pick(abs(lost) > Real(0.0f), real_from_bits((truncated & -2) + 1), tail);
  return result;
}

// Integer forms of the steps that libvmaf takes in binary64. The host runs them too, through
// exact.h.

FN u64 join_words(u32 high, u32 low) { return u64(high) << 32 | u64(low); }

FN i32 exponent_of(f32 value) { return i32(f32_bits(value) >> 23 & 0xffu) - 127; }

FN u64 magnitude_of(i64 value) { return u64(value < i64(0) ? -value : value); }

// Rounds to `digits` significant bits, ties to even.
FN u64 keep_digits(u64 value, i32 digits) {
  i32 dropped = max(bit_length64(value) - digits, 0);
  u64 mask = (u64(1) << dropped) - u64(1);
  return (value + (mask >> 1) + (value >> dropped & mask & u64(1))) & ~mask;
}

// Truncates towards zero. The result must fit 63 bits.
FN i64 to_fixed(f32 value, i32 fraction_bits) {
  i32 shift = exponent_of(value) - 23 + fraction_bits;
  i64 magnitude = i64(u64(f32_significand(value)) << max(shift, 0) >> min(max(-shift, 0), 63));
  return value < 0.0f ? -magnitude : magnitude;
}

// The nearest float, which must be normal or zero.
FN f32 from_fixed(bool negative, u64 magnitude, i32 fraction_bits) {
  if (magnitude == u64(0)) return 0.0f;
  u64 rounded = keep_digits(magnitude, 24);
  i32 length = bit_length64(rounded);
  u32 bits = (u32(length - fraction_bits + 125) << 23) + u32(rounded << (64 - length) >> 40);
  return f32_from_bits(negative ? bits | 0x80000000u : bits);
}

// a b / 2^64, less up to 3.
FN u64 high_product(u64 a, u64 b) {
  return mul_wide(u32(a >> 32), u32(b >> 32)) + (mul_wide(u32(a >> 32), u32(b)) >> 32) +
         (mul_wide(u32(a), u32(b >> 32)) >> 32);
}

// Stands for the logarithm of a number that has none, and for what is derived from it.
FN i64 no_log() { return i64(join_words(0x80000000u, 1u)); }

// log2(significand 2^(exponent - 52)) within 2^-53, for a significand of 53 bits. Powers of two are exact.
FN i64 log2_fixed(Address table, u64 significand, i32 exponent) {
  i32 index = i32(significand >> (52 - kLogTableBits)) - (1 << kLogTableBits);
  // The table's factor leaves 1 + u, where 0 <= u < 2^-7.6.
  u64 u = (significand * load_u64(table, 2 * index)) << 1;  // 64 fraction bits, so the 1 falls out
  u32 short_u = u32(u >> 25);

  // Horner's rule on six terms of the series, whose coefficients are log2(e) / n.
  u32 tail = 0x49ddb144u - u32(mul_wide(short_u, 0x3d8e13b8u) >> 39);
  tail = 0x5c551d95u - u32(mul_wide(short_u, tail) >> 39);
  tail = 0x7b1c2771u - u32(mul_wide(short_u, tail) >> 39);
  u64 series = join_words(0x5c551d94u, 0xae0bf85eu) - (mul_wide(short_u, tail) >> 8);  // 63 fraction bits
  series = join_words(0xb8aa3b29u, 0x5c17f0bcu) - high_product(u, series);
  u64 fraction = (load_u64(table, 2 * index + 1) + high_product(u, series)) >> (63 - kLogBits);
  return i64(exponent) * (i64(1) << kLogBits) + i64(fraction);
}

FN i64 log2_of(Address table, f32 value) {
  // Positive, normal and finite.
  if (f32_bits(value) - 0x00800000u >= 0x7f000000u) return no_log();
  return log2_fixed(table, u64(f32_significand(value)) << 29, exponent_of(value));
}

// log2(1 + (quarters first + (4 - quarters) second) / 4), where the argument has the digits of a binary64.
FN i64 log2_of_blend(Address table, f32 first, f32 second, i32 quarters) {
  i32 fraction_bits = 58 - max(max(exponent_of(first), exponent_of(second)), 0);
  i64 sum = to_fixed(4.0f, fraction_bits) + i64(quarters) * to_fixed(first, fraction_bits) +
            i64(4 - quarters) * to_fixed(second, fraction_bits);
  if (sum <= i64(0) || fraction_bits < -67) return no_log();
  u64 rounded = keep_digits(u64(sum), 53);
  i32 length = bit_length64(rounded);
  return log2_fixed(table, rounded << (64 - length) >> 11, length - 3 - fraction_bits);
}

// log2(2 pi e variance).
FN i64 entropy_term(Address table, f32 variance) {
  i64 logarithm = log2_of(table, variance);
  if (logarithm == no_log()) return no_log();
  return (logarithm >> (kLogBits - kEntropyBits)) + i64(join_words(0x106073u, 0xa671183du));
}

// An entropy is rounded like a float after each term.
FN i64 add_entropy(i64 entropy, i64 term) {
  if (entropy == no_log() || term == no_log()) return no_log();
  i64 rounded = i64(keep_digits(magnitude_of(entropy + term), 24));
  return entropy + term < i64(0) ? -rounded : rounded;
}

FN f32 entropy_as_float(i64 entropy) {
  return from_fixed(entropy < i64(0), magnitude_of(entropy), kEntropyBits);
}

// The product, rounded once.
FN f32 weigh(f32 entropy, i64 weight) {
  if (entropy == 0.0f || weight == i64(0)) return 0.0f;
  i32 shift = 64 - bit_length64(magnitude_of(weight));
  u64 product = high_product(magnitude_of(weight) << shift, u64(f32_significand(entropy)) << 39);
  return from_fixed((entropy < 0.0f) != (weight < i64(0)), product,
                    kLogBits + shift - 2 - exponent_of(entropy));
}

struct Block {
  f32 energy;
  i64 entropy;
};

// In modes 4 to 6 only the reference's argument is rounded to a float, so equal blocks leave a residue. The
// VMAF v1 models depend on it: they take a score of exactly 0 to mean that there is no chroma.
FN f32 block_score(Address table, Block reference, Block distorted, i32 mode, f32 entropy_floor) {
  if (reference.entropy == no_log() || distorted.entropy == no_log()) return kUndefined;
  f32 reference_entropy = entropy_as_float(reference.entropy);
  f32 distorted_entropy = entropy_as_float(distorted.entropy);
  if (reference_entropy < entropy_floor && distorted_entropy < entropy_floor) return 0.0f;

  i64 distorted_weight = i64(0);
  if (mode < 3) {
    EXACT f32 argument = 1.0f + (mode == 1 ? reference.energy : distorted.energy);
    distorted_weight = log2_of(table, argument);
  } else {
    EXACT f32 first = mode < 5 ? reference.energy + distorted.energy : reference.energy;
    distorted_weight =
        log2_of_blend(table, first, mode < 5 ? 0.0f : distorted.energy, mode < 5 ? 2 : 13 - 2 * mode);
  }
  EXACT f32 own_argument = 1.0f + reference.energy;
  i64 reference_weight = mode == 2 || mode == 3 ? distorted_weight : log2_of(table, own_argument);
  if (reference_weight == no_log() || distorted_weight == no_log()) return kUndefined;
  EXACT f32 difference =
      weigh(reference_entropy, reference_weight) - weigh(distorted_entropy, distorted_weight);
  return abs(difference);
}

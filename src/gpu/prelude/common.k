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

// value / 2^shift to the nearest integer, ties up. The shift may be 0.
FN u64 round_shift64(u64 value, i32 shift) { return (value + ((u64(1) << shift) >> 1)) >> shift; }

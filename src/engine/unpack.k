// Copies a plane, which may be interleaved with another or lie in the high bits of its words.
#include "engine/unpack_parameters.h"

KERNEL(UnpackParameters, NoShared, kUnpackThreads)

// The 16 bits of a word that belong to the wanted plane.
FN u32 own_half(u32 word) {
  u32 aligned = word >> (p.partner * p.sample_bits);
  return p.sample_bits == 16 ? aligned & 0xffffu : (aligned & 0xffu) | (aligned >> 8 & 0xff00u);
}

FN u32 own_word(u32 first, u32 second) { return own_half(first) | own_half(second) << 16; }

FN u32 shifted(u32 word) { return word >> p.shift & (0xffffu >> p.shift) * 0x10001u; }

FN void run() {
  i32 index = (group_y() * kUnpackThreads + group_x()) * kUnpackThreads + local_id();
  i32 row = index / p.to_stride;
  i32 column = index - row * p.to_stride;
  if (row >= p.height) return;
  u32x4 chunk = load_u32x4(p.from, row * p.from_stride + (p.partner < 0 ? column : 2 * column));
  if (p.partner >= 0) {
    u32x4 next = load_u32x4(p.from, row * p.from_stride + 2 * column + 1);
    chunk.x = own_word(chunk.x, chunk.y);
    chunk.y = own_word(chunk.z, chunk.w);
    chunk.z = own_word(next.x, next.y);
    chunk.w = own_word(next.z, next.w);
  }
  chunk.x = shifted(chunk.x);
  chunk.y = shifted(chunk.y);
  chunk.z = shifted(chunk.z);
  chunk.w = shifted(chunk.w);
  store_u32x4(p.to, index, chunk);
}

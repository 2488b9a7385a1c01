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

// Beyond the row, its last sample.
FN u32 gathered_sample(i32 row, i32 x) {
  i32 inside = min(x, p.width - 1);
  i32 index = row * p.from_stride + (p.partner < 0 ? inside : 2 * inside + p.partner);
  return p.sample_bits == 16 ? load_u16(p.from, index) : load_u8(p.from, index);
}

FN u32 gathered_word(i32 row, i32 word) {
  if (p.sample_bits == 16) return gathered_sample(row, 2 * word) | gathered_sample(row, 2 * word + 1) << 16;
  return gathered_sample(row, 4 * word) | gathered_sample(row, 4 * word + 1) << 8 |
         gathered_sample(row, 4 * word + 2) << 16 | gathered_sample(row, 4 * word + 3) << 24;
}

FN void run() {
  i32 index = (group_y() * kUnpackThreads + group_x()) * kUnpackThreads + local_id();
  i32 row = index / p.to_stride;
  i32 column = index - row * p.to_stride;
  if (row >= p.height) return;
  if (p.aligned == 0) {
    for (i32 i = 0; i < 4; ++i) store_u32(p.to, 4 * index + i, shifted(gathered_word(row, 4 * column + i)));
    return;
  }
  // Keep this inline: with it as a function that returns the chunk, nvcc 13.0 hangs.
  u32x4 chunk = load_u32x4(p.from, row * p.from_stride + (p.partner < 0 ? column : 2 * column));
  if (p.partner >= 0) {
    // No chunk is read that lies wholly beyond the samples of the row.
    i32 last = (p.width * (p.sample_bits >> 2) - 1) / kUnpackChunkBytes;
    u32x4 next = load_u32x4(p.from, row * p.from_stride + min(2 * column + 1, last));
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

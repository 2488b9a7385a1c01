// Copies the planes of a picture. Two may be interleaved, and samples may lie in high bits.
#include "engine/unpack_parameters.h"

KERNEL(UnpackParameters, NoShared, kUnpackThreads)

// The 16 bits of a word that belong to the wanted plane.
FN u32 own_half(i32 partner, u32 word) {
  u32 aligned = word >> (partner * p.sample_bits);
  return p.sample_bits == 16 ? aligned & 0xffffu : (aligned & 0xffu) | (aligned >> 8 & 0xff00u);
}

FN u32 own_word(i32 partner, u32 first, u32 second) {
  return own_half(partner, first) | own_half(partner, second) << 16;
}

FN u32 shifted(u32 word) { return word >> p.shift & (0xffffu >> p.shift) * 0x10001u; }

// Beyond the row, its last sample.
FN u32 gathered_sample(IN(UnpackedPlane) plane, i32 row, i32 x) {
  i32 inside = min(x, plane.width - 1);
  i32 index = row * plane.from_stride + (plane.partner < 0 ? inside : 2 * inside + plane.partner);
  return load_sample(p.sample_bits == 16, plane.from, index);
}

FN u32 gathered_word(IN(UnpackedPlane) plane, i32 row, i32 word) {
  if (p.sample_bits == 16)
    return gathered_sample(plane, row, 2 * word) | gathered_sample(plane, row, 2 * word + 1) << 16;
  return gathered_sample(plane, row, 4 * word) | gathered_sample(plane, row, 4 * word + 1) << 8 |
         gathered_sample(plane, row, 4 * word + 2) << 16 | gathered_sample(plane, row, 4 * word + 3) << 24;
}

FN void unpack_chunk(IN(UnpackedPlane) plane, i32 index) {
  i32 row = index / plane.to_stride;
  i32 column = index - row * plane.to_stride;
  if (plane.aligned == 0) {
    for (i32 i = 0; i < 4; ++i)
      store_u32(plane.to, 4 * index + i, shifted(gathered_word(plane, row, 4 * column + i)));
    return;
  }
  // Keep this inline: with it as a function that returns the chunk, nvcc 13.0 hangs.
  u32x4 chunk = load_u32x4(plane.from, row * plane.from_stride + (plane.partner < 0 ? column : 2 * column));
  if (plane.partner >= 0) {
    // No chunk is read that lies wholly beyond the samples of the row.
    i32 last = (plane.width * (p.sample_bits >> 2) - 1) / kUnpackChunkBytes;
    u32x4 next = load_u32x4(plane.from, row * plane.from_stride + min(2 * column + 1, last));
    chunk.x = own_word(plane.partner, chunk.x, chunk.y);
    chunk.y = own_word(plane.partner, chunk.z, chunk.w);
    chunk.z = own_word(plane.partner, next.x, next.y);
    chunk.w = own_word(plane.partner, next.z, next.w);
  }
  chunk.x = shifted(chunk.x);
  chunk.y = shifted(chunk.y);
  chunk.z = shifted(chunk.z);
  chunk.w = shifted(chunk.w);
  store_u32x4(plane.to, index, chunk);
}

// The chunks of all planes are numbered in one run.
FN void run() {
  i32 index = (group_y() * kUnpackThreads + group_x()) * kUnpackThreads + local_id();
  UNROLL for (i32 plane = 0; plane < 3; ++plane) {
    i32 chunks = p.planes[plane].to_stride * p.planes[plane].height;
    if (index >= 0 && index < chunks) unpack_chunk(p.planes[plane], index);
    index -= chunks;
  }
}

// Averages boxes of samples. Layer 0 of the groups takes the reference, and layer 1 the distorted plane.
// VARIANT 0: 8-bit samples; 1: 16-bit.
#include "metrics/ssim/kernel_parameters.h"

KERNEL(ReduceParameters, NoShared, kTileWidth* kReduceTileHeight)

// The nearest binary32, ties to even, whichever way the device's own conversion rounds. Below 2^54.
FN f32 nearest_f32(u64 value) {
  i32 shift = max(bit_length64(value) - 24, 0);
  u64 odd = (value >> shift) & u64(1);
  u64 rounded = shift == 0 ? value : (value + (u64(1) << (shift - 1)) - u64(1) + odd) >> shift;
  EXACT f32 nearest = f32(u32(rounded)) * f32(1 << shift);
  return nearest;
}

FN void run() {
  i32 x = group_x() * kTileWidth + local_id() % kTileWidth;
  i32 y = group_y() * kReduceTileHeight + local_id() / kTileWidth;
  if (x >= p.to.width || y >= p.to.height) return;
  Address plane = group_z() == 0 ? p.from.reference : p.from.distorted;

  // The weight is a 24-bit integer times a power of two, so rounded products add up exactly as integers.
  f32 whole_weight = f32(f32_significand(p.box_weight));
  f32 weight_unit = f32_from_bits((f32_bits(p.box_weight) & 0x7f800000u) - (23u << 23));

  u64 sum = u64(0);
  for (i32 down = 0; down < p.box; ++down) {
    i32 row = mirror(y * p.box - p.box / 2 + down, p.from.height) * p.from.stride;
    for (i32 across = 0; across < p.box; ++across) {
      i32 at = row + mirror(x * p.box - p.box / 2 + across, p.from.width);
      EXACT f32 product = whole_weight * f32(load_sample(VARIANT != 0, plane, at));
      sum += u64(product);
    }
  }
  EXACT f32 mean = nearest_f32(sum) * weight_unit * p.from.unit;
  store_f32(group_z() == 0 ? p.to.reference : p.to.distorted, y * p.to.stride + x, mean);
}

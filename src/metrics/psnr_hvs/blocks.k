// The visible error of one plane, with a work item for each block. VARIANT 0: 8-bit samples; 1: 16-bit.
#include "metrics/lanes/one_lane.k"
#include "metrics/psnr_hvs/kernel_parameters.h"
#include "metrics/psnr_hvs/transform.k"

KERNEL(BlocksParameters, NoShared, kGroupBlocks)

struct Site {
  i32 corner;
};

FN Line read_row(Site site, i32 side, i32 row) {
  Address start =
      (side == 0 ? p.reference : p.distorted) + Address((site.corner + row * p.stride) << VARIANT);
  Line line;
  UNROLL for (i32 i = 0; i < 8; ++i) line.at[i] = min(i32(load_sample(VARIANT == 1, start, i)), p.peak);
  return line;
}

FN f32 weight(Site site, i32 index) { return load_f32(p.weights, index); }

#include "metrics/psnr_hvs/formula.k"

FN void run() {
  i32 index = group_x() * kThreads + local_id();
  // Spare work items repeat the last block, and add nothing.
  i32 block = min(index, p.blocks - 1);
  Site site;
  site.corner = (block / p.columns * p.stride + block % p.columns) * kBlockStep;
  BlockError error = block_error(site);
  group_sum_into(p.sums, 0, u64(index == block ? u32(error.coarse) : 0u));
  group_sum_into(p.sums, 1, u64(index == block ? u32(error.fine) : 0u));
}

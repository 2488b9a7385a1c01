// Adds up all patches of one plane in raster order. Each component is one chain of float additions, so the
// whole group fills shared memory with rows, and 25 work items run along them.
#include "metrics/speed/kernel_parameters.h"

CONST i32 kCapacity = 4096;  // the widest band-pass row
CONST i32 kBatch = 8;

struct Shared {
  f32 rows[kCapacity + 2 * kBatch];
};
KERNEL(MomentParameters, Shared, 256)

#include "metrics/speed/band_pass.k"

// Each batch is loaded while the one before it is added. What is read beyond `count` is not used.
FN f32 add_run(f32 before, i32 start, i32 count) {
  EXACT f32 sum = before;
  f32 next[kBatch];
  UNROLL for (i32 i = 0; i < kBatch; ++i) next[i] = sh.rows[start + i];
  ROLLED for (i32 done = 0; done < count; done += kBatch) {
    UNROLL for (i32 i = 0; i < kBatch; ++i) {
      sum += done + i < count ? next[i] : 0.0f;
      next[i] = sh.rows[start + done + kBatch + i];
    }
  }
  return sum;
}

FN void run() {
  i32 lane = local_id();
  i32 width = p.band.width;
  i32 first_row = lane / kSide;
  i32 last_row = first_row + p.band.height - kSide;

  f32 sum = 0.0f;
  for (i32 top = 0; top < p.band.height; top += kCapacity / width) {
    i32 rows = min(kCapacity / width, p.band.height - top);
    for (i32 i = lane; i < rows * width; i += kThreads)
      sh.rows[i] = band_at(group_z(), i % width, top + i / width);
    group_barrier();
    if (lane < kOrder) {
      for (i32 y = top; y < top + rows; ++y) {
        if (y >= first_row && y <= last_row)
          sum = add_run(sum, (y - top) * width + lane % kSide, width - kSide + 1);
      }
    }
    group_barrier();
  }
  if (lane < kOrder) store_f32(p.exchange, 2 * (group_z() * kPlaneWords + kPatchSumsWord) + lane, sum);
}

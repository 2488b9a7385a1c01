// From one tile of the working picture to the filtered levels and flat bits of scale 0. Each work item reads
// a column. VARIANT 0: 8-bit samples; 1: 16-bit.
#include "metrics/cambi/kernel_parameters.h"

// The mask's radius on both sides, and one more each for the comparison and the smoothing.
CONST i32 kColumns = kFirstTileWidth + 2 * kMaskRadius + 2;
CONST i32 kRows = kFirstTileHeight + 2 * kMaskRadius + 2;

struct Shared {
  u32 levels[kRows * kColumns];
  u32 uniform_rows[kColumns];  // a bit for each pixel that equals its right and lower neighbours
  u32 rows[kRows];             // where each starts in the plane
};
KERNEL(FirstScaleParameters, Shared, kColumns)

#include "metrics/cambi/mode_filter.k"

FN void write_pixels() {
  i32 shift = p.halvings;
  i32 width = side_at_scale(p.width, shift);
  i32 height = side_at_scale(p.height, shift);
  i32 column = local_id() & ((kColumns >> shift) - 1);
  i32 x = group_x() * (kFirstTileWidth >> shift) + column;
  if (column >= kFirstTileWidth >> shift || x >= width) return;

  u32 uniform_rows[2 * kMaskRadius + 1];
  UNROLL for (i32 i = 0; i <= 2 * kMaskRadius; ++i) uniform_rows[i] = sh.uniform_rows[(column << shift) + i];
  i32 top = group_y() * (kFirstTileHeight >> shift);
  i32 rows = min(kFirstTileHeight >> shift, height - top);
  for (i32 row = (local_id() << shift) / kColumns; row < rows; row += 1 << shift) {
    u32 window = ((2u << 2 * kMaskRadius) - 1u) << (row << shift);
    i32 count = 0;
    UNROLL for (i32 i = 0; i <= 2 * kMaskRadius; ++i) count += count_bits(uniform_rows[i] & window);
    i32 at = ((row << shift) + kMaskRadius) * kColumns + (column << shift) + kMaskRadius;
    u32 level = mode_filter(at, 1 << shift, kColumns << shift, x, top + row, width, height);
    store_u16(p.pyramid, (top + row) * p.stride + x, count > p.flat_threshold ? level | kFlatBit : level);
  }
}

FN void run() {
  i32 lane = local_id();
  i32 right = min(lane + 1, kColumns - 1);
  i32 x = group_x() * kFirstTileWidth - kMaskRadius + lane;
  i32 top = group_y() * kFirstTileHeight - kMaskRadius;

  // Repeating the last row and column also makes them equal to their neighbours outside.
  i32 source_x = load_i32(p.columns, clamp(x, 0, p.width - 1));
  if (lane < kRows)
    sh.rows[lane] = u32(load_i32(p.rows, clamp(top + lane, 0, p.height - 1)) * p.plane_stride);
  group_barrier();

  u32 own[kRows];
  UNROLL for (i32 i = 0; i < kRows; ++i) own[i] =
      load_sample(VARIANT != 0, p.plane, i32(sh.rows[i]) + source_x);
  i32 bits = VARIANT == 0 ? 8 : p.bits;
  u32 peak = (1u << bits) - 1u;
  u32 largest = 0u;
  UNROLL for (i32 i = 0; i < kRows; ++i) {
    largest = max(largest, own[i]);
    own[i] = (min(own[i], peak) * (0x10000u >> bits) + (1u << (15 - kLevelBits))) >> (16 - kLevelBits);
    sh.levels[i * kColumns + lane] = own[i];
  }
  if (largest > peak) atomic_max_u32(p.excess, 0, largest);
  group_barrier();

  if (p.smooths != 0) {
    UNROLL for (i32 i = 0; i < kRows; ++i) own[i] += sh.levels[i * kColumns + right];
    group_barrier();
    UNROLL for (i32 i = 0; i < kRows - 1; ++i) {
      own[i] = (own[i] + own[i + 1]) >> 2;
      sh.levels[i * kColumns + lane] = own[i];
    }
    group_barrier();
  }

  u32 uniform_rows = 0u;
  UNROLL for (i32 i = 0; i < kRows - 2; ++i) {
    u32 beside = sh.levels[i * kColumns + right];
    uniform_rows |= own[i] == own[i + 1] && own[i] == beside ? 1u << i : 0u;
  }
  u32 inside = (1u << min(p.height - top, kRows - 2)) - (1u << max(-top, 0));
  sh.uniform_rows[lane] = x >= 0 && x < p.width ? uniform_rows & inside : 0u;
  group_barrier();
  write_pixels();
}

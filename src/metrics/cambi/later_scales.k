// Scales 1 to 4 of one tile, from scale 0. A group works out its own halo at each scale, so it waits for no
// other.
#include "metrics/cambi/kernel_parameters.h"

// A tile of side s has a halo of s / 2 - 1: one for its filter, and twice the halo of the next scale.
CONST i32 kFirstSpan = 2 * kLaterTileSide - 2;

struct Shared {
  u32 levels[kFirstSpan * kFirstSpan * 4 / 3];  // unfiltered, one scale after the other
};
KERNEL(LaterScalesParameters, Shared, 256)

#include "metrics/cambi/mode_filter.k"

FN void load_tile() {
  i32 column = local_id() % (2 * kLaterTileSide);
  if (column >= kFirstSpan) return;
  i32 halo = kLaterTileSide / 2 - 1;
  i32 x = clamp(2 * (group_x() * kLaterTileSide - halo + column), 0, p.width - 1);
  UNROLL for (i32 i = 0; i < 2 * kLaterTileSide; i += kThreads / (2 * kLaterTileSide)) {
    i32 row = i + local_id() / (2 * kLaterTileSide);
    i32 y = clamp(2 * (group_y() * kLaterTileSide - halo + row), 0, p.height - 1);
    u32 level = load_u16(p.pyramid, y * p.stride + x) & kLevelMask;
    if (row < kFirstSpan) sh.levels[row * kFirstSpan + column] = level;
  }
}

FN void run() {
  load_tile();
  i32 start = 0;
  UNROLL for (i32 scale = 1; scale < kScales; ++scale) {
    group_barrier();
    i32 side = kLaterTileSide >> (scale - 1);
    i32 halo = side / 2 - 1;
    i32 span = side + 2 * halo;
    i32 left = group_x() * side;
    i32 top = group_y() * side;
    i32 width = side_at_scale(p.width, scale);
    i32 height = side_at_scale(p.height, scale);
    i32 first_row = first_row_of_scale(p.height, scale);

    for (i32 i = local_id(); i < side * side; i += kThreads) {
      i32 x = left + i % side;
      i32 y = top + i / side;
      if (x >= width || y >= height) continue;
      u32 flat_bit = load_u16(p.pyramid, (y * p.stride + x) << scale) & kFlatBit;
      u32 level =
          mode_filter(start + (i / side + halo) * span + i % side + halo, 1, span, x, y, width, height);
      store_u16(p.pyramid, (first_row + y) * p.stride + x, level | flat_bit);
    }

    i32 next_span = scale + 1 < kScales ? side - 2 : 0;
    for (i32 i = local_id(); i < next_span * next_span; i += kThreads) {
      i32 column = 2 * (i % (side - 2)) + 1;
      i32 row = 2 * (i / (side - 2)) + 1;
      sh.levels[start + span * span + i] = mode_filter(start + row * span + column, 1, span,
                                                       left - halo + column, top - halo + row, width, height);
    }
    start += span * span;
  }
}

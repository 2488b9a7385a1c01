// One blur of a tile of both pictures, and all that follows from it up to the next. VARIANT is the blur.
#include "metrics/butteraugli/kernel_parameters.h"
#include "metrics/lanes/one_lane.k"
#include "metrics/linear_rgb/planes.k"

// GLSL takes no function call for a constant.
CONST i32 kRadius = VARIANT == kAdaptation ? 2
                    : VARIANT == kLow      ? 16
                    : VARIANT == kMiddle   ? 7
                    : VARIANT == kHigh     ? 3
                                           : 6;
CONST i32 kPlanes = VARIANT <= kMiddle ? 6 : VARIANT == kHigh ? 4 : 2;
CONST i32 kColumns = kSplitTileWidth + 2 * kRadius;
CONST i32 kRows = kSplitTileHeight + 2 * kRadius;

struct Shared {
  f32 columns[kPlanes][kSplitTileHeight][kColumns];  // blurred downwards
};
KERNEL(SplitParameters, Shared, 256)

#include "metrics/butteraugli/bands.k"
#include "metrics/butteraugli/errors.k"

struct Taps {
  f32 of[kRadius + 1];
};

FN f32 source_at(i32 plane, i32 index) {
  return load_f32(plane_at(p.source, plane, p.width, p.height), index);
}
FN void put(i32 plane, i32 index, f32 value) {
  store_f32(plane_at(p.target, plane, p.width, p.height), index, value);
}

FN i32 mirrored(i32 index, i32 size) {
  return clamp(index < 0 ? -1 - index : min(index, 2 * size - 1 - index), 0, size - 1);
}

FN void blur_column(IN(Taps) taps, i32 plane, i32 column) {
  i32 x = group_x() * kSplitTileWidth + column - kRadius;
  i32 top = group_y() * kSplitTileHeight;
  Address source = plane_at(p.source, plane, p.width, p.height);
  f32 rows[kRows];
  UNROLL for (i32 i = 0; i < kRows; ++i) {
    i32 y = top + i - kRadius;
    if (VARIANT == kAdaptation) {
      rows[i] = load_f32(source, mirrored(y, p.height) * p.width + mirrored(x, p.width));
    } else {
      rows[i] = u32(x) < u32(p.width) && u32(y) < u32(p.height) ? load_f32(source, y * p.width + x) : 0.0f;
    }
  }
  UNROLL for (i32 y = 0; y < kSplitTileHeight; ++y) {
    EXACT f32 sum = taps.of[0] * rows[y + kRadius];
    UNROLL for (i32 k = 1; k <= kRadius; ++k) sum =
        sum + taps.of[k] * (rows[y + kRadius - k] + rows[y + kRadius + k]);
    sum = sum * load_f32(p.table, kFirstColumnGain + p.width + kGainMargin + min(top + y, p.height - 1));
    sh.columns[plane][y][column] = sum;
  }
}

FN f32 blurred_at(IN(Taps) taps, i32 plane, i32 row, i32 column, f32 gain) {
  i32 centre = column + kRadius;
  EXACT f32 sum = taps.of[0] * sh.columns[plane][row][centre];
  UNROLL for (i32 k = 1; k <= kRadius; ++k) {
    sum = sum + taps.of[k] * (sh.columns[plane][row][centre - k] + sh.columns[plane][row][centre + k]);
  }
  sum = sum * gain;
  return sum;
}

// One pixel of a picture's planes, before and after the blur.
struct Pixel {
  Triple own;
  Triple blurred;
};

FN Pixel pixel_at(IN(Taps) taps, i32 side, i32 row, i32 column, i32 index, f32 gain) {
  f32 own[3] = {0.0f, 0.0f, 0.0f};
  f32 blurred[3] = {0.0f, 0.0f, 0.0f};
  UNROLL for (i32 i = 0; i < kPlanes / 2; ++i) {
    if (VARIANT != kMask) own[i] = source_at(side * kPlanes / 2 + i, index);
    blurred[i] = blurred_at(taps, side * kPlanes / 2 + i, row, column, gain);
  }
  Pixel pixel;
  pixel.own = triple(own[0], own[1], own[2]);
  pixel.blurred = triple(blurred[0], blurred[1], blurred[2]);
  return pixel;
}

FN void put_triple(i32 side, i32 index, Triple planes) {
  put(3 * side, index, planes.x);
  put(3 * side + 1, index, planes.y);
  put(3 * side + 2, index, planes.b);
}

FN void put_top(i32 side, i32 index, Triple top) {
  put(2 * side, index, top.x);
  put(2 * side + 1, index, top.y);
}

FN void follow_blur(i32 index, Pixel r, Pixel d) {
  if (VARIANT == kAdaptation) {
    put_triple(0, index, to_opponent(r.own, r.blurred, p.intensity));
    put_triple(1, index, to_opponent(d.own, d.blurred, p.intensity));
  } else if (VARIANT == kLow) {
    put_triple(0, index, without(r.own, r.blurred));
    put_triple(1, index, without(d.own, d.blurred));
    store_f32(p.error, index, low_error(low_band(r.blurred), low_band(d.blurred)));
  } else if (VARIANT == kMiddle) {
    put_top(0, index, top_planes(r.own, r.blurred));
    put_top(1, index, top_planes(d.own, d.blurred));
    Triple first = middle_band(r.blurred);
    Triple second = middle_band(d.blurred);
    put(4, index, line_term(0, first.x, second.x));
    put(5, index, line_term(1, first.y, second.y));
    store_f32(p.error, index, middle_error(first, second));
  } else if (VARIANT == kHigh) {
    FineBands first = fine_bands(r.own.x, r.own.y, r.blurred.x, r.blurred.y);
    FineBands second = fine_bands(d.own.x, d.own.y, d.blurred.x, d.blurred.y);
    put(0, index, activity(first));
    put(1, index, activity(second));
    put(2, index, line_term(2, first.high_x, second.high_x));
    put(3, index, line_term(3, first.high_y, second.high_y));
    put(4, index, line_term(4, first.ultra_x, second.ultra_x));
    put(5, index, line_term(5, first.ultra_y, second.ultra_y));
    store_f32(p.error, index, with_high_error(load_f32(p.earlier_error, index), first, second));
  } else {
    put(0, index, r.blurred.x);
    store_f32(p.error, index, with_mask_error(load_f32(p.earlier_error, index), r.blurred.x, d.blurred.x));
  }
}

FN void run() {
  Taps taps;
  UNROLL for (i32 k = 0; k <= kRadius; ++k) taps.of[k] = load_f32(p.table, k);
  ROLLED for (i32 i = local_id(); i < kPlanes * kColumns; i += kThreads)
      blur_column(taps, i / kColumns, i % kColumns);
  group_barrier();

  i32 column = local_id() % kSplitTileWidth;
  i32 x = group_x() * kSplitTileWidth + column;
  if (x >= p.width) return;
  i32 top = group_y() * kSplitTileHeight;
  f32 gain = load_f32(p.table, kFirstColumnGain + x);
  ROLLED for (i32 row = local_id() / kSplitTileWidth; row < min(kSplitTileHeight, p.height - top);
              row += kThreads / kSplitTileWidth) {
    i32 index = (top + row) * p.width + x;
    follow_blur(index, pixel_at(taps, 0, row, column, index, gain),
                pixel_at(taps, 1, row, column, index, gain));
  }
}

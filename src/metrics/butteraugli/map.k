// The map of a tile of 8 runs, one below the other, and its sums. A work item has one column of a run.
#include "metrics/butteraugli/kernel_parameters.h"
#include "metrics/float_sum/words.k"
#include "metrics/lanes/one_lane.k"
#include "metrics/linear_rgb/planes.k"

CONST i32 kTileHeight = kGroupRuns * kRunRows;
CONST i32 kColumns = kRunColumns + 2 * kLineRadius;
CONST i32 kRows = kTileHeight + 2 * kLineRadius;

struct Shared {
  f32 values[kRows * kColumns];  // one band's line terms, and later the column sums
  f32 ac[kTileHeight][kRunColumns];
  u32 largest;
};
KERNEL(MapParameters, Shared, 256)

struct Window {
  i32 centre;
};

FN f32 term_at(IN(Window) window, i32 rows, i32 columns) {
  return sh.values[window.centre + rows * kColumns + columns];
}

#include "metrics/butteraugli/bands.k"
#include "metrics/butteraugli/errors.k"
#include "metrics/butteraugli/lines.k"
#include "metrics/float_sum/group.k"

FN f32 load_or(Address plane, i32 x, i32 y, f32 otherwise) {
  return u32(x) < u32(p.width) && u32(y) < u32(p.height) ? load_f32(plane, y * p.width + x) : otherwise;
}

FN void load_terms(i32 band) {
  Address terms = band < kFirstHighBand ? plane_at(p.middle_lines, band, p.width, p.height)
                                        : plane_at(p.high_lines, band - kFirstHighBand, p.width, p.height);
  for (i32 i = local_id(); i < kRows * kColumns; i += kThreads) {
    sh.values[i] = load_or(terms, group_x() * kRunColumns + i % kColumns - kLineRadius,
                           group_y() * kTileHeight + i / kColumns - kLineRadius, 0.0f);
  }
}

FN f32 map_at(i32 x, i32 y, f32 ac) {
  i32 index = y * p.width + x;
  Smallest smallest = start_erosion(load_f32(p.mask, index));
  UNROLL for (i32 i = 0; i < 9; ++i) {
    if (i == 4) continue;
    smallest = erode(
        smallest, load_or(p.mask, x + (i % 3 - 1) * kErosionStep, y + (i / 3 - 1) * kErosionStep, kNoMask));
  }
  f32 value = map_value(masking_of(smallest), ac, load_f32(p.dc, index));
  if (p.half_map != u64(0))
    value = with_half_map(value, load_f32(p.half_map, y / 2 * ((p.width + 1) / 2) + x / 2));
  return p.other_map != u64(0) ? max(value, load_f32(p.other_map, index)) : value;
}

FN void run() {
  i32 column = local_id() % kRunColumns;
  i32 first_row = local_id() / kRunColumns * kRunRows;
  i32 x = group_x() * kRunColumns + column;
  i32 top = group_y() * kTileHeight;
  i32 end_row = x < p.width ? min(first_row + kRunRows, p.height - top) : 0;
  if (local_id() == 0) sh.largest = 0u;
  for (i32 row = first_row; row < end_row; ++row)
    sh.ac[row][column] = load_f32(p.ac, (top + row) * p.width + x);
  ROLLED for (i32 band = 0; band < kLineBands; ++band) {
    load_terms(band);
    group_barrier();
    ROLLED for (i32 row = first_row; row < end_row; ++row) {
      Window window;
      window.centre = (row + kLineRadius) * kColumns + column + kLineRadius;
      sh.ac[row][column] = with_line_error(sh.ac[row][column], band, window);
    }
    group_barrier();
  }

  f32 totals[kPowerSums] = {0.0f, 0.0f, 0.0f, 0.0f};
  f32 largest = 0.0f;
  ROLLED for (i32 row = first_row; row < end_row; ++row) {
    f32 value = map_at(x, top + row, sh.ac[row][column]);
    if (p.map != u64(0)) store_f32(p.map, (top + row) * p.width + x, value);
    value = pooled_value(value);
    largest = max(largest, value);
    Powers powers = powers_of(value);
    UNROLL for (i32 i = 0; i < kPowerSums; ++i) {
      EXACT f32 total = totals[i] + powers.of[i];
      totals[i] = total;
    }
  }
  if (p.map != u64(0)) return;
  shared_max(sh.largest, f32_bits(largest));
  UNROLL for (i32 i = 0; i < kPowerSums; ++i) put_column_sum(i, totals[i]);
  add_runs(p.sums, kPowerSums);
  if (local_id() == 0) atomic_max_u32(p.sums, 2 * kPowerSums * kSumWords, sh.largest);
}

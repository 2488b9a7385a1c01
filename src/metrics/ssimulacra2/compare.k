// Adds up the maps of one tile, 8 rows high, of the plane group_z(). A work item has one column.
#include "metrics/float_sum/words.k"
#include "metrics/lanes/one_lane.k"
#include "metrics/linear_rgb/planes.k"
#include "metrics/ssimulacra2/kernel_parameters.h"
#include "metrics/ssimulacra2/maps_formula.k"

CONST i32 kColumns = kTileWidth + 2 * kRadius;
CONST i32 kRows = kRunRows + 2 * kRadius;

// The sum, the difference and their squares, or else the two pictures, blurred down the columns. Later the
// column sums.
struct Shared {
  f32 values[4 * kRunRows * kColumns];
};
KERNEL(CompareParameters, Shared, 256)

#include "metrics/float_sum/group.k"

struct Column {
  f32 rows[kRows];
};

FN void blur_column(i32 moment, Column column) {
  UNROLL for (i32 y = 0; y < kRunRows; ++y) {
    EXACT f32 mean = blur_down(column.rows[y + 4], column.rows[y + 3] + column.rows[y + 5],
                               column.rows[y + 2] + column.rows[y + 6],
                               column.rows[y + 1] + column.rows[y + 7], column.rows[y] + column.rows[y + 8]);
    sh.values[(moment * kRunRows + y) * kColumns + local_id()] = mean;
  }
}

FN Column squared(Column column) {
  Column squares;
  UNROLL for (i32 y = 0; y < kRows; ++y) {
    EXACT f32 square = column.rows[y] * column.rows[y];
    squares.rows[y] = square;
  }
  return squares;
}

FN f32 mean_at(i32 moment, i32 y) {
  i32 at = (moment * kRunRows + y) * kColumns + local_id();
  EXACT f32 mean = blur_along(sh.values[at + 4], sh.values[at + 3] + sh.values[at + 5],
                              sh.values[at + 2] + sh.values[at + 6], sh.values[at + 1] + sh.values[at + 7],
                              sh.values[at] + sh.values[at + 8]);
  return mean;
}

FN void blur_columns(Address reference, Address distorted, bool with_squares) {
  i32 x = group_x() * kTileWidth + local_id() - kRadius;
  Column sums;
  Column gaps;
  UNROLL for (i32 i = 0; i < kRows; ++i) {
    i32 y = group_y() * kRunRows + i - kRadius;
    bool inside = x >= 0 && x < p.width && y >= 0 && y < p.height;
    f32 first = inside ? load_f32(reference, y * p.width + x) : 0.0f;
    f32 second = inside ? load_f32(distorted, y * p.width + x) : 0.0f;
    EXACT f32 sum = first + second;
    EXACT f32 gap = first - second;
    sums.rows[i] = with_squares ? sum : first;
    gaps.rows[i] = with_squares ? gap : second;
  }
  blur_column(0, sums);
  blur_column(1, gaps);
  if (!with_squares) return;
  blur_column(2, squared(sums));
  blur_column(3, squared(gaps));
}

FN void run() {
  i32 wanted = p.wanted >> (2 * group_z()) & 3;
  if (wanted == kNoMaps) return;
  Address reference = plane_at(p.planes, group_z(), p.width, p.height);
  Address distorted = plane_at(p.planes, 3 + group_z(), p.width, p.height);
  if (local_id() < kColumns) blur_columns(reference, distorted, wanted == kAllMaps);
  group_barrier();

  i32 x = group_x() * kTileWidth + local_id();
  i32 top = group_y() * kRunRows;
  i32 rows = local_id() < kTileWidth && x < p.width ? min(kRunRows, p.height - top) : 0;
  f32 totals[kNorms] = {0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
  ROLLED for (i32 y = 0; y < rows; ++y) {
    i32 index = (top + y) * p.width + x;
    f32 first = load_f32(reference, index);
    f32 second = load_f32(distorted, index);
    f32 means[2] = {mean_at(0, y), mean_at(1, y)};
    f32 maps[kMaps] = {0.0f, 0.0f, 0.0f};
    if (wanted == kAllMaps) {
      f32 change = edge_change_of_sums(first, second, means[0], means[1]);
      maps[0] = structure_error(means[0], means[1], mean_at(2, y), mean_at(3, y));
      maps[1] = positive_part(change);
      maps[2] = positive_part(-change);
    } else {
      maps[1] = added_edge(first, second, means[0], means[1]);
    }
    UNROLL for (i32 i = 0; i < kMaps; ++i) {
      EXACT f32 plain = totals[i] + maps[i];
      EXACT f32 powers = totals[kMaps + i] + fourth_power(maps[i]);
      totals[i] = plain;
      totals[kMaps + i] = powers;
    }
  }
  group_barrier();
  UNROLL for (i32 i = 0; i < kNorms; ++i) put_column_sum(i, totals[i]);
  add_runs(p.sums + u64(8 * group_z() * p.plane_words), kNorms);
}

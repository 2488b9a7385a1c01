// Adds up the losses of one tile of windows. The reference explains the arithmetic.
#include "metrics/ssim/filtering.k"

CONST i32 kRows = kCompareTileHeight + kWindow - 1;
CONST i32 kColumns = kTileWidth + kWindow - 1;

struct Shared {
  f32 reference[kRows][kColumns];
  f32 distorted[kRows][kColumns];
  f32 row_means[kMoments][kRows][kTileWidth];
};
KERNEL(CompareParameters, Shared, 256)

CONST i32 kRowsAtOnce = kThreads / kTileWidth;

FN void filter_along_row(i32 row, i32 column) {
  f32 high[kMoments] = {kSampleAnchor, kSampleAnchor, kProductAnchor, kProductAnchor, kProductAnchor};
  f32 low[kMoments] = {0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
  UNROLL for (i32 k = 0; k < kWindow; ++k) {
    f32 x = sh.reference[row][column + k];
    f32 y = sh.distorted[row][column + k];
    EXACT f32 xx = x * x;
    EXACT f32 yy = y * y;
    EXACT f32 xy = x * y;
    f32 moments[kMoments] = {x, y, xx, yy, xy};
    UNROLL for (i32 m = 0; m < kMoments; ++m) add_product(high[m], low[m], window_tap(k), moments[m]);
  }
  UNROLL for (i32 m = 0; m < kMoments; ++m) {
    sh.row_means[m][row][column] = compensated_total(high[m], low[m], moment_anchor(m));
  }
}

FN f32 window_mean(i32 moment, i32 row, i32 column) {
  f32 high = moment_anchor(moment);
  f32 low = 0.0f;
  UNROLL for (i32 k = 0; k < kWindow; ++k) {
    add_product(high, low, window_tap(k), sh.row_means[moment][row + k][column]);
  }
  return compensated_total(high, low, moment_anchor(moment));
}

FN f32 product_error(f32 a, f32 b) {
  f32 a_high = f32_from_bits(f32_bits(a) & kUpperHalf);
  f32 b_high = f32_from_bits(f32_bits(b) & kUpperHalf);
  EXACT f32 a_low = a - a_high;
  EXACT f32 b_low = b - b_high;
  EXACT f32 error = a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low;
  return error;
}

FN f32 shortfall(f32 whole, f32 a, f32 b) {
  EXACT f32 rest = whole - max(a, b) - min(a, b);
  return rest;
}

FN f32 joint_loss(f32 a, f32 b) {
  EXACT f32 loss = a + b - a * b;
  return loss;
}

// Adding 2^23 rounds a smaller magnitude to an integer, ties to even. Larger ones are integers already.
FN u64 to_fixed(f32 loss) {
  EXACT f32 scaled = clamp(loss, -kLossLimit, kLossLimit) * kLossScale;
  f32 rounder = scaled < 0.0f ? -8388608.0f : 8388608.0f;
  EXACT f32 rounded = (scaled + rounder) - rounder;
  return u64(i64(abs(scaled) < 8388608.0f ? rounded : scaled));
}

struct Totals {
  u64 sums[kScaleSums];
};

FN void add_window(INOUT(Totals) totals, i32 row, i32 column) {
  f32 mean_x = window_mean(0, row, column);
  f32 mean_y = window_mean(1, row, column);
  EXACT f32 square_x = mean_x * mean_x;
  EXACT f32 square_y = mean_y * mean_y;
  EXACT f32 mean_product = mean_x * mean_y;
  EXACT f32 signed_x = window_mean(2, row, column) - square_x;
  EXACT f32 signed_y = window_mean(3, row, column) - square_y;
  EXACT f32 signed_covariance = window_mean(4, row, column) - mean_product;
  f32 variance_x = max(signed_x, 0.0f);
  f32 variance_y = max(signed_y, 0.0f);
  f32 covariance = min(variance_x, variance_y) == 0.0f ? max(signed_covariance, 0.0f) : signed_covariance;
  EXACT f32 radicand = variance_x * variance_y;
  f32 root = rounded_root(max(radicand, kNegligible));

  EXACT f32 brightness = square_x + square_y + kC1;
  EXACT f32 twice_product = 2.0f * mean_product;
  EXACT f32 brightness_gap = shortfall(brightness, twice_product, kC1) - 2.0f * product_error(mean_x, mean_y);
  f32 luminance = rounded_quotient(abs(brightness_gap) < kNegligible ? 0.0f : brightness_gap, brightness);

  EXACT f32 spread = variance_x + variance_y + kC2;
  EXACT f32 twice_root = 2.0f * root;
  f32 contrast = rounded_quotient(shortfall(spread, twice_root, kC2), spread);

  EXACT f32 correlated = covariance + kC3;
  EXACT f32 possible = root + kC3;
  EXACT f32 structure = 1.0f - rounded_quotient(correlated, possible);

  totals.sums[kLuminanceLoss] += to_fixed(luminance);
  totals.sums[kContrastLoss] += to_fixed(contrast);
  totals.sums[kStructureLoss] += to_fixed(structure);
  totals.sums[kSsimLoss] += to_fixed(joint_loss(joint_loss(luminance, contrast), structure));
  if (mean_x != mean_y || variance_x != variance_y || covariance != variance_x) {
    totals.sums[kUnequalWindows] += u64(1);
  }
}

FN void run() {
  i32 left = group_x() * kTileWidth;
  i32 top = group_y() * kCompareTileHeight;
  for (i32 i = local_id(); i < kRows * kColumns; i += kThreads) {
    i32 row = i / kColumns;
    i32 column = i % kColumns;
    i32 at = min(top + row, p.planes.height - 1) * p.planes.stride + min(left + column, p.planes.width - 1);
    sh.reference[row][column] = load_level(p.planes.reference, at, p.planes.unit);
    sh.distorted[row][column] = load_level(p.planes.distorted, at, p.planes.unit);
  }
  group_barrier();

  i32 column = local_id() % kTileWidth;
  i32 first_row = local_id() / kTileWidth;
  i32 rows = left + column + kWindow <= p.planes.width ? min(kRows, p.planes.height - top) : 0;
  ROLLED for (i32 row = first_row; row < rows; row += kRowsAtOnce) filter_along_row(row, column);
  group_barrier();

  Totals totals;
  UNROLL for (i32 i = 0; i < kScaleSums; ++i) totals.sums[i] = u64(0);
  ROLLED for (i32 row = first_row; row + kWindow <= rows; row += kRowsAtOnce) add_window(totals, row, column);
  UNROLL for (i32 i = 0; i < kScaleSums; ++i) group_sum_into(p.sums, i, totals.sums[i]);
}

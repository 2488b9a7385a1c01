// Prescales, filters and decimates part of one row of the low-pass image, with a work item for each column
// under the filter. Odd VARIANTs have 16-bit samples. VARIANT / 2 is 0: no prescaling; 1: bilinear; 2: any.
#include "metrics/speed/kernel_parameters.h"

// Rows whose loads are in flight together.
CONST i32 kBatch = VARIANT / 2 == 0 ? 9 : VARIANT / 2 == 1 ? 5 : 1;

struct Shared {
  f32 terms[kLowPassThreads];
};
KERNEL(LowPassParameters, Shared, kLowPassThreads)

#include "metrics/speed/divide.k"

FN f32 level_at(i32 x, i32 y) {
  i32 at = y * p.stride + x;
  u32 zero = u32(p.grey);
  if (p.differences != 0) zero = load_sample(VARIANT % 2 != 0, p.planes[group_z() + 2], at);
  EXACT f32 level = f32(i32(load_sample(VARIANT % 2 != 0, p.planes[group_z()], at) - zero)) * p.unit;
  return level;
}

// Under the filter's tap (across, down), for the low-pass sample x of this row.
FN f32 prescaled(i32 x, i32 across, i32 down) {
  if (VARIANT / 2 == 0) {
    return level_at(reflect_once(x * kDecimation + across - p.tap_count / 2, p.width),
                    reflect_once(group_y() * kDecimation + down - p.tap_count / 2, p.height));
  }
  i32 count = VARIANT / 2 == 1 ? 2 : p.prescale_taps;
  EXACT f32 sum = 0.0f;
  EXACT f32 weights = 0.0f;
  for (i32 i = 0; i < count; ++i) {
    for (i32 j = 0; j < count; ++j) {
      i32 row = (i * p.low_height + group_y()) * p.tap_count + down;
      i32 column = (j * p.low_width + x) * p.tap_count + across;
      EXACT f32 weight = load_f32(p.row_weights, row) * load_f32(p.column_weights, column);
      sum += weight * level_at(load_i32(p.column_indices, column), load_i32(p.row_indices, row));
      weights += weight;
    }
  }
  return VARIANT / 2 == 2 && p.normalise != 0 ? divide(sum, weights) : sum;
}

FN void run() {
  i32 lane = local_id();
  i32 first = group_x() * (kThreads / p.tap_count);
  i32 outputs = min(kThreads / p.tap_count, p.low_width - first);

  if (lane < outputs * p.tap_count) {
    i32 across = lane % p.tap_count;
    EXACT f32 column = 0.0f;
    ROLLED for (i32 start = 0; start < p.tap_count; start += kBatch) {
      EXACT f32 terms[kBatch];
      UNROLL for (i32 i = 0; i < kBatch; ++i) {
        i32 down = min(start + i, p.tap_count - 1);
        terms[i] = load_f32(p.taps, down) * prescaled(first + lane / p.tap_count, across, down);
      }
      UNROLL for (i32 i = 0; i < kBatch; ++i) column += start + i < p.tap_count ? terms[i] : 0.0f;
    }
    EXACT f32 term = load_f32(p.taps, across) * column;
    sh.terms[lane] = term;
  }
  group_barrier();

  if (lane < outputs) {
    EXACT f32 sum = 0.0f;
    for (i32 across = 0; across < p.tap_count; ++across) sum += sh.terms[lane * p.tap_count + across];
    store_f32(p.low, (group_z() * p.low_height + group_y()) * p.low_width + first + lane, sum);
  }
}

// What the SSIM filters share. VARIANT 0: 8-bit samples; 1: 16-bit; 2: binary32.
#include "metrics/ssim/kernel_parameters.h"

// In 8-bit levels.
FN f32 load_level(Address plane, i32 index, f32 unit) {
  EXACT f32 level =
      VARIANT == 2 ? load_f32(plane, index) : f32(load_sample(VARIANT == 1, plane, index)) * unit;
  return level;
}

// One step of the reference's CompensatedSum. `high` starts at an anchor, and `low` at 0.
FN void add_product(INOUT(f32) high, INOUT(f32) low, f32 tap, f32 value) {
  EXACT f32 product = tap * value;
  EXACT f32 next_high = high + product;
  EXACT f32 next_low = low + (product - (next_high - high));
  high = next_high;
  low = next_low;
}

FN f32 compensated_total(f32 high, f32 low, f32 anchor) {
  EXACT f32 total = (high - anchor) + low;
  return total;
}

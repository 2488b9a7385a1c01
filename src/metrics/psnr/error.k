// The squared error of kGroupRows rows of one plane. VARIANT 0: 8-bit samples; 1: 16-bit.
#include "metrics/psnr/kernel_parameters.h"

KERNEL(ErrorParameters, NoShared, 256)

CONST i32 kSampleBits = VARIANT == 0 ? 8 : 16;
CONST i32 kWordSamples = 32 / kSampleBits;
CONST i32 kLoadSamples = 4 * kWordSamples;

// Of the first `count` samples of two words; `count` may be out of range on either side.
FN u64 word_error(u32 first, u32 second, i32 count) {
  u32 mask = (1u << kSampleBits) - 1u;
  u64 sum = u64(0);
  UNROLL for (i32 i = 0; i < kWordSamples; ++i) {
    u32 gap = u32(abs(i32(first >> (i * kSampleBits) & mask) - i32(second >> (i * kSampleBits) & mask)));
    sum += i < count ? mul_wide(gap, gap) : u64(0);
  }
  return sum;
}

FN void run() {
  i32 row_loads = p.stride / kLoadSamples;
  i32 first_load = group_y() * kGroupRows * row_loads;
  i32 loads = min(kGroupRows, p.height - group_y() * kGroupRows) * row_loads;
  u64 sum = u64(0);
  for (i32 i = local_id(); i < loads; i += kThreads) {
    u32x4 first = load_u32x4(p.reference, first_load + i);
    u32x4 second = load_u32x4(p.distorted, first_load + i);
    i32 count = p.width - i % row_loads * kLoadSamples;
    sum += word_error(first.x, second.x, count) + word_error(first.y, second.y, count - kWordSamples) +
           word_error(first.z, second.z, count - 2 * kWordSamples) +
           word_error(first.w, second.w, count - 3 * kWordSamples);
  }
  group_sum_into(p.sum, 0, sum);
}

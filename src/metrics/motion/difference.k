// Adds up the magnitude of the blurred difference over one tile. VARIANT 0: 8-bit samples; 1: 16-bit.
#include "metrics/motion/kernel_parameters.h"

CONST i32 kSpan = kTileWidth + 2 * kRadius;
CONST i32 kRows = kTileHeight + 2 * kRadius;

struct Shared {
  i32 blurred[kTileHeight][kSpan];  // vertically
};
KERNEL(DifferenceParameters, Shared, kSpan)

// The blur of 17-bit values, rounded by 16 bits. Halving the 33-bit sum loses only a bit that rounding drops.
// Samples beyond their bit depth overflow, so the products are unsigned.
FN i32 blur(i32 a, i32 b, i32 c, i32 d, i32 e) {
  i32 outer = i32(u32(kOuterTap) * u32(a + e)) >> 1;
  return i32(u32(kCentreTap / 2) * u32(c) + u32(kInnerTap / 2) * u32(b + d) + u32(outer) + (1u << 14)) >> 15;
}

FN void run() {
  i32 lane = local_id();
  i32 top = group_y() * kTileHeight;
  i32 x = group_x() * kTileWidth + lane;
  i32 source_x = reflect_once(x - kRadius, p.width);
  i32 to_16_bits = VARIANT == 0 ? 256 : 1 << (16 - p.bits);

  u32 earlier[kRows];
  u32 later[kRows];
  LOAD_COLUMN(earlier, kRows, VARIANT != 0, p.earlier, p.stride, source_x, top - kRadius, p.height)
  LOAD_COLUMN(later, kRows, VARIANT != 0, p.later, p.stride, source_x, top - kRadius, p.height)
  i32 difference[kRows];
  UNROLL for (i32 i = 0; i < kRows; ++i) difference[i] = i32(earlier[i] - later[i]) * to_16_bits;
  UNROLL for (i32 i = 0; i < kTileHeight; ++i) {
    sh.blurred[i][lane] =
        blur(difference[i], difference[i + 1], difference[i + 2], difference[i + 3], difference[i + 4]);
  }
  group_barrier();

  u32 sum = 0u;
  i32 rows = lane < kTileWidth && x < p.width ? min(kTileHeight, p.height - top) : 0;
  for (i32 i = 0; i < rows; ++i) {
    sum += u32(abs(blur(sh.blurred[i][lane], sh.blurred[i][lane + 1], sh.blurred[i][lane + 2],
                        sh.blurred[i][lane + 3], sh.blurred[i][lane + 4])));
  }
  group_sum_into(p.sum, 0, u64(sum));
}

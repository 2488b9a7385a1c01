// Blurs and halves one tile of one picture. VARIANT 0: scale 1 from 8-bit samples; 1 to 3: that scale
// from 16.
#include "metrics/vif/constants.h"
#include "metrics/vif/kernel_parameters.h"

CONST i32 kScale = VARIANT == 0 ? 1 : VARIANT;
CONST i32 kRadius = 8 >> kScale;
CONST i32 kSourceRows = 2 * kPyramidTileHeight - 1 + 2 * kRadius;

// Even and odd columns are apart, so that neighbouring outputs read neighbouring banks.
struct Shared {
  u32 blurred[kPyramidTileHeight][2][80];
};
KERNEL(PyramidParameters, Shared, 128)

FN void blur_column(Address source) {
  i32 lane = local_id();
  i32 x = reflect_once(2 * group_x() * kPyramidTileWidth + lane - kRadius, p.from.width);
  i32 top = 2 * group_y() * kPyramidTileHeight - kRadius;
  i32 bits = VARIANT == 0 ? 8 : p.from.bits;
  u32 column[kSourceRows];
  LOAD_COLUMN(column, kSourceRows, VARIANT != 0, source, p.from.stride, x, top, p.from.height)
  UNROLL for (i32 row = 0; row < kPyramidTileHeight; ++row) {
    i32 centre = 2 * row + kRadius;
    u32 sum = (1u << (bits - 1)) + u32(tap_of(kScale, 0)) * column[centre];
    UNROLL for (i32 k = 1; k <= kRadius; ++k) sum +=
        u32(tap_of(kScale, k)) * (column[centre - k] + column[centre + k]);
    sh.blurred[row][lane & 1][lane >> 1] = sum >> bits;
  }
}

FN void run() {
  blur_column(group_z() == 0 ? p.from.distorted : p.from.reference);
  group_barrier();

  i32 lane = local_id() & 63;
  i32 x = group_x() * kPyramidTileWidth + lane;
  i32 top = group_y() * kPyramidTileHeight;
  i32 rows = lane < kPyramidTileWidth && x < p.to.width ? min(kPyramidTileHeight, p.to.height - top) : 0;
  for (i32 row = local_id() >> 6; row < rows; row += 2) {
    u32 sum = 32768u;
    UNROLL for (i32 k = 0; k <= 2 * kRadius; ++k) {
      sum += u32(tap_of(kScale, abs(k - kRadius))) * sh.blurred[row][k & 1][lane + (k >> 1)];
    }
    store_u16(group_z() == 0 ? p.to.distorted : p.to.reference, (top + row) * p.to.stride + x, sum >> 16);
  }
}

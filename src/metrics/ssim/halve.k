// Makes one tile of the next scale. Layer 0 of the groups takes the reference, and layer 1 the distorted
// plane.
#include "metrics/ssim/filtering.k"

CONST i32 kRows = 2 * (kReduceTileHeight + kHalvingRadius) - 1;
CONST i32 kColumns = 2 * (kTileWidth + kHalvingRadius);

struct Shared {
  f32 levels[kRows][2][kColumns / 2];  // even and odd columns apart, so that neighbours use different banks
};
KERNEL(ReduceParameters, Shared, kTileWidth* kReduceTileHeight)

FN void run() {
  i32 left = group_x() * kTileWidth;
  i32 top = group_y() * kReduceTileHeight;
  Address plane = group_z() == 0 ? p.from.reference : p.from.distorted;
  for (i32 i = local_id(); i < kRows * kColumns; i += kThreads) {
    i32 row = i / kColumns;
    i32 column = i % kColumns;
    i32 at = mirror(2 * top + row - kHalvingRadius, p.from.height) * p.from.stride +
             mirror(2 * left + column - kHalvingRadius, p.from.width);
    sh.levels[row][column % 2][column / 2] = load_level(plane, at, p.from.unit);
  }
  group_barrier();

  i32 x = local_id() % kTileWidth;
  i32 y = local_id() / kTileWidth;
  f32 high = kSampleAnchor;
  f32 low = 0.0f;
  UNROLL for (i32 down = 0; down < kHalvingSpan; ++down) {
    UNROLL for (i32 across = 0; across < kHalvingSpan; ++across) {
      add_product(high, low, halving_tap(across, down), sh.levels[2 * y + down][across % 2][x + across / 2]);
    }
  }
  if (left + x < p.to.width && top + y < p.to.height) {
    store_f32(group_z() == 0 ? p.to.reference : p.to.distorted, (top + y) * p.to.stride + left + x,
              compensated_total(high, low, kSampleAnchor));
  }
}

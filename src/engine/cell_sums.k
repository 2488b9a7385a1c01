// The weighted sums of luma that a signature is made of. A group is a row of cells.
#include "engine/cell_sums_parameters.h"

KERNEL(CellSumsParameters, NoShared, kCellsAcross)

FN void run() {
  i32 left = local_id() * p.width / kCellsAcross;
  i32 right = (local_id() + 1) * p.width / kCellsAcross;
  u32x4 band = load_u32x4(p.bands, group_x());
  u64 whole = u64(0);
  u32 first_column = 0u;
  for (u32 y = 0u; y < band.y; ++y) {
    u32 weight = y == 0u ? band.z : y + 1u == band.y ? band.w : 16u;
    i32 row = i32(band.x + y) * p.stride;
    u32 sum = 0u;
    for (i32 x = left; x < right; ++x) sum += load_sample(p.bits > 8, p.luma, row + x);
    whole += mul_wide(weight, sum);
    first_column += weight * load_sample(p.bits > 8, p.luma, row + left);
  }
  i32 cell = group_x() * kCellsAcross + local_id();
  store_u64(p.sums, 2 * cell, whole);
  store_u64(p.sums, 2 * cell + 1, u64(first_column));
}

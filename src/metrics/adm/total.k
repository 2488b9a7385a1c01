// Rounds the sums of rows and adds them up, one final sum for each group.
#include "metrics/adm/kernel_parameters.h"

KERNEL(TotalParameters, NoShared, 128)

FN void run() {
  u32x4 words = load_u32x4(p.ranges, group_x());
  RowRange range = {i32(words.x), i32(words.y), i32(words.z), i32(words.w)};
  Address rows = range.of_reference != 0 ? p.reference_rows : p.rows;
  u64 sum = u64(0);
  for (i32 row = local_id(); row < range.count; row += kThreads)
    sum += round_shift64(load_u64(rows, range.first + row), range.shift);
  group_sum_into(p.sums, group_x(), sum);
}

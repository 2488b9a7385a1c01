// Rounds the sums of rows and adds them up, one final sum for each group.
#include "metrics/adm/kernel_parameters.h"

KERNEL(TotalParameters, NoShared, 128)

FN void run() {
  i32 at = 3 * group_x();
  RowRange range = {load_i32(p.ranges, at), load_i32(p.ranges, at + 1), load_i32(p.ranges, at + 2)};
  u64 sum = u64(0);
  for (i32 row = local_id(); row < range.count; row += kThreads)
    sum += round_shift64(load_u64(p.rows, range.first + row), range.shift);
  group_sum_into(p.sums, group_x(), sum);
}

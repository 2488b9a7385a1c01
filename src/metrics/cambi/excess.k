// Looks for 16-bit samples above the bit depth in kExcessRows rows, for planes that are not otherwise read
// whole.
#include "metrics/cambi/kernel_parameters.h"

KERNEL(ExcessParameters, NoShared, 256)

FN void run() {
  u32 largest = 0u;
  for (i32 x = local_id(); x < p.width; x += kThreads) {
    UNROLL for (i32 i = 0; i < kExcessRows; ++i) {
      largest =
          max(largest, load_u16(p.plane, min(group_x() * kExcessRows + i, p.height - 1) * p.stride + x));
    }
  }
  if (largest > p.peak) atomic_max_u32(p.excess, 0, largest);
}

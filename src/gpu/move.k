// Copies or clears 32-bit words. All of a work item's loads are in flight before its first store.
#include "gpu/move_parameters.h"

KERNEL(MoveParameters, NoShared, kMoveThreads)

FN void run() {
  i32 first = group_x() * kMoveGroupWords + local_id();
  u32 words[kMoveGroupWords / kThreads];
  UNROLL for (i32 i = 0; i < kMoveGroupWords / kThreads; ++i) {
    i32 at = first + i * kThreads;
    words[i] = p.from != Address(0) && at < p.words ? load_u32(p.from, at) : 0u;
  }
  UNROLL for (i32 i = 0; i < kMoveGroupWords / kThreads; ++i) {
    if (first + i * kThreads < p.words) store_u32(p.to, first + i * kThreads, words[i]);
  }
}

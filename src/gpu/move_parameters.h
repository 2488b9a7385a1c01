// Shared by the host and the kernel that copies and clears memory.
#ifndef ACUITY_GPU_MOVE_PARAMETERS_H
#define ACUITY_GPU_MOVE_PARAMETERS_H

CONST i32 kMoveThreads = 256;
CONST i32 kMoveGroupWords = 8 * kMoveThreads;

struct MoveParameters {
  Address to;
  Address from;  // 0 for zeros
  i32 words;
};

#endif

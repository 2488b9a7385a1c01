// Shared by the host and the PSNR-HVS kernel.
#ifndef ACUITY_PSNR_HVS_KERNEL_PARAMETERS_H
#define ACUITY_PSNR_HVS_KERNEL_PARAMETERS_H

// Neighbouring blocks share a row or a column.
CONST i32 kBlockSize = 8;
CONST i32 kBlockStep = 7;

// Where the three tables of a plane start. Each has 64 entries, at 8 * vertical + horizontal frequency.
CONST i32 kSensitivity = 0;
CONST i32 kMasking = 64;     // how much a coefficient hides errors; 0 for DC
CONST i32 kThreshold = 128;  // how much of its own error is hidden: 1 / masking, but 0 for DC
CONST i32 kWeightCount = 192;

// A block's error spans too many bits for one sum. It is split into multiples of 16, below 2^30 of them, and
// 31 bits of the rest.
CONST f32 kInverseCoarseUnit = 0.0625f;
CONST f32 kFineUnitsPerCoarse = 2147483648.0f;

CONST i32 kGroupBlocks = 128;

struct BlocksParameters {
  Address reference;
  Address distorted;
  Address weights;
  Address sums;  // coarse, then fine
  i32 stride;    // in samples
  i32 columns;   // of blocks
  i32 blocks;
  i32 peak;  // samples above it count as the peak
};

#endif

// Shared by the host and the VIF kernels.
#ifndef ACUITY_VIF_KERNEL_PARAMETERS_H
#define ACUITY_VIF_KERNEL_PARAMETERS_H

// Both pictures at one scale.
struct Level {
  Address reference;
  Address distorted;
  i32 stride;  // in samples
  i32 width;
  i32 height;
  i32 bits;
};

// In samples of the smaller level.
CONST i32 kPyramidTileWidth = 60;
CONST i32 kPyramidTileHeight = 16;

struct PyramidParameters {
  Level from;
  Level to;
};

CONST i32 kTileWidth = 112;
CONST i32 kStepRows = 8;

// A ladder's leader keeps the reference's mean and variance at each pixel, in the order of the work items.
CONST i32 kStepWords = 2 * kStepRows * kTileWidth;
CONST i32 kFirstFollower = 5;  // among the variants

struct GainLimit {
  u64 square_mantissa;  // the square in binary64 is this, from 2^52 to 2^53, times 2^square_exponent
  i32 square_exponent;
  u32 square_ceiling;
  u32 variance_cap;  // the most that may be multiplied by it
  u32 padding;
};

struct ScaleParameters {
  Level level;
  Address sums;
  Address packed_logs;
  Address reference_moments;  // 0 unless this launch leads or follows
  GainLimit first_limit;
  GainLimit second_limit;
  i32 limit_count;      // 1 or 2
  i32 first_limit_sum;  // index; the launch that has the very first limit also adds the common sums
  f32 exact_gain;       // a little below any limit that is not a whole number
  i32 steps;            // of kStepRows rows, for each group
  i32 columns;          // of tiles
};

#endif

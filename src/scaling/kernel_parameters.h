// Shared by the host and the scaling kernel.
#ifndef ACUITY_SCALING_KERNEL_PARAMETERS_H
#define ACUITY_SCALING_KERNEL_PARAMETERS_H

// A work item writes so many rows of one column.
CONST i32 kScaleRows = 8;
CONST i32 kScaleThreads = 128;

// As TapTable.
struct DeviceTaps {
  i32 offset;
  i32 stride;
  i32 pairs;
};

// Strides count samples.
struct ScalingParameters {
  Address from;
  Address to;
  Address words;
  DeviceTaps across;
  DeviceTaps down;
  i32 gain;
  i32 offset;
  i32 from_stride;
  i32 from_width;
  i32 from_height;
  i32 from_bits;
  i32 to_stride;
  i32 to_width;
  i32 to_height;
  i32 to_bits;
};

#endif

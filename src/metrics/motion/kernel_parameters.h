// Shared by the host and the motion kernel.
#ifndef ACUITY_MOTION_KERNEL_PARAMETERS_H
#define ACUITY_MOTION_KERNEL_PARAMETERS_H

// The symmetric blur, which sums to 65536.
CONST i32 kRadius = 2;
CONST i32 kCentreTap = 26386;
CONST i32 kInnerTap = 16004;
CONST i32 kOuterTap = 3571;

CONST i32 kTileWidth = 124;
CONST i32 kTileHeight = 32;

struct DifferenceParameters {
  Address earlier;
  Address later;
  Address sum;
  i32 stride;  // in samples
  i32 width;
  i32 height;
  i32 bits;
};

#endif

// Shared by the host and the CIEDE2000 kernel.
#ifndef ACUITY_CIEDE_KERNEL_PARAMETERS_H
#define ACUITY_CIEDE_KERNEL_PARAMETERS_H

// Colour differences are summed as multiples of 2^-22. None reaches 512.
CONST f32 kDifferenceScale = 4194304.0f;

CONST i32 kTileWidth = 64;
CONST i32 kTileHeight = 32;

// The codes of one bit depth.
struct CodeRange {
  i32 peak;  // samples above it count as the peak
  f32 step;  // 2^(8 - bits)
};

struct DevicePicture {
  Address y;
  Address cb;
  Address cr;
};

struct DifferenceParameters {
  DevicePicture reference;
  DevicePicture distorted;
  Address sum;
  i32 luma_stride;  // in samples
  i32 chroma_stride;
  i32 width;
  i32 height;
  i32 chroma_shift_x;
  i32 chroma_shift_y;
  CodeRange codes;
};

#endif

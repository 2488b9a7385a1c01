// Shared by the host and the kernels that make linear RGB.
#ifndef ACUITY_LINEAR_RGB_KERNEL_PARAMETERS_H
#define ACUITY_LINEAR_RGB_KERNEL_PARAMETERS_H

// Interpolated chroma is exact in 2048ths of a code: 128ths down a column, and 16ths along a row.
CONST i32 kChromaUnit = 2048;

// A group has 32 by 8 cells of 2x2 pixels.
CONST i32 kCellColumns = 32;
CONST i32 kCellRows = 8;

// From codes to light.
struct Decoding {
  i32 peak;  // samples above it count as the peak
  i32 is_rgb;
  i32 is_srgb;      // otherwise the curve is BT.1886
  i32 chroma_zero;  // in 1 / kChromaUnit, as are the four factors below
  f32 black;        // of luma, or of R, G and B
  f32 gain;
  f32 red_of_cr;
  f32 green_of_cb;
  f32 green_of_cr;
  f32 blue_of_cb;
  f32 backdrop;  // the grey that shows through where RGB is not opaque; negative to ignore the opacity
};

struct SampleLayout {
  i32 width;
  i32 height;
  i32 chroma_width;  // 0 for grey
  i32 chroma_height;
  i32 shift_x;
  i32 shift_y;
};

struct CellParameters {
  Address first;  // Y, Cb and Cr, or R, G and B
  Address second;
  Address third;
  Address whole;   // three planes of floats, one after the other, with packed rows
  Address halved;  // likewise; 0 if there is no further scale
  i32 luma_stride;
  i32 chroma_stride;
  SampleLayout samples;
  Decoding decoding;
};

#endif

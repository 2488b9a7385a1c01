// Shared by the host and the kernels of the conversion to ICtCp.
#ifndef ACUITY_HDR_KERNEL_PARAMETERS_H
#define ACUITY_HDR_KERNEL_PARAMETERS_H

// A sample's size tells its kind: 1 and 2 bytes are integers, and this is binary32.
CONST i32 kRealBytes = 4;

CONST i32 kLightEntries = 65537;  // for signals from -0.5 to 1.5
CONST i32 kHalfEntries = 31744;   // one for each finite binary16 from 0

// The tables of a colour lie in one array of binary32, at these indices.
CONST i32 kLightTable = 0;                       // the linear light of a signal
CONST i32 kPqTable = 65600;                      // the PQ signal of linear light
CONST i32 kGainTable = kPqTable + kHalfEntries;  // of HLG alone: the display's gain at a luminance

CONST i32 kBt2020Primaries = 0;
CONST i32 kBt709Primaries = 1;
CONST i32 kP3Primaries = 2;

CONST i32 kRecodesNever = 0;
CONST i32 kRecodesBefore = 1;
CONST i32 kRecodesAfter = 2;

CONST i32 kTileColumns = 64;
CONST i32 kTileRows = 4;

// In chroma samples. A strip's first work item only serves its neighbour.
CONST i32 kStripThreads = 64;
CONST i32 kStripColumns = kStripThreads - 1;
CONST i32 kStripRows = 16;

// 1 + 2^-12, whose square shows whether a multiply-add is fused. Kernels take it as a parameter, so that the
// device works the square out, and not its compiler.
CONST f32 kFusionProbe = 1.000244140625f;

// A sample x becomes scale * x + offset, with one rounding.
struct Recoding {
  f32 scale;
  f32 offset;
};

struct ColourMap {
  f32 red_cr;  // the entries of the matrix to R'G'B' that are neither 0 nor 1
  f32 green_cb;
  f32 green_cr;
  f32 blue_cb;
  i32 primaries;
  i32 is_hlg;
};

struct PlaneAddresses {
  Address luma;
  Address blue;
  Address red;
};

struct PassParameters {
  Address from;
  Address to;
  Address starts;
  Address weights;
  i32 from_stride;  // in samples
  i32 to_stride;
  i32 from_bytes;
  i32 to_bytes;
  i32 working_bytes;  // of the samples that are filtered
  i32 width;          // of the result
  i32 height;
  i32 vertical;
  i32 taps;  // 0 for a pass that only recodes
  i32 late_tap;
  i32 peak;
  i32 recodes;
  Recoding recoding;
  f32 probe;
};

// All planes are binary32, with packed rows.
struct ColourParameters {
  PlaneAddresses from;
  PlaneAddresses to;
  Address tables;
  i32 width;
  i32 height;
  ColourMap map;
};

struct StripParameters {
  PlaneAddresses from;
  PlaneAddresses to;
  Address tables;
  i32 luma_stride;  // in pairs of samples, the same on both sides
  i32 chroma_stride;
  i32 columns;  // of chroma
  i32 rows;
  Recoding luma_in;
  Recoding chroma_in;
  ColourMap map;
  f32 probe;
};

#endif

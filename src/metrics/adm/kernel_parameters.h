// Shared by the host and the ADM kernels.
#ifndef ACUITY_ADM_KERNEL_PARAMETERS_H
#define ACUITY_ADM_KERNEL_PARAMETERS_H

// `end` is excluded.
struct Rectangle {
  i32 left;
  i32 top;
  i32 right;
  i32 bottom;
};

// A coefficient of the reference is stored beside that of the distorted picture: as two 16-bit values at
// scale 0, and two 32-bit values above it. Bands are stored whole, one after the other, and the low
// band last. A ladder's followers find the reference's coefficients in the leader's bands alone.
CONST i32 kWaveletTileWidth = 64;
CONST i32 kWaveletTileHeight = 4;

struct WaveletParameters {
  Address reference_source;  // the first sample, or the first value of the finer scale's low band
  Address distorted_source;
  Address bands;
  Rectangle needed;
  i32 input_stride;
  i32 input_width;
  i32 input_height;
  i32 width;
  i32 height;
  i32 bits;
  i32 with_reference;
};

CONST i32 kMaskTileWidth = 62;
CONST i32 kMaskTileHeight = 14;

struct MaskParameters {
  Address detail;
  Address reference_detail;
  Address reference_rows;  // a sum for each band and summed row; 0 if another launch adds them
  Address masked_rows;     // likewise for the restored and then the additive part
  u64 gain_mantissa;       // the limit in binary64, if it is not a whole number
  i32 gain_exponent;
  u32 whole_gain;
  Rectangle summed;
  i32 width;
  i32 height;
  u32 straight_weight;
  u32 diagonal_weight;
  i32 straight_term_shift;
  i32 diagonal_term_shift;
  i32 reference_term_shift;
  i32 reference_square_shift;
};

// For each final sum.
struct RowRange {
  i32 first;
  i32 count;
  i32 shift;
  i32 of_reference;
};

struct TotalParameters {
  Address rows;
  Address reference_rows;
  Address ranges;
  Address sums;
};

#endif

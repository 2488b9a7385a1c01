// The constants of ADM, for the host and the kernels.
#ifndef ACUITY_ADM_CONSTANTS_H
#define ACUITY_ADM_CONSTANTS_H

CONST i32 kScales = 4;

// The detail bands: 0 is high-passed vertically, 1 horizontally, and kDiagonal both ways.
CONST i32 kBands = 3;
CONST i32 kDiagonal = 2;

// Daubechies-2 in Q15. Output i of a pass reads inputs 2i - 1 to 2i + 2.
CONSTANT_FN i32 wavelet_tap(bool high_pass, i32 k) {
  const i32 taps[2][4] = {{15826, 27411, 7345, -4240}, {-4240, -7345, 27411, -15826}};
  return taps[high_pass ? 1 : 0][k];
}

// The bits that each pass rounds off, with the samples centred and scaled to 16 bits.
CONSTANT_FN i32 column_shift(i32 scale) { return scale == 1 ? 0 : 16; }
CONSTANT_FN i32 row_shift(i32 scale) { return scale == 1 || scale == 3 ? 15 : 16; }

// For -1 to size + 1. The far edge repeats its last sample, and the near edge does not.
CONSTANT_FN i32 mirror(i32 index, i32 size) {
  return index < 0 ? -index : (index < size ? index : 2 * size - 1 - index);
}

// The squared cosine of 1 degree, in binary32, times 2^24.
CONST u32 kCosineSquared = 16772106u;

// A coefficient masks its neighbours with 1/30 of its weighted magnitude, and itself with 1/15. At scale 0
// these are Q12 and add 5 fraction bits; above it they are Q32.
CONST u32 kFinestNeighbourShare = 4369u;
CONST u32 kFinestCentreShare = 8738u;
CONST u32 kNeighbourShare = 143165577u;
CONST u32 kCentreShare = 286331153u;

// At scale 0, the fraction bits that a weighted coefficient has beyond those of the threshold.
CONSTANT_FN i32 threshold_shift(i32 band) { return band == kDiagonal ? 12 : 10; }
// The bits rounded off a masked value's square, before it is multiplied into the cube.
CONSTANT_FN i32 square_shift(bool finest, i32 band) { return finest && band != kDiagonal ? 29 : 30; }
// The bits cut off the square of a reference coefficient, above scale 0.
CONSTANT_FN i32 reference_square_shift(i32 scale) { return scale == 2 ? 30 : 31; }

#endif

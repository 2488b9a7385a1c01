// Shared by the host and Butteraugli's kernels.
#ifndef ACUITY_BUTTERAUGLI_KERNEL_PARAMETERS_H
#define ACUITY_BUTTERAUGLI_KERNEL_PARAMETERS_H

// The five blurs, each of which starts a step.
CONST i32 kAdaptation = 0;
CONST i32 kLow = 1;
CONST i32 kMiddle = 2;
CONST i32 kHigh = 3;
CONST i32 kMask = 4;
CONST i32 kBlurs = 5;

CONSTANT_FN i32 radius_of(i32 blur) {
  return blur == kAdaptation ? 2 : blur == kLow ? 16 : blur == kMiddle ? 7 : blur == kHigh ? 3 : 6;
}

// Of each picture.
CONSTANT_FN i32 planes_of(i32 blur) { return blur <= kMiddle ? 3 : blur == kHigh ? 2 : 1; }

// A blur's table has its taps from the centre out, then a gain for each column, then one for each row.
// The columns' gains have a margin on both sides.
CONST i32 kGainMargin = 96;
CONST i32 kFirstColumnGain = 32 + kGainMargin;

// The bands whose errors are summed along lines: X and Y of the middle, high and ultra-high frequencies.
CONST i32 kLineBands = 6;
CONST i32 kFirstHighBand = 2;
CONST i32 kFirstDenseBand = 4;
CONST i32 kLineRadius = 4;
CONST i32 kErosionStep = 3;

// The sums of the map's powers: the third, the sixth, and the twelfth of its values up to 1 and above 1.
// A word with the bits of its maximum follows them.
CONST i32 kPowerSums = 4;

CONST i32 kSplitTileWidth = 128;
CONST i32 kSplitTileHeight = 8;

// Planes have packed rows and lie one after the other, the reference's before the distorted picture's.
struct SplitParameters {
  Address source;
  Address target;  // what the next step blurs, and then the errors of two or four line bands
  Address table;
  Address earlier_error;
  Address error;
  i32 width;
  i32 height;
  f32 intensity;
};

// Addresses may be 0 where they say so.
struct MapParameters {
  Address middle_lines;
  Address high_lines;
  Address mask;
  Address ac;
  Address dc;
  Address half_map;   // 0, or the map of half the size, which is mixed in
  Address other_map;  // 0, or the map over the other backdrop, of which the larger value counts
  Address map;        // 0, or where the map is stored in place of summing it
  Address sums;
  i32 width;
  i32 height;
};

#endif

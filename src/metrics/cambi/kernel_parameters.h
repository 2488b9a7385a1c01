// Shared by the host and the CAMBI kernels.
#ifndef ACUITY_CAMBI_KERNEL_PARAMETERS_H
#define ACUITY_CAMBI_KERNEL_PARAMETERS_H

CONST i32 kScales = 5;
CONST i32 kLevelBits = 10;
CONST i32 kTopLevel = 1024;  // which deeper samples can round up to
CONST i32 kMaskRadius = 3;
CONST i32 kMaxRadius = 32;
CONST i32 kMaxSteps = 32;
CONST i32 kStepGroup = 4;  // the steps that fast code weighs at once

// Fast code holds a pixel in 16 bits: its level, and this bit if its surroundings are flat.
CONST u32 kFlatBit = 0x8000u;
CONST u32 kLevelMask = 0x7fffu;

// A banding value is 0 or lies in [0.5, 2^14). The key of one that is not 0 is its bit pattern less that of
// 0.5. Keys have 27 bits, and order as the values do.
CONST u32 kHalfPattern = 0x3f000000u;
CONST i32 kKeyDigits = 3;
CONST i32 kDigitBits = 9;
CONST i32 kDigitValues = 512;
CONST i32 kFractionBits = 24;

// The value of a key, exactly, with kFractionBits.
FN u64 key_to_fixed(u32 key) { return u64((key & 0x7fffffu) | 0x800000u) << (key >> 23); }

FN i32 side_at_scale(i32 side, i32 scale) { return (side + (1 << scale) - 1) >> scale; }

// The scales of a pyramid lie one below the other, with the same stride.
FN i32 first_row_of_scale(i32 height, i32 scale) {
  i32 rows = 0;
  for (i32 s = 0; s < scale; ++s) rows += side_at_scale(height, s);
  return rows;
}

// The banding maps follow one another with no padding.
FN i32 first_value_of_scale(i32 width, i32 height, i32 scale) {
  i32 values = 0;
  for (i32 s = 0; s < scale; ++s) values += side_at_scale(width, s) * side_at_scale(height, s);
  return values;
}

CONST i32 kExcessRows = 8;
CONST i32 kFirstTileWidth = 120;  // in the working picture
CONST i32 kFirstTileHeight = 24;
CONST i32 kLaterTileSide = 32;  // at scale 1
CONST i32 kBandingTileSide = 32;
CONST i32 kNarrowRadius = 16;  // the most for variant 0 of the banding kernel
CONST i32 kLoadPixels = 8;     // in 16 bytes; a pyramid's stride is a multiple
CONST i32 kPoolValues = 8192;  // for each group

struct ExcessParameters {
  Address plane;
  Address excess;
  i32 stride;
  i32 width;
  i32 height;
  u32 peak;
};

struct FirstScaleParameters {
  Address plane;
  Address columns;  // of the plane, for each of the working picture
  Address rows;
  Address pyramid;
  Address excess;
  i32 plane_stride;
  i32 bits;
  i32 width;  // of the working picture
  i32 height;
  i32 smooths;   // 0 or 1
  i32 halvings;  // 0 or 1
  i32 flat_threshold;
  i32 stride;
};

struct LaterScalesParameters {
  Address pyramid;
  i32 stride;
  i32 width;  // of scale 0, here and below
  i32 height;
};

struct BandingParameters {
  Address pyramid;
  Address steps;  // three words each: lowest, highest, weight
  Address reciprocals;
  Address maps;
  Address histograms;  // for each scale and digit
  i32 stride;
  i32 width;
  i32 height;
  i32 radius;
  i32 step_count;
  i32 lowest_level;
  i32 highest_level;
};

struct PoolParameters {
  Address maps;
  Address histograms;
  Address sums;
  i32 width;
  i32 height;
  i32 known_digits;  // those whose histograms are complete
  i32 pooled[kScales];
};

#endif

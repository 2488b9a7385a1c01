// Shared by the host and the SpEED kernels.
#ifndef ACUITY_SPEED_KERNEL_PARAMETERS_H
#define ACUITY_SPEED_KERNEL_PARAMETERS_H

CONST i32 kDecimation = 16;
CONST i32 kSide = 5;       // of a patch, and of a block
CONST i32 kOrder = 25;     // the components of a patch
CONST i32 kEntries = 325;  // of the covariance on one side of its diagonal: p <= q is at q (q + 1) / 2 + p

// Moments are exact sums over band-pass samples in fixed point, truncated towards zero. Kernels split these
// into two limbs. Only samples beyond their bit depth can reach the limit.
CONST i32 kFractionBits = 39;
CONST i32 kLowLimbBits = 25;
CONST f32 kBandLimit = 1023.0f;

CONST i32 kLogBits = 56;       // fraction bits of a logarithm
CONST i32 kEntropyBits = 50;   // and of an entropy
CONST i32 kLogTableBits = 8;   // of the index
CONST f32 kUndefined = -1.0f;  // the score of a block that takes the logarithm of a number below zero

// The 64-bit words in which the device and the host exchange one plane. The device writes its moments:
CONST i32 kDigitBits = 40;  // a sum of products is three digits, in two's complement and with no carries made
CONST i32 kTotalsWord = 3 * kEntries;  // a total is its high limb, then its low one
CONST i32 kPatchSumsWord = kTotalsWord + 2 * kOrder;
CONST i32 kPlaneWords = kPatchSumsWord + (kOrder + 1) / 2;
// The host puts these floats in their place:
CONST i32 kTriangleAt = kOrder * kOrder;  // after the rotation
CONST i32 kEigenvaluesAt = 2 * kOrder * kOrder;

CONST i32 kLowPassThreads = 256;
CONST i32 kTileWidth = 32;  // in patch positions
CONST i32 kTileHeight = 8;
CONST i32 kEntryGroups = 2;  // for each tile
CONST i32 kGroupBlocks = 5;

// Planes are numbered 2 * pair + side, where side 0 is the reference.
struct LowPassParameters {
  Address planes[4];  // with `differences`, plane i is planes[i] - planes[i + 2]
  Address taps;
  Address row_indices;  // these four are the tables of two Axis
  Address row_weights;
  Address column_indices;
  Address column_weights;
  Address low;
  i32 stride;  // in samples
  i32 width;
  i32 height;
  i32 differences;
  i32 grey;  // the sample that counts as 0
  f32 unit;  // of a sample, in 8-bit levels
  i32 tap_count;
  i32 prescale_taps;
  i32 normalise;
  i32 low_width;
  i32 low_height;
};

// The band-pass images, which each kernel derives from the low-pass ones as it needs them.
struct BandImages {
  Address low;
  Address taps;
  i32 tap_count;
  i32 low_width;
  i32 low_height;
  i32 width;
  i32 height;
  i32 unused;
};

struct MomentParameters {
  BandImages band;
  Address exchange;
};

struct BlockParameters {
  BandImages band;
  Address exchange;
  Address regular;  // a word for each pair
  Address log_table;
  Address scores;
  i32 score_stride;  // from one pair to the next
  i32 weight_mode;
  f32 noise;
  f32 entropy_floor;
};

#endif

// Shared by the host and SSIMULACRA 2's kernels.
#ifndef ACUITY_SSIMULACRA2_KERNEL_PARAMETERS_H
#define ACUITY_SSIMULACRA2_KERNEL_PARAMETERS_H

CONST i32 kRadius = 4;

// Of one plane at one scale: the sums of the three maps, and then of their fourth powers.
CONST i32 kMaps = 3;
CONST i32 kNorms = 2 * kMaps;

// Which maps have a weight.
CONST i32 kNoMaps = 0;
CONST i32 kAddedEdges = 1;
CONST i32 kAllMaps = 2;

// Seven runs, so that a work item is left for each column of the border.
CONST i32 kTileWidth = 224;

struct CompareParameters {
  Address planes;  // the reference's X, Y and B, and then the distorted picture's
  Address sums;    // of X
  i32 plane_words;
  i32 width;
  i32 height;
  i32 wanted;  // two bits for each plane
};

#endif

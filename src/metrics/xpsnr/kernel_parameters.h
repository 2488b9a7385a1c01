// Shared by the host and the XPSNR kernel.
#ifndef ACUITY_XPSNR_KERNEL_PARAMETERS_H
#define ACUITY_XPSNR_KERNEL_PARAMETERS_H

// The sums of each block. Frames before the first count as 0, and a measurement does not know its frame's
// number, so the temporal activity is summed with no earlier frame, with one, and with two.
CONST i32 kSpatialSum = 0;
CONST i32 kTemporalSums = 1;
CONST i32 kErrorSums = 4;  // of each plane
CONST i32 kBlockSums = 7;

struct BlockLayout {
  i32 width;
  i32 height;
  i32 chroma_width;  // 0 for grey
  i32 chroma_height;
  i32 shift_x;
  i32 shift_y;
  i32 block;  // a side, in luma samples: a multiple of 4
  i32 cell;   // 2 where activity is measured on cells of 2x2, and otherwise 1
  i32 order;  // of the difference in time: 1 or 2
};

struct BlockParameters {
  Address reference_y;
  Address reference_cb;
  Address reference_cr;
  Address distorted_y;
  Address distorted_cb;
  Address distorted_cr;
  Address previous;  // the reference's luma, one and two frames ago
  Address before_previous;
  Address sums;
  i32 luma_stride;  // in samples
  i32 chroma_stride;
  i32 block_columns;
  BlockLayout blocks;
};

#endif

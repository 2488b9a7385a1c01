// The summed colour difference of one tile. VARIANT 0: 8-bit samples; 1: 16-bit.
#include "metrics/ciede/kernel_parameters.h"
#include "metrics/lanes/one_lane.k"

KERNEL(DifferenceParameters, NoShared, 256)

#include "metrics/ciede/formula.k"

FN Lab colour_at(DevicePicture picture, i32 luma_index, i32 chroma_index) {
  return to_lab(i32(load_sample(VARIANT == 1, picture.y, luma_index)),
                i32(load_sample(VARIANT == 1, picture.cb, chroma_index)),
                i32(load_sample(VARIANT == 1, picture.cr, chroma_index)), p.codes);
}

FN void run() {
  i32 x = group_x() * kTileWidth + local_id() % kTileWidth;
  i32 chroma_x = min(x >> p.chroma_shift_x, (p.width >> p.chroma_shift_x) - 1);
  i32 end = x < p.width ? min((group_y() + 1) * kTileHeight, p.height) : 0;
  u64 sum = u64(0);
  ROLLED for (i32 y = group_y() * kTileHeight + local_id() / kTileWidth; y < end;
              y += kThreads / kTileWidth) {
    i32 chroma_y = min(y >> p.chroma_shift_y, (p.height >> p.chroma_shift_y) - 1);
    i32 luma_index = y * p.luma_stride + x;
    i32 chroma_index = chroma_y * p.chroma_stride + chroma_x;
    sum += u64(u32(colour_difference(colour_at(p.reference, luma_index, chroma_index),
                                     colour_at(p.distorted, luma_index, chroma_index))));
  }
  group_sum_into(p.sum, 0, sum);
}

// The sums of one block in each group. VARIANT 0: 8-bit samples; 1: 16-bit. The reference explains them.
#include "metrics/xpsnr/kernel_parameters.h"

KERNEL(BlockParameters, NoShared, 256)

// Work items lie in rows of this many.
CONST i32 kColumns = 32;

FN i32 code_at(Address plane, i32 index) { return i32(load_sample(VARIANT == 1, plane, index)); }

// Two samples of the reference, one above the other.
FN i32 two_rows(i32 index, i32 first, i32 second) {
  return code_at(p.reference_y, index + first * p.luma_stride) +
         code_at(p.reference_y, index + second * p.luma_stride);
}

FN i32 sample_response(i32 index) {
  i32 beside = code_at(p.reference_y, index - 1) + code_at(p.reference_y, index + 1);
  return 12 * code_at(p.reference_y, index) - 2 * (beside + two_rows(index, -1, 1)) -
         two_rows(index - 1, -1, 1) - two_rows(index + 1, -1, 1);
}

// Two columns of the mask that mirror each other.
FN i32 mask_columns(i32 left, i32 right, i32 inner, i32 middle, i32 outer) {
  i32 sum = inner * (two_rows(left, 0, 1) + two_rows(right, 0, 1)) +
            middle * (two_rows(left, -1, 2) + two_rows(right, -1, 2));
  return outer == 0 ? sum : sum + outer * (two_rows(left, -2, 3) + two_rows(right, -2, 3));
}

FN i32 cell_response(i32 index) {
  return mask_columns(index, index + 1, 12, -3, -1) - mask_columns(index - 1, index + 2, 3, 2, 1) -
         mask_columns(index - 2, index + 3, 1, 1, 0);
}

FN i32 cell_sum(Address plane, i32 index) {
  if (p.blocks.cell == 1) return code_at(plane, index);
  return code_at(plane, index) + code_at(plane, index + 1) + code_at(plane, index + p.luma_stride) +
         code_at(plane, index + p.luma_stride + 1);
}

FN void add_activities(i32 first_sum) {
  i32 cell = p.blocks.cell;
  i32 left = group_x() * p.blocks.block;
  i32 top = group_y() * p.blocks.block;
  i32 right = min(left + p.blocks.block, p.blocks.width);
  i32 bottom = min(top + p.blocks.block, p.blocks.height);
  // A work item has at most 552 cells, whose responses are below 2^22.
  u32 totals[kErrorSums] = {0u, 0u, 0u, 0u};
  for (i32 y = top + local_id() / kColumns * cell; y + cell <= bottom; y += kThreads / kColumns * cell) {
    for (i32 x = left + local_id() % kColumns * cell; x + cell <= right; x += kColumns * cell) {
      i32 index = y * p.luma_stride + x;
      if (min(x, y) >= cell && x + 2 * cell <= p.blocks.width && y + 2 * cell <= p.blocks.height)
        totals[kSpatialSum] += u32(abs(cell == 1 ? sample_response(index) : cell_response(index)));
      i32 own = cell_sum(p.reference_y, index);
      i32 change = own - p.blocks.order * cell_sum(p.previous, index);
      totals[kTemporalSums] += u32(own);
      totals[kTemporalSums + 1] += u32(abs(change));
      if (p.blocks.order == 2)
        totals[kTemporalSums + 2] += u32(abs(change + cell_sum(p.before_previous, index)));
    }
  }
  UNROLL for (i32 i = 0; i < kErrorSums; ++i) group_sum_into(p.sums, first_sum + i, u64(totals[i]));
}

FN u64 squared_error(Address reference, Address distorted, bool chroma) {
  i32 block_width = p.blocks.block >> (chroma ? p.blocks.shift_x : 0);
  i32 block_height = p.blocks.block >> (chroma ? p.blocks.shift_y : 0);
  i32 right = min((group_x() + 1) * block_width, chroma ? p.blocks.chroma_width : p.blocks.width);
  i32 bottom = min((group_y() + 1) * block_height, chroma ? p.blocks.chroma_height : p.blocks.height);
  u64 sum = u64(0);
  for (i32 y = group_y() * block_height + local_id() / kColumns; y < bottom; y += kThreads / kColumns) {
    i32 row = y * (chroma ? p.chroma_stride : p.luma_stride);
    for (i32 x = group_x() * block_width + local_id() % kColumns; x < right; x += kColumns) {
      u32 gap = u32(abs(code_at(reference, row + x) - code_at(distorted, row + x)));
      sum += u64(gap * gap);
    }
  }
  return sum;
}

// The three parts are groups of their own, which wait for memory side by side.
FN void run() {
  i32 first_sum = (group_y() * p.block_columns + group_x()) * kBlockSums;
  if (group_z() == 0) {
    add_activities(first_sum);
  } else if (group_z() == 1) {
    group_sum_into(p.sums, first_sum + kErrorSums, squared_error(p.reference_y, p.distorted_y, false));
  } else {
    group_sum_into(p.sums, first_sum + kErrorSums + 1, squared_error(p.reference_cb, p.distorted_cb, true));
    group_sum_into(p.sums, first_sum + kErrorSums + 2, squared_error(p.reference_cr, p.distorted_cr, true));
  }
}

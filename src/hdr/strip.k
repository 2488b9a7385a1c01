// The whole conversion of a 4:2:0 picture of 16-bit words that keeps its size, with no plane in between.
// A work item walks down one column of chroma, in the steps of same_size.k.
#include "hdr/kernel_parameters.h"
#include "metrics/lanes/one_lane.k"

// Ct and Cp of each work item's right luma column. Steps take turns at two copies, so one barrier is enough.
struct Shared {
  f32 ct[2][kStripThreads];
  f32 cp[2][kStripThreads];
};

KERNEL(StripParameters, Shared, kStripThreads)

#include "hdr/on_device.k"
#include "hdr/same_size.k"

struct Chromas {
  Columns blue;
  Columns red;
};

FN Columns chroma_at(bool fuses, Address plane, i32 row, i32 column) {
  i32 start = clamp(row, 0, p.rows - 1) * p.chroma_stride;
  return widened(recode(fuses, f32(load_u16(plane, start + column)), p.chroma_in),
                 recode(fuses, f32(load_u16(plane, start + min(column + 1, p.columns - 1))), p.chroma_in));
}

FN Chromas chromas_at(bool fuses, i32 row, i32 column) {
  Chromas both;
  both.blue = chroma_at(fuses, p.from.blue, row, column);
  both.red = chroma_at(fuses, p.from.red, row, column);
  return both;
}

// Stores the two samples of I if they are the work item's own, and returns their Ct and Cp.
FN Chromas convert_pair(bool fuses, i32 row, i32 column, Columns blue, Columns red, bool stores) {
  i32 index = clamp(row, 0, 2 * p.rows - 1) * p.luma_stride + column;
  u32 luma = load_u32(p.from.luma, index);
  Triple left =
      to_ictcp(triple(recode(fuses, f32(luma & 0xffffu), p.luma_in), blue.left, red.left), p.map, p.tables);
  Triple right =
      to_ictcp(triple(recode(fuses, f32(luma >> 16), p.luma_in), blue.right, red.right), p.map, p.tables);
  u32 words = nearest_word(intensity_code(fuses, left.x)) | nearest_word(intensity_code(fuses, right.x))
                                                                << 16;
  if (stores) store_u32(p.to.luma, index, words);
  Chromas result;
  result.blue = columns_of(left.y, right.y);
  result.red = columns_of(left.z, right.z);
  return result;
}

FN u32 narrowed(bool fuses, f32 neighbour, Columns own, bool at_edge) {
  return nearest_word(chroma_code(fuses, at_edge ? 0.0f : neighbour, own, at_edge ? 0.75f : 0.5f));
}

FN void convert_strip(bool fuses) {
  i32 wanted = group_x() * kStripColumns + local_id() - 1;
  bool owns = local_id() > 0 && wanted < p.columns;
  i32 column = clamp(wanted, 0, p.columns - 1);
  i32 first = group_y() * kStripRows;
  i32 end = min(first + kStripRows, p.rows);

  Chromas above = chromas_at(fuses, first - 1, column);
  RowSums ct_sums;  // the row that the first step ends is not stored
  ct_sums.even = columns_of(0.0f, 0.0f);
  ct_sums.odd = ct_sums.even;
  RowSums cp_sums = ct_sums;
  ROLLED for (i32 j = first; j <= end; ++j) {
    bool at_edge = j == 0 || j == p.rows;
    Chromas below = chromas_at(fuses, j, column);
    Chromas upper =
        convert_pair(fuses, 2 * j - 1, column, upper_chroma(fuses, above.blue, below.blue, at_edge),
                     upper_chroma(fuses, above.red, below.red, at_edge), owns && j > first);
    Chromas lower = convert_pair(fuses, 2 * j, column, lower_chroma(above.blue, below.blue, at_edge),
                                 lower_chroma(above.red, below.red, at_edge), owns && j < end);
    above = below;

    Columns ct = end_row(fuses, ct_sums, upper.blue, lower.blue, at_edge);
    Columns cp = end_row(fuses, cp_sums, upper.red, lower.red, at_edge);
    sh.ct[j & 1][local_id()] = ct.right;
    sh.cp[j & 1][local_id()] = cp.right;
    group_barrier();
    if (owns && j > first) {
      i32 index = (j - 1) * p.chroma_stride + column;
      store_u16(p.to.blue, index, narrowed(fuses, sh.ct[j & 1][local_id() - 1], ct, column == 0));
      store_u16(p.to.red, index, narrowed(fuses, sh.cp[j & 1][local_id() - 1], cp, column == 0));
    }
  }
}

// Two copies, so that the choice is not made again for each multiply-add.
FN void run() {
  if (device_fuses(p.probe)) {
    convert_strip(true);
  } else {
    convert_strip(false);
  }
}

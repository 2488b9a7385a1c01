// Both passes of the scaler. The rows of a work item share the source rows that it filters, so there is no
// picture in between.
#include "scaling/kernel_parameters.h"

KERNEL(ScalingParameters, NoShared, kScaleThreads)

FN i32 tap_pair(DeviceTaps taps, i32 index, i32 pair) {
  return load_i32(p.words, taps.offset + (1 + pair) * taps.stride + index);
}

FN i32 low_tap(i32 pair) { return i32(u32(pair) << 16) >> 16; }

FN i32 source_at(i32 row, i32 x) {
  u32 value = load_sample(p.from_bits > 8, p.from, row * p.from_stride + min(x, p.from_width - 1));
  return min(i32(value), (1 << p.from_bits) - 1);
}

FN i32 filter_row(i32 row, i32 x, i32 left) {
  i32 sum = 0;
  for (i32 k = 0; k < p.across.pairs; ++k) {
    i32 pair = tap_pair(p.across, x, k);
    sum += low_tap(pair) * source_at(row, left + 2 * k) + (pair >> 16) * source_at(row, left + 2 * k + 1);
  }
  return (p.gain * min(sum >> (p.from_bits - 1), 32767) + p.offset) >> 14;
}

FN void run() {
  i32 x = group_x() * kScaleThreads + local_id();
  if (x >= p.to_width) return;
  i32 left = load_i32(p.words, p.across.offset + x);
  i32 top = group_y() * kScaleRows;  // the table has whole groups of rows
  i32 shift = 27 - p.to_bits;
  i32 firsts[kScaleRows];
  i32 sums[kScaleRows];
  UNROLL for (i32 i = 0; i < kScaleRows; ++i) {
    firsts[i] = load_i32(p.words, p.down.offset + top + i);
    sums[i] = 1 << (shift - 1);
  }
  i32 end = min(firsts[kScaleRows - 1] + 2 * p.down.pairs, p.from_height);
  for (i32 row = firsts[0]; row < end; ++row) {
    i32 value = filter_row(row, x, left);
    UNROLL for (i32 i = 0; i < kScaleRows; ++i) {
      i32 k = row - firsts[i];
      if (k >= 0 && k < 2 * p.down.pairs) {
        i32 pair = tap_pair(p.down, top + i, k >> 1);
        sums[i] += ((k & 1) == 0 ? low_tap(pair) : pair >> 16) * value;
      }
    }
  }
  UNROLL for (i32 i = 0; i < kScaleRows; ++i) {
    u32 value = u32(clamp(sums[i] >> shift, 0, (1 << p.to_bits) - 1));
    if (top + i < p.to_height) {
      if (p.to_bits > 8) {
        store_u16(p.to, (top + i) * p.to_stride + x, value);
      } else {
        store_u8(p.to, (top + i) * p.to_stride + x, value);
      }
    }
  }
}

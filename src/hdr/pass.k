// Resamples a plane in one direction, and recodes it before or after: a sample for each work item. Integer
// samples and weights are held as binary32, where they are exact.
#include "hdr/kernel_parameters.h"
#include "metrics/lanes/one_lane.k"

KERNEL(PassParameters, NoShared, 256)

#include "hdr/on_device.k"

FN f32 recoded(bool fuses, f32 value, i32 bytes) {
  f32 result = multiply_add(fuses, p.recoding.scale, value, p.recoding.offset);
  return bytes == kRealBytes ? result : f32(nearest_word(result));
}

FN f32 source_at(bool fuses, i32 index) {
  f32 value = p.from_bytes == kRealBytes ? load_f32(p.from, index)
                                         : f32(load_sample(p.from_bytes == 2, p.from, index));
  return p.recodes == kRecodesBefore ? recoded(fuses, value, p.working_bytes) : value;
}

// The order of the sums is that of Taps in taps.h.
FN f32 filtered(bool fuses, i32 x, i32 y) {
  bool vertical = p.vertical != 0;
  i32 position = vertical ? y : x;
  i32 positions = vertical ? p.height : p.width;
  i32 spacing = vertical ? p.from_stride : 1;
  i32 start = load_i32(p.starts, position) * spacing + (vertical ? x : y * p.from_stride);

  i32 whole = 8192;
  EXACT f32 even = 0.0f;
  EXACT f32 odd = 0.0f;
  f32 late_weight = 0.0f;
  f32 late_value = 0.0f;
  ROLLED for (i32 tap = 0; tap < p.taps; ++tap) {
    f32 weight = load_f32(p.weights, tap * positions + position);
    f32 value = source_at(fuses, start + tap * spacing);
    if (vertical && tap % 8 == 0) {
      even = even + odd;
      odd = 0.0f;
    }
    if (p.working_bytes != kRealBytes) {
      whole += i32(weight) * i32(value);
    } else if (tap == p.late_tap) {
      late_weight = weight;
      late_value = value;
    } else {
      f32 sum = multiply_add(fuses, weight, value, tap % 2 == 0 ? even : odd);
      even = tap % 2 == 0 ? sum : even;
      odd = tap % 2 == 0 ? odd : sum;
    }
  }
  if (p.working_bytes != kRealBytes) return f32(clamp(whole >> 14, 0, p.peak));
  EXACT f32 total = even + odd;
  return multiply_add(fuses, late_weight, late_value, total);
}

FN void run() {
  i32 x = group_x() * kTileColumns + local_id() % kTileColumns;
  i32 y = group_y() * kTileRows + local_id() / kTileColumns;
  if (x >= p.width || y >= p.height) return;
  bool fuses = device_fuses(p.probe);
  f32 value = p.taps == 0 ? source_at(fuses, y * p.from_stride + x) : filtered(fuses, x, y);
  if (p.recodes == kRecodesAfter) value = recoded(fuses, value, p.to_bytes);
  if (p.to_bytes == kRealBytes) {
    store_f32(p.to, y * p.to_stride + x, value);
  } else {
    store_u16(p.to, y * p.to_stride + x, u32(value));
  }
}

// One position of all four bands of both pictures. VARIANT 0: scale 0 with 8-bit samples; 1 to 4: scales 0
// to 3.
#include "metrics/adm/constants.h"
#include "metrics/adm/kernel_parameters.h"
#include "metrics/adm/pair.k"

KERNEL(WaveletParameters, NoShared, kWaveletTileWidth* kWaveletTileHeight)

CONST i32 kScale = VARIANT == 0 ? 0 : VARIANT - 1;

struct Inputs {
  Pair at[4];
};

FN i32 centred_sample(Address plane, i32 index) {
  if (VARIANT == 0) return i32(load_u8(plane, index)) * 256 - 32768;
  return i32(load_u16(plane, index) << (16 - p.bits) & 65535u) - 32768;
}

FN Pair load_input(i32 index) {
  if (kScale > 0) return load_pair(kScale == 1, p.source, index);
  Pair pair = {centred_sample(p.source, index), centred_sample(p.distorted_source, index)};
  return pair;
}

// Sums of 16-bit inputs fit 32 bits.
FN i32 filter_one(bool high_pass, bool wide, i32 shift, i32 a, i32 b, i32 c, i32 d) {
  i32 rounding = (1 << shift) >> 1;
  if (!wide) {
    return (rounding + wavelet_tap(high_pass, 0) * a + wavelet_tap(high_pass, 1) * b +
            wavelet_tap(high_pass, 2) * c + wavelet_tap(high_pass, 3) * d) >>
           shift;
  }
  return i32((i64(rounding) + mul_wide_signed(wavelet_tap(high_pass, 0), a) +
              mul_wide_signed(wavelet_tap(high_pass, 1), b) + mul_wide_signed(wavelet_tap(high_pass, 2), c) +
              mul_wide_signed(wavelet_tap(high_pass, 3), d)) >>
             shift);
}

FN Pair filter_both(bool high_pass, bool wide, i32 shift, Inputs v) {
  Pair pair = {filter_one(high_pass, wide, shift, v.at[0].reference, v.at[1].reference, v.at[2].reference,
                          v.at[3].reference),
               filter_one(high_pass, wide, shift, v.at[0].distorted, v.at[1].distorted, v.at[2].distorted,
                          v.at[3].distorted)};
  return pair;
}

FN void store_band(Address band, i32 index, bool high_pass, Inputs columns) {
  store_pair(kScale == 0, band, index, filter_both(high_pass, kScale > 0, row_shift(kScale), columns));
}

FN void run() {
  i32 x = p.needed.left + group_x() * kWaveletTileWidth + local_id() % kWaveletTileWidth;
  i32 y = p.needed.top + group_y() * kWaveletTileHeight + local_id() / kWaveletTileWidth;
  if (x >= p.needed.right || y >= p.needed.bottom) return;

  Inputs low;
  Inputs high;
  UNROLL for (i32 i = 0; i < 4; ++i) {
    Inputs column;
    UNROLL for (i32 k = 0; k < 4; ++k) {
      column.at[k] = load_input(mirror(2 * y - 1 + k, p.input_height) * p.input_stride +
                                mirror(2 * x - 1 + i, p.input_width));
    }
    low.at[i] = filter_both(false, kScale > 1, column_shift(kScale), column);
    high.at[i] = filter_both(true, kScale > 1, column_shift(kScale), column);
  }
  i32 at = y * p.width + x;
  i32 band_size = p.width * p.height;
  if (kScale + 1 < kScales) store_band(p.low, at, false, low);
  store_band(p.detail, at, false, high);
  store_band(p.detail, at + band_size, true, low);
  store_band(p.detail, at + kDiagonal * band_size, true, high);
}

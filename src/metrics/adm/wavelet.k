// One position of all four bands of both pictures. VARIANT 0: scale 0 with 8-bit samples; 1 to 4: scales 0
// to 3.
#include "metrics/adm/constants.h"
#include "metrics/adm/kernel_parameters.h"
#include "metrics/adm/pair.k"

KERNEL(WaveletParameters, NoShared, kWaveletTileWidth* kWaveletTileHeight)

CONST i32 kScale = VARIANT == 0 ? 0 : VARIANT - 1;

CONST i32 kSourceBytes = VARIANT == 0 ? 1 : VARIANT == 1 ? 2 : VARIANT == 2 ? 4 : 8;  // at each position

struct Four {
  i32 at[4];
};

// Samples are not yet centred, and those of 8 bits not yet scaled.
FN i32 load_input(Address source, i32 index) {
  if (VARIANT == 0) return i32(load_u8(source, index));
  if (VARIANT == 1) return i32(load_u16(source, index) << (16 - p.bits) & 65535u);
  return kScale == 1 ? load_i16(source, 2 * index) : load_i32(source, 2 * index);
}

// The result fits 32 bits before its shift, though the terms may wrap.
FN i32 filter_narrow(bool high_pass, i32 centre, i32 shift, IN(Four) inputs) {
  u32 sum = (1u << shift) >> 1;
  UNROLL for (i32 k = 0; k < 4; ++k) {
    sum += u32(wavelet_tap(high_pass, k)) * u32(inputs.at[k]) - u32(wavelet_tap(high_pass, k) * centre);
  }
  return i32(sum) >> shift;
}

FN i32 filter_wide(bool high_pass, i32 shift, IN(Four) inputs) {
  i64 sum = i64((1 << shift) >> 1);
  UNROLL for (i32 k = 0; k < 4; ++k) sum += mul_wide_signed(wavelet_tap(high_pass, k), inputs.at[k]);
  return i32(sum >> shift);
}

FN i32 filter_column(bool high_pass, IN(Four) inputs) {
  if (VARIANT == 0) return filter_narrow(high_pass, 128, column_shift(0) - 8, inputs);
  if (kScale > 1) return filter_wide(high_pass, column_shift(kScale), inputs);
  return filter_narrow(high_pass, kScale == 0 ? 32768 : 0, column_shift(kScale), inputs);
}

FN i32 filter_row(bool high_pass, IN(Four) inputs) {
  return kScale == 0 ? filter_narrow(high_pass, 0, row_shift(0), inputs)
                     : filter_wide(high_pass, row_shift(kScale), inputs);
}

// The three detail bands of one picture, and then the low band.
FN void transform(Address source, i32 x, i32 y, OUT(Four) bands) {
  Four columns[4];
  if (min(x, y) > 0 && 2 * x + 2 < p.input_width && 2 * y + 2 < p.input_height) {
    Address first = source + mul_wide(u32((2 * y - 1) * p.input_stride + 2 * x - 1), u32(kSourceBytes));
    UNROLL for (i32 i = 0; i < 16; ++i) columns[i % 4].at[i / 4] =
        load_input(first + mul_wide(u32(p.input_stride), u32(i / 4 * kSourceBytes)), i % 4);
  } else {
    UNROLL for (i32 i = 0; i < 16; ++i) columns[i % 4].at[i / 4] =
        load_input(source, mirror(2 * y - 1 + i / 4, p.input_height) * p.input_stride +
                               mirror(2 * x - 1 + i % 4, p.input_width));
  }
  Four low;
  Four high;
  UNROLL for (i32 i = 0; i < 4; ++i) {
    low.at[i] = filter_column(false, columns[i]);
    high.at[i] = filter_column(true, columns[i]);
  }
  bands.at[0] = filter_row(false, high);
  bands.at[1] = filter_row(true, low);
  bands.at[kDiagonal] = filter_row(true, high);
  bands.at[kBands] = filter_row(false, low);
}

FN void run() {
  i32 x = p.needed.left + group_x() * kWaveletTileWidth + local_id() % kWaveletTileWidth;
  i32 y = p.needed.top + group_y() * kWaveletTileHeight + local_id() / kWaveletTileWidth;
  if (x >= p.needed.right || y >= p.needed.bottom) return;

  Four distorted;
  transform(p.distorted_source, x, y, distorted);
  Four reference = distorted;
  if (p.with_reference != 0) transform(p.reference_source, x, y, reference);
  UNROLL for (i32 band = 0; band < (kScale + 1 < kScales ? kBands + 1 : kBands); ++band) {
    Pair pair = {reference.at[band], distorted.at[band]};
    store_pair(kScale == 0, p.bands, (band * p.height + y) * p.width + x, pair);
  }
}

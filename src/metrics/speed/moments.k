// Adds the patches of one tile to the exact moments of a plane, with a work item for each pair of components.
#include "metrics/speed/kernel_parameters.h"

CONST i32 kSpan = kTileWidth + kSide - 1;
CONST i32 kRows = kTileHeight + kSide - 1;
CONST i32 kStride = kSpan + 1;  // 5 modulo 32, so that the components of a patch lie in different banks

struct Shared {
  i32 high[kRows * kStride];  // 24 bits and a sign
  i32 low[kRows * kStride];   // 25 bits and the same sign
};
KERNEL(MomentParameters, Shared, 192)

#include "metrics/speed/band_pass.k"

FN void load_tile(i32 left, i32 top) {
  for (i32 i = local_id(); i < kRows * kStride; i += kThreads) {
    f32 value = band_at(group_z(), min(left + i % kStride, p.band.width - 1),
                        min(top + i / kStride, p.band.height - 1));
    EXACT f32 scaled = clamp(value, -kBandLimit, kBandLimit) * f32(1 << (kFractionBits - kLowLimbBits));
    EXACT f32 rest = (scaled - f32(i32(scaled))) * f32(1 << kLowLimbBits);
    sh.high[i] = i32(scaled);
    sh.low[i] = i32(rest);
  }
}

FN i64 low_bits(i64 value, i32 count) { return value & ((i64(1) << count) - i64(1)); }

// Regroups the limbs' products, of up to 58 bits, into digits that leave room for the 2^16 tiles of any
// plane.
FN void add_digits(i32 word, i64 high, i64 middle, i64 low) {
  i32 high_cut = 2 * (kDigitBits - kLowLimbBits);
  i32 middle_cut = kDigitBits - kLowLimbBits;
  atomic_add_u64(p.exchange, word, u64(high >> high_cut));
  atomic_add_u64(p.exchange, word + 1,
                 u64((low_bits(high, high_cut) << (kDigitBits - high_cut)) + (middle >> middle_cut) +
                     (low >> kDigitBits)));
  atomic_add_u64(p.exchange, word + 2,
                 u64((low_bits(middle, middle_cut) << kLowLimbBits) + low_bits(low, kDigitBits)));
}

FN void run() {
  i32 left = group_x() / kEntryGroups * kTileWidth;
  i32 top = group_y() * kTileHeight;
  load_tile(left, top);
  group_barrier();

  i32 entry = group_x() % kEntryGroups * kThreads + local_id();
  if (entry >= kEntries) return;
  i32 first = entry;
  i32 second = 0;
  while (first > second) {
    ++second;
    first -= second;
  }

  i32 columns = min(kTileWidth, p.band.width - kSide + 1 - left);
  i32 rows = min(kTileHeight, p.band.height - kSide + 1 - top);
  i64 high = i64(0);
  i64 middle = i64(0);
  i64 low = i64(0);
  i64 total_high = i64(0);
  i64 total_low = i64(0);
  for (i32 y = 0; y < rows; ++y) {
    i32 a = (y + first / kSide) * kStride + first % kSide;
    i32 b = (y + second / kSide) * kStride + second % kSide;
    i32 row_high = 0;
    i32 row_low = 0;
    for (i32 x = 0; x < columns; ++x) {
      high += mul_wide_signed(sh.high[a + x], sh.high[b + x]);
      middle +=
          mul_wide_signed(sh.high[a + x], sh.low[b + x]) + mul_wide_signed(sh.low[a + x], sh.high[b + x]);
      low += mul_wide_signed(sh.low[a + x], sh.low[b + x]);
      row_high += sh.high[a + x];
      row_low += sh.low[a + x];
    }
    total_high += i64(row_high);
    total_low += i64(row_low);
  }

  i32 plane_word = group_z() * kPlaneWords;
  add_digits(plane_word + 3 * entry, high, middle, low);
  if (first == second) {
    atomic_add_u64(p.exchange, plane_word + kTotalsWord + 2 * first, u64(total_high));
    atomic_add_u64(p.exchange, plane_word + kTotalsWord + 2 * first + 1, u64(total_low));
  }
}

// Splits, weighs and masks one tile of one scale, and adds its cubes to the sums of their rows.
// VARIANT: bit 0 is set above scale 0, and bit 1 for a gain limit that is not a whole number.
#include "metrics/adm/constants.h"
#include "metrics/adm/kernel_parameters.h"

// These use the constants.
#include "metrics/adm/alignment.k"
#include "metrics/adm/pair.k"

CONST bool kFinest = (VARIANT & 1) == 0;
CONST bool kWholeGain = (VARIANT & 2) == 0;

// With its border the tile is 64x16. A work item has four positions of one row, 16 apart.
CONST i32 kRows = kMaskTileHeight + 2;
CONST i32 kRowItems = 16;
CONST i32 kPositions = 4;
CONST i32 kSums = 3 * kBands;  // reference, restored, additive

// The padding keeps neighbouring work items in different banks.
struct Shared {
  u32 neighbour_shares[2][kRows][80];  // of the restored and the additive part
  u64 cubes[kSums][kMaskTileHeight][kRowItems + 1];
};
KERNEL(MaskParameters, Shared, kRows* kRowItems)

// floor(2^30 / m) for m from 1 to 32768: an estimate that falls short, and the quotient of its remainder.
FN u32 fixed_reciprocal(u32 m) {
  f32 inverse = rough_reciprocal(f32(i32(m)));
  u32 estimate = u32(inverse * 1073740800.0f);
  return estimate + u32((f32(i32(1073741824u - estimate * m)) + 0.5f) * inverse);
}

// |round_shift(factor value, shift)|, modulo 2^32. Ties of a negative value round towards zero.
FN u32 rounded_magnitude(u32 factor, i32 value, i32 shift) {
  return u32((mul_wide(factor, u32(abs(value))) + u64(u32((1 << (shift - 1)) + (value >> 31)))) >> shift);
}

FN u32 amplify(u32 restored, u32 limit) {
  if (kWholeGain)
    return kFinest ? min(restored * p.whole_gain, limit)
                   : u32(min(mul_wide(restored, p.whole_gain), u64(limit)));
  if (restored == 0u) return 0u;
  SoftDouble gain = {p.gain_mantissa, p.gain_exponent};
  return u32(min(to_fixed(real_product(to_soft_double(u64(restored), 0), gain), 0), u64(limit)));
}

// Twice the reference already gives a ratio above 1, so capping the distorted value keeps products in range.
FN i32 restored_part(Pair pair, bool aligned) {
  bool negative = pair.reference < 0;
  u32 magnitude = max(u32(abs(pair.reference)), 1u);
  u32 along = u32(max(negative ? -pair.distorted : pair.distorted, 0));
  u32 capped = min(along, 2u * magnitude);
  u32 restored;
  if (kFinest) {
    u32 ratio = min((fixed_reciprocal(magnitude) * capped + 16384u) >> 15, 32768u);
    restored = u32(abs((i32(ratio) * pair.reference + 16384) >> 15));
  } else {
    i32 excess = bit_length(magnitude >> 15);
    u32 reciprocal = fixed_reciprocal(((2u * magnitude >> excess) + 1u) >> 1);
    u32 ratio = min(u32(round_shift64(mul_wide(reciprocal, capped << (16 - excess)), 31)), 32768u);
    restored = rounded_magnitude(ratio, pair.reference, 15);
  }
  if (aligned) restored = amplify(restored, along);
  return negative ? -i32(restored) : i32(restored);
}

// The restored or the additive part at one position.
struct Weighted {
  u32 magnitude[kBands];
  u32 neighbour_share;  // of all three bands
  u32 centre_share;
};

FN void weigh(i32 value, i32 band, INOUT(Weighted) part) {
  u32 weight = band == kDiagonal ? p.diagonal_weight : p.straight_weight;
  if (kFinest) {
    i32 weighted = value * i32(weight);
    u32 rounded = u32(abs(band == kDiagonal ? (weighted + 65535) >> 17 : (weighted + 16384) >> 15));
    part.magnitude[band] = u32(abs(weighted));
    part.neighbour_share += (rounded * kFinestNeighbourShare + 2048u) >> 12;
    part.centre_share += (rounded * kFinestCentreShare + 2048u) >> 12;
  } else {
    part.magnitude[band] = rounded_magnitude(weight, value, 28);
    part.neighbour_share += u32(round_shift64(mul_wide(part.magnitude[band], kNeighbourShare), 32)) - 1u;
    part.centre_share += u32(round_shift64(mul_wide(part.magnitude[band], kCentreShare), 32)) - 1u;
  }
}

FN u64 reference_cube(i32 value) {
  u32 magnitude = u32(abs(value));
  if (kFinest) return mul_wide(magnitude * magnitude, magnitude);
  u32 square = u32(mul_wide(magnitude, magnitude) >> p.reference_square_shift) + 1u;
  return round_shift64(mul_wide(square, magnitude), p.reference_term_shift);
}

// The cap keeps the diagonal's threshold in range, and still above every signal.
FN u64 masked_cube(u32 magnitude, u32 threshold, i32 band) {
  u32 level = kFinest ? (band == kDiagonal ? min(threshold, 524287u) : threshold) << threshold_shift(band)
                      : threshold;
  u32 visible = u32(max(i32(magnitude - level), 0));
  u32 square = u32(round_shift64(mul_wide(visible, visible), square_shift(kFinest, band)));
  return round_shift64(mul_wide(square, visible),
                       band == kDiagonal ? p.diagonal_term_shift : p.straight_term_shift);
}

FN u32 box_sum(i32 part, i32 row, i32 column) {
  u32 sum = 0u;
  UNROLL for (i32 i = 0; i < 9; ++i) sum += sh.neighbour_shares[part][row + i / 3 - 1][column + i % 3 - 1];
  return sum;
}

FN void add_row_sums() {
  i32 sum = local_id() / kMaskTileHeight;
  i32 row = local_id() % kMaskTileHeight;
  if (sum >= kSums) return;
  u64 total = u64(0);
  UNROLL for (i32 i = 0; i < kRowItems; ++i) total += sh.cubes[sum][row][i];
  // Rows beyond the region have no cubes, nor has the reference where another launch adds them.
  if (total == u64(0)) return;
  Address rows = sum < kBands ? p.reference_rows : p.masked_rows;
  i32 series = sum < kBands ? sum : sum - kBands;
  atomic_add_u64(rows, series * (p.summed.bottom - p.summed.top) + group_y() * kMaskTileHeight + row, total);
}

FN void run() {
  i32 row = local_id() / kRowItems;
  i32 lane = local_id() % kRowItems;
  i32 y = p.summed.top + group_y() * kMaskTileHeight + row - 1;
  i32 left = p.summed.left + group_x() * kMaskTileWidth - 1;
  bool inner_row = row >= 1 && row <= kMaskTileHeight;
  i32 row_start = mirror(min(y, p.summed.bottom), p.height) * p.width;

  u64 cubes[kSums];
  UNROLL for (i32 i = 0; i < kSums; ++i) cubes[i] = u64(0);
  Weighted parts[kPositions][2];
  bool counts[kPositions];
  UNROLL for (i32 i = 0; i < kPositions; ++i) {
    i32 column = lane + i * kRowItems;
    counts[i] = inner_row && y < p.summed.bottom && column >= 1 && column <= kMaskTileWidth &&
                left + column < p.summed.right;
    i32 at = row_start + mirror(min(left + column, p.summed.right), p.width);
    Pair pairs[kBands];
    UNROLL for (i32 band = 0; band < kBands; ++band) pairs[band] =
        load_pair(kFinest, p.detail, at + band * p.width * p.height);
    if (p.reference_detail != p.detail) {
      UNROLL for (i32 band = 0; band < kBands; ++band) pairs[band].reference =
          load_pair(kFinest, p.reference_detail, at + band * p.width * p.height).reference;
    }
    if (p.reference_rows != Address(0) && counts[i]) {
      UNROLL for (i32 band = 0; band < kBands; ++band) cubes[band] += reference_cube(pairs[band].reference);
    }
    // At scale 0 a restored coefficient never exceeds the distorted one, so a limit of 1 changes nothing.
    bool aligned = false;
    if (!kFinest || !kWholeGain || p.whole_gain != 1u) {
      aligned =
          gradients_align(pairs[0].reference, pairs[1].reference, pairs[0].distorted, pairs[1].distorted);
    }
    UNROLL for (i32 part = 0; part < 2; ++part) parts[i][part].neighbour_share = parts[i][part].centre_share =
        0u;
    UNROLL for (i32 band = 0; band < kBands; ++band) {
      i32 restored = restored_part(pairs[band], aligned);
      weigh(restored, band, parts[i][0]);
      weigh(pairs[band].distorted - restored, band, parts[i][1]);
    }
    UNROLL for (i32 part = 0; part < 2; ++part) sh.neighbour_shares[part][row][column] =
        parts[i][part].neighbour_share;
  }
  group_barrier();

  UNROLL for (i32 i = 0; i < kPositions; ++i) {
    if (counts[i]) {
      UNROLL for (i32 part = 0; part < 2; ++part) {
        Weighted masker = parts[i][1 - part];
        u32 threshold =
            box_sum(1 - part, row, lane + i * kRowItems) - masker.neighbour_share + masker.centre_share;
        UNROLL for (i32 band = 0; band < kBands; ++band) {
          cubes[(1 + part) * kBands + band] += masked_cube(parts[i][part].magnitude[band], threshold, band);
        }
      }
    }
  }
  if (inner_row) {
    UNROLL for (i32 i = 0; i < kSums; ++i) sh.cubes[i][row - 1][lane] = cubes[i];
  }
  group_barrier();
  add_row_sums();
}

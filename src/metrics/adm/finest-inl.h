// Part of adm_simd.cpp: decoupling and weighting at scale 0, whose coefficients fit 16 bits.

// With its sign, the first or the second half of a block.
HWY_INLINE VI32 block_half(VI16 block, int half) {
  const VI32 pairs = hn::BitCast(kI32, block);
  return hn::ShiftRight<16>(half == 0 ? hn::ShiftLeft<16>(pairs) : pairs);
}

// Up to this magnitude of the reference, the roundings of restore() add up to less than a half, so that its
// result is the median of the two coefficients and 0.
constexpr int kLargestPlain = 16384;

HWY_INLINE VI16 median_with_zero(VI16 a, VI16 b) {
  return hn::Min(hn::Max(a, hn::Min(b, hn::Zero(kI16))), hn::Max(b, hn::Zero(kI16)));
}

using Blocks = std::array<VI16, kBands>;

// -1 where is_aligned(), and 0 elsewhere. The dot products are exact here, so binary32 settles nearly all.
HWY_INLINE VI16 align_block(const Blocks& reference, const Blocks& distorted) {
  VF32 leads[2];
  for (int half = 0; half < 2; ++half) {
    const auto gradient = [half](const Blocks& bands) HWY_ATTR {
      const VU16 first = hn::BitCast(kU16, bands[0]);
      const VU16 second = hn::BitCast(kU16, bands[1]);
      return half == 0 ? low_halves(first, second) : high_halves(first, second);
    };
    const auto dot = [](VU16 a, VU16 b) HWY_ATTR { return hn::ConvertTo(kF32, multiply_add_pairs(a, b)); };
    const VU16 a = gradient(reference);
    const VU16 b = gradient(distorted);
    const VF32 between = dot(a, b);
    const VF32 bound = dot(a, a) * hn::Set(kF32, kCosineSquared * 0x1p-24F) * dot(b, b);
    leads[half] = hn::MulSub(between, hn::Abs(between), bound);
    if (HWY_UNLIKELY(!hn::AllFalse(kF32, hn::Abs(leads[half]) < bound * hn::Set(kF32, 0x1p-21F)))) {
      leads[half] = hn::ConvertTo(
          kF32, hn::Not(align_exactly(block_half(reference[0], half), block_half(reference[1], half),
                                      block_half(distorted[0], half), block_half(distorted[1], half))));
    }
  }
  const VU16 signs = high_halves(hn::BitCast(kU32, leads[0]), hn::BitCast(kU32, leads[1]));
  return hn::Not(hn::ShiftRight<15>(hn::BitCast(kI16, signs)));
}

// For any coefficients and any limit.
static HWY_NOINLINE VI16 restore_block(VI16 reference, VI16 distorted, VI16 aligned, double gain_limit) {
  const auto part = [&](int half) HWY_ATTR {
    const VI32 limit = block_half(distorted, half);
    const VI32 original = block_half(reference, half);
    const VI32 plain = restore(original, divisor_of(original), limit);
    return enhance(plain, multiply_truncate(plain, gain_limit), limit, block_half(aligned, half));
  };
  return hn::BitCast(kI16, low_halves(part(0), part(1)));
}

HWY_INLINE void store_block_sums(VU32 first, VU32 second, i32* to) {
  hn::Store(hn::BitCast(kI32, first), kI32, to);
  hn::Store(hn::BitCast(kI32, second), kI32, to + kLanes32);
}

// Of one part. Weighted magnitudes are below 45,861.
HWY_INLINE void weigh_block(const Blocks& part, const std::array<u32, kBands>& weights, int x,
                            const WeightedRow& out) {
  const VU16 zero = hn::Zero(kU16);
  // A share is once or twice the magnitude, and a rest. Only the magnitudes add up to more than 16 bits.
  VU32 both_halves = hn::Zero(kU32);
  VU32 second_half = both_halves;
  VU16 neighbour_rest = zero;
  VU16 centre_rest = zero;
  HWY_UNROLL(3)
  for (int band = 0; band < kBands; ++band) {
    const VU16 weight = hn::Set(kU16, static_cast<u16>(weights[band]));
    const VU16 size = hn::BitCast(kU16, hn::Abs(part[band]));
    const VU16 low = size * weight;
    const VU16 high = hn::MulHigh(size, weight);
    store_block_sums(hn::BitCast(kU32, low_halves(low, high)), hn::BitCast(kU32, high_halves(low, high)),
                     out.magnitude[band] + x);
    // The sign decides ties: 1 if it is negative.
    const VU16 negative = hn::ShiftRight<15>(hn::BitCast(kU16, part[band]));
    const VU16 magnitude =
        band == kDiagonal
            ? hn::ShiftRight<1>(high + hn::Min(low | negative, hn::Set(kU16, 1)))
            : high + high + hn::AverageRound(hn::ShiftRight<14>(hn::SaturatedSub(low, negative)), zero);
    static_assert(kFinestCentreShare == 2 * kFinestNeighbourShare);
    const VU16 rest =
        hn::MulHigh(magnitude, hn::Set(kU16, (kFinestNeighbourShare - 4096) << 6));  // in quarters
    neighbour_rest = neighbour_rest + hn::AverageRound(hn::ShiftRight<1>(rest), zero);
    centre_rest = centre_rest + hn::AverageRound(rest, zero);
    both_halves = both_halves + hn::BitCast(kU32, magnitude);
    second_half = second_half + hn::ShiftRight<16>(hn::BitCast(kU32, magnitude));
  }
  const VU32 first_half = both_halves - hn::ShiftLeft<16>(second_half);
  const auto store = [&](VU16 rest, i32* to) HWY_ATTR {
    const VU32 pairs = hn::BitCast(kU32, rest);
    store_block_sums(first_half + (pairs & hn::Set(kU32, 0xffff)), second_half + hn::ShiftRight<16>(pairs),
                     to + x);
  };
  store(neighbour_rest, out.neighbour_share);
  store(centre_rest - neighbour_rest, out.centre_extra);
}

// At scale 0 a restored coefficient never exceeds the distorted one, so a limit of 1 changes nothing.
template <bool kEnhances>
HWY_NOINLINE void split_finest_row(const FinestRows reference, const FinestRows distorted, double gain_limit,
                                   const std::array<u32, kBands> weights, const Axis axis,
                                   const std::array<WeightedRow, 2> out) {
  const auto gain = static_cast<i16>(gain_limit);
  const VI16 largest_plain = hn::Set(kI16, gain == gain_limit ? kLargestPlain : -1);
  for (int x = axis.detail.begin; x < axis.detail.end; x += kLanes16) {
    const auto load = [x](const FinestRows& rows) HWY_ATTR {
      return Blocks{hn::Load(kI16, rows[0] + x), hn::Load(kI16, rows[1] + x), hn::Load(kI16, rows[2] + x)};
    };
    const Blocks a = load(reference);
    const Blocks b = load(distorted);
    const VI16 aligned = kEnhances ? align_block(a, b) : hn::Zero(kI16);
    Blocks restored;
    if (HWY_LIKELY(hn::AllFalse(
            kI16, hn::Max(hn::Max(hn::Abs(a[0]), hn::Abs(a[1])), hn::Abs(a[2])) > largest_plain))) {
      // A capped value's product is in range, and still beyond every coefficient.
      const VI16 factor = hn::IfVecThenElse(aligned, hn::Set(kI16, gain), hn::Set(kI16, 1));
      const VI16 cap = hn::IfVecThenElse(aligned, hn::Set(kI16, 32767 / gain), hn::Set(kI16, 32767));
      for (int band = 0; band < kBands; ++band)
        restored[band] =
            median_with_zero(kEnhances ? hn::Clamp(a[band], hn::Neg(cap), cap) * factor : a[band], b[band]);
    } else {
      restored = {restore_block(a[0], b[0], aligned, gain_limit),
                  restore_block(a[1], b[1], aligned, gain_limit),
                  restore_block(a[2], b[2], aligned, gain_limit)};
    }
    weigh_block(restored, weights, x, out[0]);
    weigh_block({b[0] - restored[0], b[1] - restored[1], b[2] - restored[2]}, weights, x, out[1]);
  }
  for (const WeightedRow& part : out) mirror_ends(part.neighbour_share, axis.size);
}

// These cubes are not rounded one by one.
static HWY_NOINLINE u64 sum_finest_reference_row(const i16* reference, const ScaleGeometry& geometry) {
  const Interval summed = geometry.x.summed;
  VU64 sum = hn::Zero(kU64);
  for (int x = geometry.x.detail.begin; x < summed.end; x += kLanes16) {
    VU32 sizes = hn::BitCast(kU32, hn::Abs(hn::Load(kI16, reference + x)));
    if (HWY_UNLIKELY(x < summed.begin || x + kLanes16 > summed.end)) {
      const auto inside = [&](int first) HWY_ATTR {
        const VI32 column = hn::Iota(kI32, first);
        return hn::VecFromMask(
            kI32, hn::AndNot(column < hn::Set(kI32, summed.begin), column < hn::Set(kI32, summed.end)));
      };
      sizes = sizes & hn::BitCast(kU32, low_halves(inside(x), inside(x + kLanes32)));
    }
    for (const VU32 size : {sizes & hn::Set(kU32, 0xffff), hn::ShiftRight<16>(sizes)}) {
      const VU32 square = hn::BitCast(kU32, multiply_add_pairs(size, size));
      sum = sum + hn::MulEven(square, size) + hn::MulEven(odd_lanes(square), odd_lanes(size));
    }
  }
  return round_shift(sum_of_lanes(sum), geometry.reference_rounding.row_shift);
}

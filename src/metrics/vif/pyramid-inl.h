// Part of vif_simd.cpp: blurs and halves a plane, working only at the rows and columns that are kept.

// Writes centred 16-bit values. With kFold, samples have at most 14 bits, and symmetric rows are added first.
template <int kScale, bool kFold, class Sample>
HWY_INLINE void blur_columns(const Plane& plane, int y, int bits, u16* blurred) {
  constexpr int kRadius = radius_of(kScale);
  const Sample* rows[2 * kRadius + 1];
  for (int k = 0; k <= 2 * kRadius; ++k) rows[k] = plane.row<Sample>(reflect(y + k - kRadius, plane.height));
  const int to_16_bits = 16 - bits;
  const int width = plane.width;
  const std::ptrdiff_t stride = plane.stride;
  for (int x = 0; x < width; x += kLanes16) {
    for (int k = 3; k <= 4; ++k) prefetch_ahead(rows[2 * kRadius] + x, k * stride);
    PairSum even(hn::Zero(kI32));
    PairSum odd = even;
    const auto add = [&](VU16 samples, int distance) HWY_ATTR {
      even.add(samples, hn::Set(kI32, pack_pair(tap_of(kScale, distance) >> kTapShift<kScale>, 0)));
      odd.add(samples, hn::Set(kI32, pack_pair(0, tap_of(kScale, distance) >> kTapShift<kScale>)));
    };
    const auto load = [&](int k) HWY_ATTR {
      const VU16 samples = load_samples(rows[kRadius + k] + x);
      return kFold ? samples : centred(kScale == 1 ? hn::ShiftLeftSame(samples, to_16_bits) : samples);
    };
    add(load(0), 0);
    HWY_UNROLL(4)
    for (int k = 1; k <= kRadius; ++k) {
      if constexpr (kFold) {
        add(load(-k) + load(k), k);
      } else {
        add(load(-k), k);
        add(load(k), k);
      }
    }
    const auto rounded = [&](const PairSum& sum) HWY_ATTR {
      const VU32 total = whole_sum<kScale>(sum);
      if constexpr (kFold) return hn::ShiftLeftSame(total, to_16_bits) + hn::Set(kU32, 0x80008000);
      return total + hn::Set(kU32, 0x8000);
    };
    hn::StoreU(high_halves(rounded(even), rounded(odd)), kU16, blurred + x);
  }
}

template <int kScale>
HWY_INLINE void blur_and_halve_row(const u16* blurred, int count, u16* halved) {
  constexpr int kRadius = radius_of(kScale);
  constexpr auto kTaps = pair_taps<kScale>();
  for (int x = 0; x < count; x += kLanes32) {
    PairSum sum(hn::Set(kI32, sum_start<kScale>(0x80008000)));
    HWY_UNROLL(5)
    for (int j = 0; j <= kRadius; ++j) {
      sum.add(hn::LoadU(kU16, blurred + 2 * (x + j) - kRadius), hn::Set(kI32, kTaps[j].first));
    }
    const hn::Rebind<u16, decltype(kI32)> narrow;
    hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(kI32, hn::ShiftRight<16>(whole_sum<kScale>(sum)))), narrow,
               halved + x);
  }
}

// `row` has room for a row of `from`, and a vector more on each side.
template <int kScale, bool kFold, class Sample>
HWY_NOINLINE void shrink(const Plane& from, int bits, u16* row, const WritablePlane& to) {
  for (int y = 0; y < to.height; ++y) {
    blur_columns<kScale, kFold, Sample>(from, 2 * y, bits, row);
    reflect_ends(row, from.width, radius_of(kScale));
    blur_and_halve_row<kScale>(row, to.width, to.row<u16>(y));
  }
}

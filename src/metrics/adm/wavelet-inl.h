// Part of adm_simd.cpp: one row of the wavelet transform. Rows are indexed by column, and have margins.

struct BandRows {
  i32* low;  // the next scale's input
  std::array<i32*, kBands> detail;
};

// The inputs that the needed outputs read, where they exist.
HWY_INLINE Interval input_columns(const Axis& x) {
  return {std::max(0, 2 * x.needed.begin - 1), std::min(x.input_size, 2 * x.needed.end + 1)};
}

// Rows are aligned where their detail begins. This is the last such place that misses nothing needed.
HWY_INLINE int aligned_start(const Axis& x) {
  return x.detail.begin - round_up(x.detail.begin - x.needed.begin, kLanes32);
}

template <class T>
HWY_INLINE void mirror_ends(T* row, int size) {
  for (const int x : {-1, size, size + 1}) row[x] = row[mirror(x, size)];
}

// Inputs 0 and 1 as one pair, and 2 and 3 as another; with the offset that rounds 16 bits off.
template <class V>
HWY_INLINE VI32 filter_pairs(bool high_pass, V first, V second) {
  PairSum sum(hn::Set(kI32, 1 << 15));
  sum.add(first, hn::Set(kI32, pack_pair(wavelet_tap(high_pass, 0), wavelet_tap(high_pass, 1))));
  sum.add(second, hn::Set(kI32, pack_pair(wavelet_tap(high_pass, 2), wavelet_tap(high_pass, 3))));
  return sum.total();
}

// Scale 0, where both passes multiply 16-bit values.
template <class Sample>
HWY_NOINLINE void transform_samples(const std::array<const Sample*, 4> rows, int bits, const Axis axis,
                                    u16* low, u16* high, const BandRows out) {
  const Interval columns = input_columns(axis);
  const std::ptrdiff_t stride = (rows[2] - rows[1]) * std::ptrdiff_t{sizeof(Sample)};
  // Both loops start on a whole vector, so that their stores are aligned.
  for (int x = columns.begin / kLanes16 * kLanes16; x < columns.end; x += kLanes16) {
    for (int k = 1; k <= 2; ++k) prefetch_ahead(rows[3] + x, k * stride);
    const auto load = [&](int k) HWY_ATTR {
      const VU16 samples = load_samples(rows[k] + x);
      return (sizeof(Sample) == 1 ? hn::ShiftLeft<8>(samples) : hn::ShiftLeftSame(samples, 16 - bits)) ^
             hn::Set(kU16, 0x8000);
    };
    const VU16 even_first = low_halves(load(0), load(1));
    const VU16 odd_first = high_halves(load(0), load(1));
    const VU16 even_second = low_halves(load(2), load(3));
    const VU16 odd_second = high_halves(load(2), load(3));
    hn::StoreU(
        high_halves(filter_pairs(false, even_first, even_second), filter_pairs(false, odd_first, odd_second)),
        kU16, low + x);
    hn::StoreU(
        high_halves(filter_pairs(true, even_first, even_second), filter_pairs(true, odd_first, odd_second)),
        kU16, high + x);
  }
  mirror_ends(low, axis.input_size);
  mirror_ends(high, axis.input_size);
  for (int x = aligned_start(axis); x < axis.needed.end; x += kLanes32) {
    const auto filter = [&](const u16* row, i32* low_pass, i32* high_pass) HWY_ATTR {
      const VU16 first = hn::LoadU(kU16, row + 2 * x - 1);
      const VU16 second = hn::LoadU(kU16, row + 2 * x + 1);
      hn::StoreU(hn::ShiftRight<16>(filter_pairs(false, first, second)), kI32, low_pass + x);
      hn::StoreU(hn::ShiftRight<16>(filter_pairs(true, first, second)), kI32, high_pass + x);
    };
    filter(low, out.low, out.detail[1]);
    filter(high, out.detail[0], out.detail[kDiagonal]);
  }
}

// The even lanes of four inputs give the even lanes of the result.
template <int kShift>
HWY_INLINE VI32 filter_wide(bool high_pass, VI32 a, VI32 b, VI32 c, VI32 d) {
  const auto product = [&](VI32 input, int k)
                           HWY_ATTR { return hn::MulEven(input, hn::Set(kI32, wavelet_tap(high_pass, k))); };
  const VI64 sum =
      product(a, 0) + product(b, 1) + product(c, 2) + product(d, 3) + hn::Set(kI64, 1 << (kShift - 1));
  return hn::BitCast(kI32, hn::ShiftRight<kShift>(hn::BitCast(kU64, sum)));
}

template <int kScale>
HWY_NOINLINE void transform_coefficients(const std::array<const i32*, 4> rows, const Axis axis, i32* low,
                                         i32* high, const BandRows out) {
  const Interval columns = input_columns(axis);
  for (int x = columns.begin; x < columns.end; x += kLanes32) {
    const auto load = [&](int k, int offset) HWY_ATTR { return hn::LoadU(kI32, rows[k] + x + offset); };
    const auto filter = [&](bool high_pass) HWY_ATTR {
      if constexpr (kScale == 1) {
        // The inputs fit 16 bits, and nothing is rounded.
        PairSum sum(hn::Zero(kI32));
        for (int k = 0; k < 4; ++k)
          sum.add(load(k, 0), hn::Set(kI32, pack_pair(wavelet_tap(high_pass, k), 0)));
        return sum.total();
      } else {
        const auto half = [&](int offset) HWY_ATTR {
          return filter_wide<column_shift(kScale)>(high_pass, load(0, offset), load(1, offset),
                                                   load(2, offset), load(3, offset));
        };
        return hn::OddEven(hn::DupEven(half(1)), half(0));
      }
    };
    const VI32 low_pass = filter(false);
    const VI32 high_pass = filter(true);
    hn::StoreU(low_pass, kI32, low + x);
    hn::StoreU(high_pass, kI32, high + x);
  }
  mirror_ends(low, axis.input_size);
  mirror_ends(high, axis.input_size);
  for (int x = aligned_start(axis); x < axis.needed.end; x += kLanes32) {
    const auto filter = [&](const i32* row, bool high_pass) HWY_ATTR {
      const auto half = [&](const i32* at) HWY_ATTR {
        return filter_wide<row_shift(kScale)>(high_pass, hn::LoadU(kI32, at - 1), hn::LoadU(kI32, at),
                                              hn::LoadU(kI32, at + 1), hn::LoadU(kI32, at + 2));
      };
      return hn::ConcatEven(kI32, half(row + 2 * x + kLanes32), half(row + 2 * x));
    };
    if constexpr (kScale + 1 < kScales) hn::StoreU(filter(low, false), kI32, out.low + x);
    hn::StoreU(filter(high, false), kI32, out.detail[0] + x);
    hn::StoreU(filter(low, true), kI32, out.detail[1] + x);
    hn::StoreU(filter(high, true), kI32, out.detail[kDiagonal] + x);
  }
}

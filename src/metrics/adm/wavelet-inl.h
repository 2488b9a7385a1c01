// Part of adm_simd.cpp: one row of the wavelet transform. Rows are indexed by column, and have margins.

using DetailRows = std::array<i32*, kBands>;

// Scale 0's detail lies in blocks of one vector, from the first column of Axis::detail on. Each 32-bit lane
// has a column of the block's first half, and the same of its second.
using FinestRows = std::array<i16*, kBands>;

// The inputs that the needed outputs read, where they exist.
HWY_INLINE Interval input_columns(const Axis& x) {
  return {std::max(0, 2 * x.needed.begin - 1), std::min(x.input_size, 2 * x.needed.end + 1)};
}

// Rows are aligned where their detail begins. This is the last such place that misses nothing needed. The
// inputs for it lie less than two vectors before their row.
HWY_INLINE int aligned_start(const Axis& x, int lanes) {
  return x.detail.begin - round_up(x.detail.begin - x.needed.begin, lanes);
}

template <class T>
HWY_INLINE void mirror_ends(T* row, int size) {
  for (const int x : {-1, size, size + 1}) row[x] = row[mirror(x, size)];
}

// Four inputs for each lane: 0 and 1 as one pair, and 2 and 3 as another.
struct Window {
  VU16 first;
  VU16 second;

  [[nodiscard]] HWY_INLINE VI32 filter(bool high_pass, i32 start) const {
    PairSum sum(hn::Set(kI32, start));
    sum.add(first, hn::Set(kI32, pack_pair(wavelet_tap(high_pass, 0), wavelet_tap(high_pass, 1))));
    sum.add(second, hn::Set(kI32, pack_pair(wavelet_tap(high_pass, 2), wavelet_tap(high_pass, 3))));
    return sum.total();
  }
};

// For the outputs from x on.
HWY_INLINE Window row_window(const u16* row, int x) {
  return {hn::LoadU(kU16, row + 2 * x - 1), hn::LoadU(kU16, row + 2 * x + 1)};
}

// For the even columns, and for the odd ones.
template <class Load>
HWY_INLINE std::array<Window, 2> column_windows(Load load) {
  const VU16 rows[]{load(0), load(1), load(2), load(3)};
  return {{{low_halves(rows[0], rows[1]), low_halves(rows[2], rows[3])},
           {high_halves(rows[0], rows[1]), high_halves(rows[2], rows[3])}}};
}

constexpr i32 tap_sum(bool high_pass) { return high_pass ? 0 : 46342; }

// Scale 0, where both passes multiply 16-bit values. `passes` has room for a row of each vertical filter.
template <bool kWithDetail, class Sample>
HWY_NOINLINE void transform_samples(const std::array<const Sample*, 4> rows, int bits, const Axis axis,
                                    const std::array<u16*, 4> passes, u16* low, const FinestRows detail) {
  const Interval columns = input_columns(axis);
  const std::ptrdiff_t stride = (rows[2] - rows[1]) * std::ptrdiff_t{sizeof(Sample)};
  // Both loops start on a whole vector, so that their stores are aligned.
  for (int x = columns.begin / kLanes16 * kLanes16; x < columns.end; x += kLanes16) {
    for (int k = 1; k <= 2; ++k) prefetch_ahead(rows[3] + x, k * stride);
    const auto windows = column_windows([&](int k) HWY_ATTR {
      const VU16 samples = load_samples(rows[k] + x);
      if constexpr (sizeof(Sample) == 1) return samples;
      return (samples * hn::Set(kU16, 1 << (16 - bits))) ^ hn::Set(kU16, 0x8000);
    });
    for (const bool high_pass : {false, true}) {
      if (high_pass && !kWithDetail) break;
      // Bytes are centred and scaled after the filter.
      const i32 start = sizeof(Sample) == 1 ? 128 - 128 * tap_sum(high_pass) : 1 << 15;
      const VI32 even = windows[0].filter(high_pass, start);
      const VI32 odd = windows[1].filter(high_pass, start);
      hn::Store(sizeof(Sample) == 1 ? middle_halves(even, odd) : high_halves(even, odd), kU16,
                passes[high_pass ? 1 : 0] + x);
    }
  }
  mirror_ends(passes[0], axis.input_size);
  mirror_ends(passes[1], axis.input_size);
  for (int x = aligned_start(axis, kLanes16); x < axis.needed.end; x += kLanes16) {
    const Window lows[]{row_window(passes[0], x), row_window(passes[0], x + kLanes32)};
    const Window highs[]{row_window(passes[1], x), row_window(passes[1], x + kLanes32)};
    const auto half = [](const Window& window, bool high_pass)
                          HWY_ATTR { return hn::BitCast(kU16, window.filter(high_pass, 1 << 15)); };
    const auto store = [&](const Window* windows, bool high_pass, i16* to) HWY_ATTR {
      hn::Store(hn::BitCast(kI16, high_halves(half(windows[0], high_pass), half(windows[1], high_pass))),
                kI16, to + x);
    };
    hn::StoreU(hn::ConcatOdd(kU16, half(lows[1], false), half(lows[0], false)), kU16, low + x);
    if (!kWithDetail) continue;
    store(lows, true, detail[1]);
    store(highs, false, detail[0]);
    store(highs, true, detail[kDiagonal]);
  }
}

// Scale 1. Its vertical pass rounds nothing, and the horizontal one takes the halves of those 32 bits apart.
static HWY_NOINLINE void transform_words(const std::array<const u16*, 4> rows, const Axis axis,
                                         const std::array<u16*, 4> passes, i32* low,
                                         const DetailRows detail) {
  static_assert(column_shift(1) == 0 && row_shift(1) == 15);
  const Interval columns = input_columns(axis);
  for (int x = columns.begin / kLanes16 * kLanes16; x < columns.end; x += kLanes16) {
    const auto windows = column_windows([&](int k) HWY_ATTR { return hn::LoadU(kU16, rows[k] + x); });
    for (int pass = 0; pass < 2; ++pass) {
      // Both halves are signed.
      const VI32 even = windows[0].filter(pass == 1, 1 << 15);
      const VI32 odd = windows[1].filter(pass == 1, 1 << 15);
      hn::Store(high_halves(even, odd), kU16, passes[2 * pass] + x);
      hn::Store(low_halves(even, odd) ^ hn::Set(kU16, 0x8000), kU16, passes[2 * pass + 1] + x);
    }
  }
  for (u16* const pass : passes) mirror_ends(pass, axis.input_size);
  for (int x = aligned_start(axis, kLanes32); x < axis.needed.end; x += kLanes32) {
    const auto store = [&](int pass, i32* low_pass, i32* high_pass) HWY_ATTR {
      const Window upper = row_window(passes[2 * pass], x);
      const Window lower = row_window(passes[2 * pass + 1], x);
      for (const bool high : {false, true}) {
        const VI32 whole = upper.filter(high, 0);
        hn::Store(whole + whole + hn::ShiftRight<15>(lower.filter(high, 1 << 14)), kI32,
                  (high ? high_pass : low_pass) + x);
      }
    };
    store(0, low, detail[1]);
    store(1, detail[0], detail[kDiagonal]);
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

// Scales 2 and 3.
template <int kScale>
HWY_NOINLINE void transform_coefficients(const std::array<const i32*, 4> rows, const Axis axis, i32* low,
                                         i32* high, i32* next_input, const DetailRows detail) {
  const Interval columns = input_columns(axis);
  for (int x = columns.begin; x < columns.end; x += kLanes32) {
    const auto load = [&](int k, int offset) HWY_ATTR { return hn::LoadU(kI32, rows[k] + x + offset); };
    const auto filter = [&](bool high_pass) HWY_ATTR {
      const auto half = [&](int offset) HWY_ATTR {
        return filter_wide<column_shift(kScale)>(high_pass, load(0, offset), load(1, offset), load(2, offset),
                                                 load(3, offset));
      };
      return hn::OddEven(hn::DupEven(half(1)), half(0));
    };
    const VI32 low_pass = filter(false);
    const VI32 high_pass = filter(true);
    hn::StoreU(low_pass, kI32, low + x);
    hn::StoreU(high_pass, kI32, high + x);
  }
  mirror_ends(low, axis.input_size);
  mirror_ends(high, axis.input_size);
  for (int x = aligned_start(axis, kLanes32); x < axis.needed.end; x += kLanes32) {
    const auto filter = [&](const i32* row, bool high_pass) HWY_ATTR {
      const auto half = [&](const i32* at) HWY_ATTR {
        return filter_wide<row_shift(kScale)>(high_pass, hn::LoadU(kI32, at - 1), hn::LoadU(kI32, at),
                                              hn::LoadU(kI32, at + 1), hn::LoadU(kI32, at + 2));
      };
      return hn::ConcatEven(kI32, half(row + 2 * x + kLanes32), half(row + 2 * x));
    };
    if constexpr (kScale + 1 < kScales) hn::StoreU(filter(low, false), kI32, next_input + x);
    hn::StoreU(filter(high, false), kI32, detail[0] + x);
    hn::StoreU(filter(low, true), kI32, detail[1] + x);
    hn::StoreU(filter(high, true), kI32, detail[kDiagonal] + x);
  }
}

// Part of vif_simd.cpp: local variances and covariances, one strip of columns at a time.
//
// Everything is filtered as centred 16-bit channels: the two pictures, and the halves of their three
// products. Even and odd columns are summed in separate vectors, so that nothing crosses a lane.

// A strip's ring stays in the second-level cache, and a band of steps uses each part of it from the first.
constexpr int kStripWidth = 480;
constexpr int kStripSpan = kStripWidth + 32;  // with the filter's margins, in whole vectors
constexpr int kBandSteps = 4;                 // of two rows
constexpr int kChannels = 8;                  // X, Y, then high and low of XX, YY and XY

struct StripMemory {
  // For each vector of columns and each channel, the last 9 pairs of rows: even columns, then odd ones.
  alignas(kCacheLine) u16 ring[kStripSpan * kChannels * 9 * 2];
  // After the vertical pass. The spare columns keep rows from sharing cache sets.
  alignas(kCacheLine) u16 columns[2 * kBandSteps][kChannels][kStripSpan + 32];
  // The vectors of both pictures' rows that reach beyond an edge, reflected.
  alignas(kCacheLine) u16 padded[2 * kBandSteps][2][2 * kLanes16 + 16];
  // Of one row, in no particular order.
  alignas(kCacheLine) i32 distorted_variance[kStripWidth];
  alignas(kCacheLine) i32 covariance[kStripWidth];
};

// What the first encode of a ladder leaves for the others, in the same order.
struct ReferenceRow {
  alignas(kCacheLine) u32 mean[kStripWidth];
  alignas(kCacheLine) i32 variance[kStripWidth];
};

// Columns first .. first + count - 1 of a row, in place if they are all inside it, and otherwise in `spare`.
template <class Sample>
HWY_INLINE const Sample* reflected_columns(const Sample* row, int width, int first, int count,
                                           Sample* spare) {
  if (first >= 0 && first + count <= width) return row + first;
  // In a narrow picture, none of them may be inside.
  const int begin = std::clamp(0, first, first + count);
  const int end = std::clamp(width, begin, first + count);
  std::copy(row + begin, row + end, spare + (begin - first));
  for (int x = first; x < begin; ++x) spare[x - first] = row[reflect(x, width)];
  for (int x = end; x < first + count; ++x) spare[x - first] = row[reflect(x, width)];
  return spare;
}

// The vertical pass of one vector of columns. 8-bit products fit one channel each, and need no rounding.
template <int kScale, class Sample>
class ColumnFilter {
 public:
  static constexpr int kSlots = radius_of(kScale) + 1;
  static constexpr int kProductChannels = sizeof(Sample);
  static constexpr int kChannelSize = kSlots * 2 * kLanes16;
  static constexpr int kRingSize = (2 + 3 * kProductChannels) * kChannelSize;

  // Without `with_reference`, the channels X and XX are left out.
  HWY_INLINE ColumnFilter(u16* ring, bool with_reference) : ring_(ring), first_(with_reference ? 0 : 1) {}

  // Takes two rows of the reference, x, and of the distorted picture, y.
  HWY_INLINE void add_rows(int slot, VU16 x0, VU16 x1, VU16 y0, VU16 y1) const {
    const auto store = [&](int channel, VU16 even, VU16 odd) HWY_ATTR {
      u16* const at = ring_ + channel * kChannelSize + slot * 2 * kLanes16;
      hn::Store(centred(even), kU16, at);
      hn::Store(centred(odd), kU16, at + kLanes16);
    };
    const Pairs x{low_halves(x0, x1), high_halves(x0, x1)};
    const Pairs y{low_halves(y0, y1), high_halves(y0, y1)};
    constexpr int kUp = sizeof(Sample) == 1 ? 8 : 0;
    store(1, hn::ShiftLeft<kUp>(y.even), hn::ShiftLeft<kUp>(y.odd));
    const auto store_product = [&](int product, const Pairs& a, const Pairs& b) HWY_ATTR {
      const int channel = 2 + product * kProductChannels;
      if constexpr (kProductChannels == 2)
        store(channel, hn::MulHigh(a.even, b.even), hn::MulHigh(a.odd, b.odd));
      store(channel + kProductChannels - 1, a.even * b.even, a.odd * b.odd);
    };
    if (first_ == 0) {
      store(0, hn::ShiftLeft<kUp>(x.even), hn::ShiftLeft<kUp>(x.odd));
      store_product(0, x, x);
    }
    store_product(1, y, y);
    store_product(2, x, y);
  }

  // Writes two rows of all channels, at column x.
  template <class Row>
  HWY_INLINE void filter(const TapVectors<kScale>& taps, Row& first, Row& second, int x) const {
    const auto sums = [&](int channel, u32 addend) HWY_ATTR {
      const u16* const pairs = ring_ + channel * kChannelSize;
      return taps.filter(addend, addend, [pairs](int parity, int slot) HWY_ATTR {
        return hn::Load(kU16, pairs + (2 * slot + parity) * kLanes16);
      });
    };
    for (int channel = first_; channel < 2; ++channel) {
      const FourSums mean = sums(channel, kRounding);
      hn::Store(high_halves(mean.first_of[0], mean.first_of[1]), kU16, first[channel] + x);
      hn::Store(high_halves(mean.second_of[0], mean.second_of[1]), kU16, second[channel] + x);
    }
    for (int product = first_; product < 3; ++product) {
      const auto store = [&](Row& row, VU32 even, VU32 odd) HWY_ATTR {
        hn::Store(high_halves(even, odd), kU16, row[2 + 2 * product] + x);
        hn::Store(centred(low_halves(even, odd)), kU16, row[3 + 2 * product] + x);
      };
      if constexpr (kProductChannels == 1) {
        const FourSums whole = sums(2 + product, 0);
        store(first, whole.first_of[0], whole.first_of[1]);
        store(second, whole.second_of[0], whole.second_of[1]);
      } else {
        const FourSums high = sums(2 + 2 * product, kHighStart);
        const FourSums low = sums(3 + 2 * product, kRounding);
        store(first, join_halves(high.first_of[0], low.first_of[0]),
              join_halves(high.first_of[1], low.first_of[1]));
        store(second, join_halves(high.second_of[0], low.second_of[0]),
              join_halves(high.second_of[1], low.second_of[1]));
      }
    }
  }

 private:
  struct Pairs {
    VU16 even;
    VU16 odd;
  };

  u16* ring_;
  int first_;  // of the pictures, and of the products
};

// a b / 2^32, rounded.
HWY_INLINE VU32 rounded_product(VU32 a, VU32 b) {
  const VU64 rounding = hn::Set(kU64, u64{1} << 31);
  return high_words(hn::MulEven(a, b) + rounding, hn::MulEven(odd_lanes(a), odd_lanes(b)) + rounding);
}

// The horizontal pass of one row. Lanes beyond `count` get no variance, and so add to no sum.
// With kWithReference it fills `reference`, and otherwise reads it.
template <int kScale, bool kWithReference, class Row>
HWY_NOINLINE void filter_row(const Row& row, int count, const TapPairs* pairs, ReferenceRow& reference,
                             StripMemory& memory) {
  const TapVectors<kScale> taps(pairs);
  constexpr u32 kUncentre = 0x80000000;
  for (int x = 0; x < count; x += kLanes16) {
    const auto from = [&](int channel) HWY_ATTR {
      return [&, channel](int i, int j) HWY_ATTR { return hn::LoadU(kU16, row[channel + i] + x + 2 * j); };
    };
    FourSums mean;
    if constexpr (kWithReference) {
      mean = taps.filter(kUncentre, kUncentre, from(0));
      hn::Store(mean.first_of[0], kU32, reference.mean + x);
      hn::Store(mean.second_of[0], kU32, reference.mean + x + kLanes32);
    } else {
      const FourSums own = taps.template filter<1>(kUncentre, 0, from(1));
      mean = {{hn::Load(kU32, reference.mean + x), own.first_of[0]},
              {hn::Load(kU32, reference.mean + x + kLanes32), own.second_of[0]}};
    }
    const auto store = [&](int channel, int a, int b, i32* to) HWY_ATTR {
      const FourSums product = taps.filter(kHighStart + kUncentre, kRounding, from(channel));
      const VU32 even = join_halves(product.first_of[0], product.first_of[1]) -
                        rounded_product(mean.first_of[a], mean.first_of[b]);
      const VU32 odd = join_halves(product.second_of[0], product.second_of[1]) -
                       rounded_product(mean.second_of[a], mean.second_of[b]);
      hn::Store(hn::BitCast(kI32, even), kI32, to + x);
      hn::Store(hn::BitCast(kI32, odd), kI32, to + x + kLanes32);
    };
    if constexpr (kWithReference) store(2, 0, 0, reference.variance);
    store(4, 1, 1, memory.distorted_variance);
    store(6, 0, 1, memory.covariance);
  }
  for (int x = count; x % kLanes16 != 0; ++x) {
    const int at = x - x % kLanes16 + x % 2 * kLanes32 + x % kLanes16 / 2;
    reference.variance[at] = memory.distorted_variance[at] = 0;
  }
}

struct Strip {
  Plane reference;
  Plane distorted;
  int bits;
  int left;
  int width;
  bool with_reference;  // otherwise its rows are known from another encode
};

// Takes in `steps` pairs of rows, from pair `first_step` on, at columns `begin` to `end` of the strip with
// its margins. Pair n holds rows 2n - r and 2n - r + 1, and from n = r on it completes rows 2 (n - r) and the
// next.
template <int kScale, class Sample>
HWY_NOINLINE void filter_band_part(const Strip& strip, int first_step, int steps, int begin, int end,
                                   const TapPairs* taps, StripMemory& memory) {
  using Filter = ColumnFilter<kScale, Sample>;
  constexpr int kRadius = radius_of(kScale);
  const Sample* rows[2 * kBandSteps][2];
  for (int i = 0; i < 2 * steps; ++i) {
    for (int side = 0; side < 2; ++side) {
      const Plane& plane = side == 0 ? strip.reference : strip.distorted;
      rows[i][side] = reflected_columns(
          plane.row<Sample>(reflect(2 * first_step + i - kRadius, plane.height)), plane.width,
          strip.left - kRadius + begin, end - begin, reinterpret_cast<Sample*>(memory.padded[i][side]));
    }
  }
  const int to_16_bits = 16 - strip.bits;
  const std::ptrdiff_t next_band = 2 * kBandSteps * strip.reference.stride;
  const int first_slot = first_step % Filter::kSlots;
  for (int x = begin; x < end; x += kLanes16) {
    const Filter filter(memory.ring + x / kLanes16 * Filter::kRingSize, strip.with_reference);
    int slot = first_slot;
    for (int step = 0; step < steps; ++step) {
      const auto load = [&](int row, int side) HWY_ATTR {
        const Sample* const at = rows[2 * step + row][side] + (x - begin);
        prefetch_ahead(at, next_band);
        return kScale == 0 && sizeof(Sample) == 2 ? hn::ShiftLeftSame(load_samples(at), to_16_bits)
                                                  : load_samples(at);
      };
      filter.add_rows(slot, load(0, 0), load(1, 0), load(0, 1), load(1, 1));
      if (first_step + step >= kRadius) {
        // The newest pair takes the last taps.
        filter.filter(TapVectors<kScale>(taps + kRadius - slot), memory.columns[2 * step],
                      memory.columns[2 * step + 1], x);
      }
      slot = slot == kRadius ? 0 : slot + 1;
    }
  }
}

// Only the vectors at the picture's edges are copied.
template <int kScale, class Sample>
void filter_band(const Strip& strip, int first_step, int steps, const TapPairs* taps, StripMemory& memory) {
  constexpr int kRadius = radius_of(kScale);
  const int span = strip.width + 2 * kRadius;
  const int inside = strip.reference.width - (strip.left - kRadius);
  const int inner_begin = strip.left == 0 ? std::min(span, kLanes16) : 0;
  const int inner_end = inside >= span ? span : std::max(inner_begin, inside / kLanes16 * kLanes16);
  for (const auto& [begin, end] : {std::pair{0, inner_begin}, {inner_begin, inner_end}, {inner_end, span}}) {
    if (begin < end) filter_band_part<kScale, Sample>(strip, first_step, steps, begin, end, taps, memory);
  }
}

// Part of vif_simd.cpp: the Gaussians as pairs of taps.
//
// With radius r, the r + 1 pairs of neighbouring samples that start at x - r give the outputs at both x and
// x + 1, each with its own pairs of taps. This serves rows and columns alike.

// Multiply-add is signed, so a 16-bit value enters it less 32768. A filter's sum is then 2^31 short.
HWY_INLINE VU16 centred(VU16 value) { return value ^ hn::Set(kU16, 0x8000); }

struct TapPairs {
  i32 first;
  i32 second;
};

// The centre tap of scale 3 exceeds 15 bits. All its taps are even, so they are halved and its sums doubled.
template <int kScale>
constexpr int kTapShift = kScale == 3 ? 1 : 0;

// Listed twice, so that a ring of pairs can start anywhere in it.
template <int kScale>
constexpr auto pair_taps() {
  constexpr int kRadius = radius_of(kScale);
  const auto tap = [](int offset) {
    const int distance = offset < 0 ? -offset : offset;
    return distance > kRadius ? 0 : tap_of(kScale, distance) >> kTapShift<kScale>;
  };
  std::array<TapPairs, 2 * (kRadius + 1)> taps{};
  for (int j = 0; j <= kRadius; ++j) {
    const int offset = 2 * j - kRadius;
    taps[j] = taps[j + kRadius + 1] = {pack_pair(tap(offset), tap(offset + 1)),
                                       pack_pair(tap(offset - 1), tap(offset))};
  }
  return taps;
}

// What a sum starts from, for whole_sum() to include `addend`.
template <int kScale>
constexpr i32 sum_start(u32 addend) {
  return static_cast<i32>(addend >> kTapShift<kScale>);
}

template <int kScale>
HWY_INLINE VU32 whole_sum(const PairSum& sum) {
  const VU32 total = hn::BitCast(kU32, sum.total());
  return kTapShift<kScale> == 0 ? total : total + total;
}

// Both outputs for two vectors of inputs.
struct FourSums {
  VU32 first_of[2];
  VU32 second_of[2];
};

// The pairs in the order of the inputs. With 32 registers they stay in them, and otherwise are fetched anew.
template <int kScale>
class TapVectors {
 public:
  HWY_INLINE explicit TapVectors(const TapPairs* taps) : taps_(taps) {
    for (int j = 0; j < kPairs && kHeld; ++j) {
      first_[j] = in_register(hn::Set(kI32, taps[j].first));
      second_[j] = in_register(hn::Set(kI32, taps[j].second));
    }
  }

  // load(i, j) gives pair j of input i, whose sums start from addend i. Two inputs share each use of taps.
  // With kInputs = 1, the sums of input 1 mean nothing.
  template <int kInputs = 2, class Load>
  HWY_INLINE FourSums filter(u32 addend0, u32 addend1, Load load) const {
    PairSum first0(hn::Set(kI32, sum_start<kScale>(addend0)));
    PairSum first1(hn::Set(kI32, sum_start<kScale>(addend1)));
    PairSum second0 = first0;
    PairSum second1 = first1;
    const TapPairs* taps = taps_;
    if constexpr (!kHeld) asm volatile("" : "+r"(taps));  // or the compiler keeps them, only to spill them
    HWY_UNROLL(9)
    for (int j = 0; j < kPairs; ++j) {
      const VU16 input0 = in_register(load(0, j));
      const VI32 first_taps = kHeld ? first_[j] : hn::Set(kI32, taps[j].first);
      const VI32 second_taps = kHeld ? second_[j] : hn::Set(kI32, taps[j].second);
      first0.add(input0, first_taps);
      second0.add(input0, second_taps);
      if constexpr (kInputs == 2) {
        const VU16 input1 = in_register(load(1, j));
        first1.add(input1, first_taps);
        second1.add(input1, second_taps);
      }
    }
    return {{whole_sum<kScale>(first0), whole_sum<kScale>(first1)},
            {whole_sum<kScale>(second0), whole_sum<kScale>(second1)}};
  }

 private:
  static constexpr int kPairs = radius_of(kScale) + 1;
  static constexpr bool kHeld = kLanes16 == 32 || kScale == 3;

  const TapPairs* taps_;
  VI32 first_[kPairs]{};
  VI32 second_[kPairs]{};
};

// The blur of 32-bit values, rounded by 16 bits, from the sums of their centred halves. Starting the sum of
// the high halves from kHighStart leaves the result 2^31 short.
constexpr u32 kHighStart = 0x8000;
constexpr u32 kRounding = 0x8000;

HWY_INLINE VU32 join_halves(VU32 high_sum, VU32 low_sum) {
  return high_sum + hn::BitCast(kU32, hn::ShiftRight<16>(hn::BitCast(kI32, low_sum)));
}

// The passes of a move as vector code. convert_simd.cpp includes this in each target's namespace, after
// multiply_add().

// The order of Taps. `term(tap, sum)` fuses one tap into a sum. With a constant `count` this unrolls.
template <class Term>
HWY_INLINE VF32 real_sum(int count, bool vertical, const Term& term) {
  const int late = late_tap(count, vertical);
  VF32 even = hn::Zero(kF32);
  VF32 odd = even;
  for (int tap = 0; tap < count; tap += 2) {
    if (vertical && tap > 0 && tap % 8 == 0) {
      even = hn::Add(even, odd);
      odd = hn::Zero(kF32);
    }
    if (tap != late) even = term(tap, even);
    if (tap + 1 < count && tap + 1 != late) odd = term(tap + 1, odd);
  }
  return late < 0 ? hn::Add(even, odd) : term(late, hn::Add(even, odd));
}

// Products take signed pairs, so samples lose this first. The weights add up to 1, and the sum gets it back.
inline constexpr i32 kSampleBias = 32768;
inline constexpr i32 kSumStart = (kSampleBias << kWeightBits) + (1 << (kWeightBits - 1));

HWY_INLINE VU16 without_bias(const u16* samples) {
  return hn::Xor(hn::LoadU(kU16, samples), hn::Set(kU16, kSampleBias));
}

HWY_INLINE VI32 clamped_sample(const PairSum& sum, int peak) {
  return hn::Min(hn::Max(hn::ShiftRight<kWeightBits>(sum.total()), hn::Zero(kI32)), hn::Set(kI32, peak));
}

// Of the taps `tap` and `tap + 1`, of which the second may not exist.
inline i32 weight_pair(const Taps& taps, int tap, int position) {
  return pack_pair(static_cast<int>(taps.weight(tap, position)),
                   tap + 1 < taps.count ? static_cast<int>(taps.weight(tap + 1, position)) : 0);
}

class VerticalRows final : public RowRing {
 public:
  VerticalRows(Rows& source, const Pass& pass, int peak)
      : RowRing(pass.result),
        source_(source),
        pass_(pass),
        peak_(peak),
        rows_(pass.taps.count + 1),
        weights_(pass.taps.count),
        weight_pairs_(pass.taps.count) {
    source.keep(pass.taps.count);
  }

 private:
  void make(int y) override {
    const Taps& taps = pass_.taps;
    for (int tap = 0; tap < taps.count; ++tap) {
      rows_[tap] = source_.row(taps.starts[y] + tap);
      weights_[tap] = taps.weight(tap, y);
    }
    if (pass_.result.sample_bytes != kRealBytes) return filter_words(y);
    if (taps.count == 2) return filter_reals<2>(y);
    taps.count == 4 ? filter_reals<4>(y) : filter_reals<0>(y);
  }

  // kTaps is 0 for any number.
  template <int kTaps>
  void filter_reals(int y) {
    f32* HWY_RESTRICT const to = claim<f32>(y);
    const int count = kTaps > 0 ? kTaps : pass_.taps.count;
    // Copies on the stack can stay in registers, since no store may change them.
    std::array<const void*, kTaps + 1> few_rows{};
    std::array<f32, kTaps + 1> few_weights{};
    std::copy_n(rows_.begin(), kTaps, few_rows.begin());
    std::copy_n(weights_.begin(), kTaps, few_weights.begin());
    const void* const* const rows = kTaps > 0 ? few_rows.data() : rows_.data();
    const f32* const weights = kTaps > 0 ? few_weights.data() : weights_.data();
    for (int x = 0, width = pass_.result.width; x < width; x += kLanes32) {
      const auto term = [&](int tap, VF32 sum) HWY_ATTR {
        return multiply_add(hn::Set(kF32, weights[tap]),
                            hn::Load(kF32, static_cast<const f32*>(rows[tap]) + x), sum);
      };
      hn::Store(real_sum(count, true, term), kF32, to + x);
    }
  }

  void filter_words(int y) {
    u16* const to = claim<u16>(y);
    const int count = pass_.taps.count;
    rows_[count] = rows_[0];
    for (int tap = 0; tap < count; tap += 2) weight_pairs_[tap] = weight_pair(pass_.taps, tap, y);
    for (int x = 0; x < pass_.result.width; x += kLanes16) {
      PairSum even(hn::Set(kI32, kSumStart));
      PairSum odd(hn::Set(kI32, kSumStart));
      for (int tap = 0; tap < count; tap += 2) {
        const VU16 upper = without_bias(static_cast<const u16*>(rows_[tap]) + x);
        const VU16 lower = without_bias(static_cast<const u16*>(rows_[tap + 1]) + x);
        const VI32 weights = hn::Set(kI32, weight_pairs_[tap]);
        even.add(low_halves(upper, lower), weights);
        odd.add(high_halves(upper, lower), weights);
      }
      hn::Store(low_halves(clamped_sample(even, peak_), clamped_sample(odd, peak_)), kU16, to + x);
    }
  }

  Rows& source_;
  const Pass& pass_;
  int peak_;
  std::vector<const void*> rows_;
  std::vector<f32> weights_;
  std::vector<i32> weight_pairs_;
};

// Gives each lane the value at its own offset from a place. All offsets lie within kReach vectors, which are
// loaded and permuted; with a reach of 0 they are gathered.
template <int kReach, class Tag>
HWY_INLINE hn::Vec<Tag> pick_lanes(Tag tag, const hn::TFromD<Tag>* from, VI32 offsets) {
  if constexpr (kReach == 0) {
    return hn::GatherIndex(tag, from, offsets);
  } else if constexpr (kReach == 1) {
    return hn::TableLookupLanes(hn::LoadU(tag, from), hn::IndicesFromVec(tag, offsets));
  } else {
    const VI32 last = hn::Set(kI32, kLanes32 - 1);
    const VI32 within = hn::And(offsets, last);
    return hn::IfThenElse(hn::RebindMask(tag, hn::Gt(offsets, last)),
                          pick_lanes<1>(tag, from + kLanes32, within), pick_lanes<1>(tag, from, within));
  }
}

// A block is one vector of results.
class HorizontalRows final : public RowRing {
 public:
  HorizontalRows(Rows& source, int source_width, const Pass& pass, int peak)
      : RowRing(pass.result),
        source_(source),
        source_width_(source_width),
        is_real_(pass.result.sample_bytes == kRealBytes),
        peak_(peak),
        terms_(is_real_ ? pass.taps.count : divide_up(pass.taps.count, 2)),
        starts_(divide_up(pass.result.width, kLanes32)),
        blocks_(starts_.size() * (1 + terms_) * kLanes32),
        pairs_(is_real_ ? 0 : source_width + kRowSlack) {
    const Taps& taps = pass.taps;
    const int step = is_real_ ? 1 : 2;
    for (int x = 0; x < pass.result.width; ++x) {
      const int block = x / kLanes32;
      i32* const lane = blocks_.data() + block * (1 + terms_) * kLanes32 + x % kLanes32;
      // A mirrored edge can put a start before an earlier one.
      const auto first = taps.starts.begin() + block * kLanes32;
      starts_[block] =
          *std::min_element(first, first + std::min(kLanes32, pass.result.width - block * kLanes32));
      lane[0] = taps.starts[x] - starts_[block];
      reach_ = std::max(reach_, lane[0] / kLanes32 + 1);
      for (int term = 0; term < terms_; ++term) {
        lane[(1 + term) * kLanes32] =
            is_real_ ? std::bit_cast<i32>(taps.weight(term, x)) : weight_pair(taps, step * term, x);
      }
    }
  }

 private:
  void make(int y) override {
    if (!is_real_) {
      pair_up(static_cast<const u16*>(source_.row(y)));
      return reach_ == 1 ? filter_words<1>(y) : reach_ == 2 ? filter_words<2>(y) : filter_words<0>(y);
    }
    // Chroma is doubled with two taps, and halved with three.
    if (reach_ == 1) return terms_ == 2 ? filter_reals<1, 2>(y) : filter_reals<1, 0>(y);
    if (reach_ == 2) return terms_ == 3 ? filter_reals<2, 3>(y) : filter_reals<2, 0>(y);
    filter_reals<0, 0>(y);
  }

  template <int kReach, int kTaps>
  void filter_reals(int y) {
    const auto* const from = static_cast<const f32*>(source_.row(y));
    f32* to = claim<f32>(y);
    const int count = kTaps > 0 ? kTaps : terms_;
    const i32* block = blocks_.data();
    for (const i32 start : starts_) {
      const VI32 offsets = hn::Load(kI32, block);
      const auto term = [&](int tap, VF32 sum) HWY_ATTR {
        return multiply_add(hn::BitCast(kF32, hn::Load(kI32, block + (1 + tap) * kLanes32)),
                            pick_lanes<kReach>(kF32, from + start + tap, offsets), sum);
      };
      hn::Store(real_sum(count, false, term), kF32, to);
      to += kLanes32;
      block += (1 + count) * kLanes32;
    }
  }

  // Puts each sample and the next into one word, so that one pick serves two taps.
  void pair_up(const u16* samples) {
    const auto widened = [](const u16* from)
                             HWY_ATTR { return hn::PromoteTo(kU32, hn::LoadU(kWords, from)); };
    for (int x = 0; x < source_width_; x += kLanes32) {
      const VU32 pair = hn::Or(widened(samples + x), hn::ShiftLeft<16>(widened(samples + x + 1)));
      hn::Store(hn::Xor(hn::BitCast(kI32, pair), hn::Set(kI32, pack_pair(kSampleBias, kSampleBias))), kI32,
                pairs_.data() + x);
    }
  }

  template <int kReach>
  void filter_words(int y) {
    u16* to = claim<u16>(y);
    const i32* const pairs = pairs_.data();
    const i32* block = blocks_.data();
    const int terms = terms_;
    for (const i32 start : starts_) {
      const VI32 offsets = hn::Load(kI32, block);
      PairSum sum(hn::Set(kI32, kSumStart));
      for (int term = 0; term < terms; ++term) {
        sum.add(pick_lanes<kReach>(kI32, pairs + start + 2 * term, offsets),
                hn::Load(kI32, block + (1 + term) * kLanes32));
      }
      hn::Store(hn::DemoteTo(kWords, clamped_sample(sum, peak_)), kWords, to);
      to += kLanes32;
      block += (1 + terms) * kLanes32;
    }
  }

  Rows& source_;
  int source_width_;
  bool is_real_;
  int peak_;
  int terms_;      // taps, or pairs of integer ones
  int reach_ = 1;  // in vectors, of the offsets within a block
  std::vector<i32> starts_;
  AlignedArray<i32>
      blocks_;  // for each, a vector of offsets from its start, and one of weights for each term
  AlignedArray<i32> pairs_;
};

// Part of vif_simd.cpp: the sums over pixels, from their variances.

// The logarithms follow this far behind the divisions, so that neither waits for the other.
constexpr int kSplitLead = 4 * kLanes32;

// The pixels of one row that are not flat.
struct SplitMemory {
  alignas(kCacheLine) i32 reference[kStripWidth + kLanes32];
  alignas(kCacheLine) i32 distorted[kStripWidth + kLanes32];
  alignas(kCacheLine) i32 covariance[kStripWidth + kLanes32];
  alignas(kCacheLine) i32 noise[kStripWidth + kLanes32];
  alignas(kCacheLine) i32 signal[kStripWidth + kLanes32];
};

struct Listing {
  int length = 0;  // in whole vectors, filled with pixels that stand at the noise's variance
  int detailed = 0;
};

// Adds the sums of the flat pixels, and lists the others. One that keeps no information gets no covariance,
// which has the same effect.
HWY_INLINE Listing list_details(const ReferenceRow& reference, const StripMemory& strip, int width,
                                SplitMemory& list, std::span<u64> sums) {
  const VI32 zero = hn::Zero(kI32);
  const VI32 noise = hn::Set(kI32, kNoiseVariance);
  // The sum modulo 2^32, and that of the upper halves, which settles the rest.
  VI32 flat_variance = zero;
  VI32 flat_upper = zero;
  Listing listing;
  const auto append = [&](VI32 a, VI32 b, VI32 c) HWY_ATTR {
    hn::StoreU(a, kI32, list.reference + listing.length);
    hn::StoreU(b, kI32, list.distorted + listing.length);
    hn::StoreU(c, kI32, list.covariance + listing.length);
  };
  for (int x = 0; x < round_up(width, kLanes16); x += kLanes32) {
    const VI32 a = hn::Load(kI32, reference.variance + x);
    const VI32 b = hn::Max(hn::Load(kI32, strip.distorted_variance + x), zero);
    const VI32 c = hn::IfThenElseZero(b > zero, hn::Max(hn::Load(kI32, strip.covariance + x), zero));
    const auto detailed = a > hn::Set(kI32, kNoiseVariance - 1);
    const VI32 flat = hn::IfThenZeroElse(detailed, b);
    flat_variance = flat_variance + flat;
    flat_upper = flat_upper + hn::ShiftRight<16>(flat);
    const auto count = static_cast<int>(hn::CountTrue(kI32, detailed));
    listing.detailed += count;
    // Only AVX-512 packs lanes quickly. The others list whole vectors.
    if constexpr (kLanes32 == 16) {
      append(hn::Compress(a, detailed), hn::Compress(b, detailed), hn::Compress(c, detailed));
      listing.length += count;
    } else {
      append(hn::Max(a, noise), b, hn::IfThenElseZero(detailed, c));
      listing.length += count == 0 ? 0 : kLanes32;
    }
  }
  append(noise, zero, zero);
  listing.length = round_up(listing.length, kLanes32);
  sums[kFlatCount] += width - listing.detailed;
  sums[kFlatVariance] += (u64{1} << 16) * hn::GetLane(hn::SumOfLanes(kI32, flat_upper)) +
                         hn::GetLane(hn::SumOfLanes(kI32, flat_variance - hn::ShiftLeft<16>(flat_upper)));
  return listing;
}

// split_variance() for one vector, except that the residual in `noise` may be negative.
HWY_INLINE void split_variances(SplitMemory& list, int first, double gain_limit) {
  const hn::ScalableTag<double> real;
  const hn::Rebind<i32, decltype(real)> whole;
  for (int x = first; x < first + kLanes32; x += kLanes32 / 2) {
    const auto a = hn::PromoteTo(real, hn::Load(whole, list.reference + x));
    const auto b = hn::PromoteTo(real, hn::Load(whole, list.distorted + x));
    const auto c = hn::PromoteTo(real, hn::Load(whole, list.covariance + x));
    const auto gain = c / (a + hn::Set(real, kEpsilon));
    const auto limited = hn::Min(gain, hn::Set(real, gain_limit));
    hn::Store(truncate_to_i32(b - gain * c), whole, list.noise + x);
    hn::Store(truncate_to_i32(limited * limited * a), whole, list.signal + x);
  }
}

struct RowLogs {
  i32 reference;
  i32 noise;
  i32 signal;  // with the noise
};

// Completes the list. The divider works on the split while the other units take logarithms.
template <bool kWithReference>
HWY_INLINE RowLogs split_and_sum_logs(SplitMemory& list, int count, double gain_limit) {
  const VI32 visual_noise = hn::Set(kI32, kNoiseVariance);
  LogSum reference;
  LogSum noise;
  LogSum signal;
  const auto add_logs = [&](int x) HWY_ATTR {
    if (kWithReference) reference.add(hn::Load(kI32, list.reference + x) + visual_noise);
    const VI32 all_noise = hn::Max(hn::Load(kI32, list.noise + x), hn::Zero(kI32)) + visual_noise;
    hn::Store(all_noise, kI32, list.noise + x);
    noise.add(all_noise);
    signal.add(all_noise + hn::Load(kI32, list.signal + x));
  };
  const int lead = std::min(kSplitLead, count);
  for (int x = 0; x < lead; x += kLanes32) split_variances(list, x, gain_limit);
  for (int x = lead; x < count; x += kLanes32) {
    split_variances(list, x, gain_limit);
    add_logs(x - kSplitLead);
  }
  for (int x = count - lead; x < count; x += kLanes32) add_logs(x);
  return {total_of(reference), total_of(noise), total_of(signal)};
}

// For a lower limit than the list's. Rounding keeps order, so limiting the signal is the same as limiting the
// gain.
HWY_INLINE i32 sum_limited_signal_logs(const SplitMemory& list, int count, double limit) {
  LogSum sum;
  for (int x = 0; x < count; x += kLanes32) {
    const VI32 variance = hn::Load(kI32, list.reference + x);
    const VI32 most = limit == 1 ? variance : multiply_truncate(variance, limit * limit);
    sum.add(hn::Load(kI32, list.noise + x) + hn::Min(hn::Load(kI32, list.signal + x), most));
  }
  return total_of(sum);
}

static HWY_NOINLINE void add_row_sums(const Strip& strip, const ReferenceRow& reference,
                                      const StripMemory& memory, std::span<const double> gain_limits,
                                      SplitMemory& list, std::span<u64> sums) {
  const auto [count, detailed] = list_details(reference, memory, strip.width, list, sums);
  const double highest = std::ranges::max(gain_limits);
  const RowLogs logs = strip.with_reference ? split_and_sum_logs<true>(list, count, highest)
                                            : split_and_sum_logs<false>(list, count, highest);
  // At the noise's variance, the information is 2048.
  if (strip.with_reference)
    sums[kReferenceInformation] +=
        logs.reference + count * (kLogOffset - kLogOfNoise) - (count - detailed) * 2048;
  for (std::size_t i = 0; i < gain_limits.size(); ++i) {
    const double limit = gain_limits[i];
    sums[kKeptInformation + i] +=
        (limit == highest ? logs.signal : sum_limited_signal_logs(list, count, limit)) - logs.noise;
  }
}

// Part of vif_simd.cpp: the sums over pixels, from their variances.

// fixed_log() less kLogOffset, for 2^17 to 2^31 - 1.
#if HWY_NATIVE_FMA
constexpr i32 kLogOffset = 1198 - 127 * 2048;
#else
constexpr i32 kLogOffset = -127 * 2048;
#endif

// The polynomial is one long chain, so several are worked in step.
constexpr int kLogVectors = 4;
constexpr int kLogBatch = kLogVectors * kLanes32;

// Calls take(x, logs) for the vectors load(x), from 0 to `count`, a multiple of kLogBatch.
template <class Load, class Take>
HWY_INLINE void offset_logs(int count, Load load, Take take) {
  for (int x = 0; x < count; x += kLogBatch) {
    VI32 bits[kLogVectors];
    for (int i = 0; i < kLogVectors; ++i) {
      // With the 17th bit from the top cleared, the conversion cannot round up into the 16 that count.
      const VI32 value = load(x + i * kLanes32);
      bits[i] = hn::BitCast(kI32, hn::ConvertTo(kF32, hn::AndNot(hn::ShiftRight<16>(value), value)));
    }
    const auto exponent = [&](int i)
                              HWY_ATTR { return hn::ShiftRight<12>(bits[i] & hn::Set(kI32, 0x7f800000)); };
    const auto mantissa = [&](int i) HWY_ATTR { return bits[i] & hn::Set(kI32, 0x007fff00); };
#if HWY_NATIVE_FMA
    // Faster than a gather. The coefficients are fitted so that, with fused operations, each of the 32768
    // mantissas rounds to its table entry; a test checks them all.
    constexpr float kCoefficients[] = {-0x1.474d32p+4F, 0x1.c1d7b2p+4F,  -0x1.4ac00cp+5F,
                                       0x1.3657b2p+6F,  -0x1.24442ap+7F, 0x1.23cadap+8F,
                                       -0x1.4849a2p+9F, 0x1.ec70bep+10F, 0x1.03359p-8F};
    VF32 t[kLogVectors];
    VF32 log[kLogVectors];
    for (int i = 0; i < kLogVectors; ++i) {
      t[i] = hn::BitCast(kF32, mantissa(i) | hn::Set(kI32, 0x3f800000)) - hn::Set(kF32, 1.5F);
      log[i] = hn::Set(kF32, kCoefficients[0]);
    }
    HWY_UNROLL(8)
    for (int k = 1; k < 9; ++k) {
      for (int i = 0; i < kLogVectors; ++i)
        log[i] = in_register(hn::MulAdd(log[i], t[i], hn::Set(kF32, kCoefficients[k])));
    }
    for (int i = 0; i < kLogVectors; ++i) take(x + i * kLanes32, exponent(i) + nearest_int(log[i]));
#else
    for (int i = 0; i < kLogVectors; ++i) {
      take(x + i * kLanes32,
           exponent(i) + hn::GatherIndex(kI32, mantissa_logs().data(), hn::ShiftRight<8>(mantissa(i))));
    }
#endif
  }
}

// A row's logarithms add up to less than 2^28.
template <class Load>
HWY_INLINE i32 sum_offset_logs(int count, Load load) {
  VI32 sum = hn::Zero(kI32);
  offset_logs(count, load, [&](int /*x*/, VI32 logs) HWY_ATTR { sum = sum + logs; });
  return hn::GetLane(hn::SumOfLanes(kI32, sum));
}

// The vectors of one row that need logarithms.
struct SplitMemory {
  alignas(kCacheLine) i32 reference[kStripWidth + kLogBatch];
  alignas(kCacheLine) i32 distorted[kStripWidth + kLogBatch];
  alignas(kCacheLine) i32 covariance[kStripWidth + kLogBatch];
  alignas(kCacheLine) i32 residual[kStripWidth + kLogBatch];
  alignas(kCacheLine) i32 signal[kStripWidth + kLogBatch];
};

// split_variance() with no gain limit, for one vector.
HWY_INLINE void split_variances(SplitMemory& list, int first) {
  const hn::ScalableTag<double> real;
  const hn::Rebind<i32, decltype(real)> whole;
  for (int x = first; x < first + kLanes32; x += kLanes32 / 2) {
    const auto a = hn::PromoteTo(real, hn::Load(whole, list.reference + x));
    const auto b = hn::PromoteTo(real, hn::Load(whole, list.distorted + x));
    const auto c = hn::PromoteTo(real, hn::Load(whole, list.covariance + x));
    const auto gain = c / (a + hn::Set(real, kEpsilon));
    hn::Store(truncate_to_i32(b - gain * c), whole, list.residual + x);
    hn::Store(truncate_to_i32(gain * gain * a), whole, list.signal + x);
  }
}

// Adds the sums that need no gain, and lists and splits the vectors that have a pixel which is not flat. In
// them, a pixel that keeps no information gets no covariance, which has the same effect. Returns the length
// of the list. Without `with_reference`, the reference's information is left out.
HWY_INLINE int add_reference_sums(const ReferenceRow& reference, const StripMemory& strip, int count,
                                  bool with_reference, SplitMemory& list, std::span<u64> sums) {
  const VI32 zero = hn::Zero(kI32);
  const VI32 noise = hn::Set(kI32, kNoiseVariance);
  VI32 detailed_count = zero;
  VU64 flat_variance = hn::Zero(kU64);
  int listed = 0;
  for (int x = 0; x < count; x += kLanes32) {
    const VI32 a = hn::Load(kI32, reference.variance + x);
    const VI32 b = hn::Max(hn::Load(kI32, strip.distorted_variance + x), zero);
    const auto detailed = a > hn::Set(kI32, kNoiseVariance - 1);
    detailed_count = detailed_count - hn::VecFromMask(kI32, detailed);
    flat_variance = add_widened(flat_variance, hn::BitCast(kU32, hn::IfThenZeroElse(detailed, b)));
    const VI32 c = hn::Max(hn::Load(kI32, strip.covariance + x), zero);
    hn::Store(hn::Max(a, noise), kI32, list.reference + listed);
    hn::Store(b, kI32, list.distorted + listed);
    hn::Store(hn::IfThenElseZero(hn::And(detailed, b > zero), c), kI32, list.covariance + listed);
    listed += hn::AllFalse(kI32, detailed) ? 0 : kLanes32;
  }
  for (; listed % kLogBatch != 0; listed += kLanes32) {
    hn::Store(noise, kI32, list.reference + listed);
    hn::Store(zero, kI32, list.covariance + listed);
  }
  const i64 detailed = hn::GetLane(hn::SumOfLanes(kI32, detailed_count));
  sums[kFlatCount] -= detailed;
  sums[kFlatVariance] += sum_of_lanes(flat_variance);
  if (!with_reference) {
    for (int x = 0; x < listed; x += kLanes32) split_variances(list, x);
    return listed;
  }

  // The divider works on the split while the other units take logarithms.
  const i32 logs = sum_offset_logs(listed, [&](int x) HWY_ATTR {
    split_variances(list, x);
    return hn::Load(kI32, list.reference + x) + noise;
  });

  // The flat pixels and the padding in the list stood at the noise's variance, where the information is 2048.
  sums[kReferenceInformation] += logs + listed * (kLogOffset - kLogOfNoise) - (listed - detailed) * 2048;
  return listed;
}

// Leaves the noise in `residual`, and returns the sum of its logarithms.
HWY_INLINE i32 sum_noise_logs(SplitMemory& list, int count) {
  return sum_offset_logs(count, [&](int x) HWY_ATTR {
    const VI32 noise =
        hn::Max(hn::Load(kI32, list.residual + x), hn::Zero(kI32)) + hn::Set(kI32, kNoiseVariance);
    hn::Store(noise, kI32, list.residual + x);
    return noise;
  });
}

template <class Limit>
HWY_INLINE i32 sum_signal_logs(const SplitMemory& list, int count, Limit limited) {
  return sum_offset_logs(count, [&](int x) HWY_ATTR {
    return hn::Load(kI32, list.residual + x) +
           limited(hn::Load(kI32, list.signal + x), hn::Load(kI32, list.reference + x));
  });
}

// Rounding keeps order, so limiting the signal is the same as limiting the gain.
HWY_INLINE i32 sum_limited_signal_logs(const SplitMemory& list, int count, double limit) {
  if (limit == 1)
    return sum_signal_logs(list, count,
                           [](VI32 signal, VI32 variance) HWY_ATTR { return hn::Min(signal, variance); });
  const double square = limit * limit;
  if (limit != std::floor(limit)) {
    return sum_signal_logs(list, count, [square](VI32 signal, VI32 variance) HWY_ATTR {
      return hn::Min(signal, multiply_truncate(variance, square));
    });
  }
  // Capping the variance keeps the product in range, and still above every signal.
  const VI32 cap = hn::Set(kI32, static_cast<i32>(std::numeric_limits<i32>::max() / square));
  const VI32 factor = hn::Set(kI32, static_cast<i32>(square));
  return sum_signal_logs(list, count, [&](VI32 signal, VI32 variance) HWY_ATTR {
    return hn::Min(signal, hn::Min(variance, cap) * factor);
  });
}

// Each stage is a short loop of its own, so that the processor overlaps many of their long chains.
static HWY_NOINLINE void add_row_sums(const Strip& strip, const ReferenceRow& reference,
                                      const StripMemory& memory, std::span<const double> gain_limits,
                                      SplitMemory& list, std::span<u64> sums) {
  sums[kFlatCount] += strip.width;
  const int count = add_reference_sums(reference, memory, round_up(strip.width, kLanes16),
                                       strip.with_reference, list, sums);
  const i32 noise_logs = sum_noise_logs(list, count);
  for (std::size_t i = 0; i < gain_limits.size(); ++i) {
    sums[kKeptInformation + i] += sum_limited_signal_logs(list, count, gain_limits[i]) - noise_logs;
  }
}

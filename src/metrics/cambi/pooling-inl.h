// Exact sums of the largest banding values. Included once for each target, after hwy/highway.h.
#if defined(ACUITY_METRICS_CAMBI_POOLING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ACUITY_METRICS_CAMBI_POOLING_INL_H
#undef ACUITY_METRICS_CAMBI_POOLING_INL_H
#else
#define ACUITY_METRICS_CAMBI_POOLING_INL_H
#endif

#include <algorithm>
#include <bit>
#include <functional>

#include "metrics/cambi/measurement.h"
#include "metrics/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::cambi::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;

// The spans below hold whole, aligned vectors of this kind.
inline constexpr hn::CappedTag<f32, 8> kFloats;
inline constexpr std::size_t kFloatLanes = hn::MaxLanes(kFloats);
using Floats = hn::Vec<decltype(kFloats)>;

struct Tally {
  std::size_t count = 0;
  u64 sum = 0;  // with kFractionBits
};

inline f32 value_of_key(u32 key) { return std::bit_cast<f32>(key + kHalfPattern); }
inline u32 key_of_value(f32 value) { return std::bit_cast<u32>(value) - kHalfPattern; }

// Adds the values whose keys are at least `lowest_key`.
inline Tally add_values(Tally tally, std::span<const f32> values, u32 lowest_key) {
  constexpr std::size_t kRun = 1 << 14;  // whose sum is below 2^28, so that binary64 holds it exactly
  const hn::Repartition<double, decltype(kFloats)> doubles;
  const hn::Half<decltype(kFloats)> half;
  const Floats lowest = hn::Set(kFloats, value_of_key(lowest_key));
  for (std::size_t start = 0; start < values.size(); start += kRun) {
    auto sum = hn::Zero(doubles);
    for (std::size_t i = start; i < std::min(start + kRun, values.size()); i += kFloatLanes) {
      const Floats all = hn::Load(kFloats, &values[i]);
      const Floats kept = hn::IfThenElseZero(all >= lowest, all);
      tally.count += hn::CountTrue(kFloats, all >= lowest);
      sum = sum + (hn::PromoteTo(doubles, hn::LowerHalf(half, kept)) +
                   hn::PromoteTo(doubles, hn::UpperHalf(half, kept)));
    }
    tally.sum += static_cast<u64>(hn::GetLane(hn::SumOfLanes(doubles, sum)) * (1 << kFractionBits));
  }
  return tally;
}

inline constexpr int kBucketBits = 16;  // of a key, that differ within a bucket

// The bucket of the value with this rank from the top.
inline u32 find_bucket(std::span<const f32> values, std::size_t rank) {
  constexpr u32 kBuckets = 1U << (kKeyDigits * kDigitBits - kBucketBits);
  // Neighbours are often alike, and would wait for each other on one counter. The last bucket takes the
  // zeros.
  constexpr std::size_t kCounters = 4;
  std::array<std::array<u32, kCounters>, kBuckets + 1> counts{};
  for (std::size_t i = 0; i < values.size(); i += kCounters) {
    for (std::size_t k = 0; k < kCounters; ++k) {
      ++counts[std::min(key_of_value(values[i + k]) >> kBucketBits, kBuckets)][k];
    }
  }
  u32 bucket = kBuckets;
  for (std::size_t above = 0; above < rank;) {
    for (const u32 count : counts[--bucket]) above += count;
  }
  return bucket;
}

// At least `count` of the values are not 0. Overwrites them.
inline u64 sum_of_largest(std::span<f32> values, std::size_t count) {
  const u32 bucket = find_bucket(values, count);
  Tally tally = add_values({}, values, (bucket + 1) << kBucketBits);

  const Floats lowest = hn::Set(kFloats, value_of_key(bucket << kBucketBits));
  const Floats beyond = hn::Set(kFloats, value_of_key((bucket + 1) << kBucketBits));
  f32* end = values.data();
  for (std::size_t i = 0; i < values.size(); i += kFloatLanes) {
    const Floats all = hn::Load(kFloats, &values[i]);
    const auto in_bucket = hn::And(all >= lowest, all < beyond);
    if (!hn::AllFalse(kFloats, in_bucket)) end += hn::CompressStore(all, in_bucket, kFloats, end);
  }
  const std::size_t rest = count - tally.count;
  std::nth_element(values.data(), values.data() + rest - 1, end, std::greater());
  for (const f32 value : values.first(rest)) tally.sum += key_to_fixed(key_of_value(value));
  return tally.sum;
}

}  // namespace acuity::cambi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

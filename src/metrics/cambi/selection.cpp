#include "metrics/cambi/selection.h"

#include <algorithm>
#include <bit>

#include "metrics/cambi/measurement.h"

namespace acuity::cambi {
namespace {

constexpr int kLowBits = 13;
constexpr u32 kLowValues = 1U << kLowBits;
constexpr u32 kHighValues = 1U << (kKeyDigits * kDigitBits - kLowBits);

// That of 0 is larger than any other.
u32 key_of(f32 value) { return std::bit_cast<u32>(value) - kHalfPattern; }

}  // namespace

u64 Selector::sum_of_largest(std::span<const f32> values, u32 count) {
  // The keys of one high part share an exponent, so their count and the sum of their low parts give their
  // sum.
  counts_.assign(kHighValues + 1, 0);
  low_sums_.assign(kHighValues + 1, 0);
  for (const f32 value : values) {
    const u32 high = std::min(key_of(value) >> kLowBits, kHighValues);
    ++counts_[high];
    low_sums_[high] += key_of(value) % kLowValues;
  }
  u64 sum = 0;
  u32 high = kHighValues - 1;
  for (; counts_[high] < count; --high) {
    const u64 base = key_to_fixed(high << kLowBits);
    const u64 ulp = key_to_fixed((high << kLowBits) + 1) - base;
    sum += counts_[high] * base + low_sums_[high] * ulp;
    count -= counts_[high];
  }

  counts_.assign(kLowValues, 0);
  for (const f32 value : values) {
    if (key_of(value) >> kLowBits == high) ++counts_[key_of(value) % kLowValues];
  }
  for (u32 low = kLowValues - 1; count > 0; --low) {
    const u32 taken = std::min(count, counts_[low]);
    sum += taken * key_to_fixed(high << kLowBits | low);
    count -= taken;
  }
  return sum;
}

}  // namespace acuity::cambi

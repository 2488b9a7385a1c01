// The weighted sum of rows, which is the hot loop of every filter.
#include "metrics/float_features/filter.h"
#include "metrics/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/float_features/filter_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "metrics/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::float_features::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;

// Each sum is a serial chain, so several vectors run side by side.
constexpr int kChains = 4;
static_assert(kRowMargin % (kChains * kLanes32) == 0);

void weighted_sum(std::span<const f32> taps, const f32* const* inputs, int width, f32* out) {
  for (int x = 0; x < width; x += kChains * kLanes32) {
    const auto term = [&](std::size_t k, int chain) HWY_ATTR {
      return hn::Set(kF32, taps[k]) * hn::LoadU(kF32, inputs[k] + x + chain * kLanes32);
    };
    VF32 sums[kChains];
    for (int chain = 0; chain < kChains; ++chain) sums[chain] = term(0, chain);
    for (std::size_t k = 1; k < taps.size(); ++k) {
      for (int chain = 0; chain < kChains; ++chain) sums[chain] = sums[chain] + term(k, chain);
    }
    for (int chain = 0; chain < kChains; ++chain) hn::StoreU(sums[chain], kF32, out + x + chain * kLanes32);
  }
}

}  // namespace acuity::float_features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::float_features {
namespace {

void reference_weighted_sum(std::span<const f32> taps, const f32* const* inputs, int width, f32* out) {
  for (int x = 0; x < width; ++x) out[x] = taps[0] * inputs[0][x];
  for (std::size_t k = 1; k < taps.size(); ++k) {
    for (int x = 0; x < width; ++x) out[x] += taps[k] * inputs[k][x];
  }
}

}  // namespace

HWY_EXPORT(weighted_sum);

WeightedSum weighted_sum_for(SimdLevel level) {
  return level == SimdLevel::reference ? reference_weighted_sum : ACUITY_DISPATCH(weighted_sum, level);
}

}  // namespace acuity::float_features
#endif

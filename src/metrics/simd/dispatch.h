// Picks a Highway function by level. Highway's own choice holds for a whole process, and ours for a scorer.
#pragma once

#include <hwy/targets.h>

#include <cstddef>

#include "metrics/simd/level.h"

namespace acuity {

template <class Function, std::size_t kSize>
[[nodiscard]] Function pick_for_level(const Function (&table)[kSize], SimdLevel level) {
  if constexpr (kSize == 1) {
    return table[0];
  } else {
    hwy::ChosenTarget chosen;
    chosen.Update(highway_target(level));
    return table[chosen.GetIndex()];
  }
}

}  // namespace acuity

// For a function that HWY_EXPORT has exported, and a level other than the reference.
#define ACUITY_DISPATCH(function, level) ::acuity::pick_for_level(HWY_DISPATCH_TABLE(function), level)

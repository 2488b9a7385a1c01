// The names of the float features' scores.
#pragma once

#include <fmt/core.h>

#include "metrics/metric.h"

namespace acuity::float_features {

// A score that model files know by a longer name.
[[nodiscard]] inline Output model_input(const std::string& name, int arrival = 0) {
  return {.name = name, .key = fmt::format("VMAF_feature_{}_score", name), .arrival = arrival};
}

// Appends the numerator and denominator of a ratio: of all scales, and then of each.
inline void add_ratio_terms(std::string_view ratio, int scales, std::vector<Output>& outputs) {
  for (int scale = -1; scale < scales; ++scale) {
    const std::string part = scale < 0 ? "" : fmt::format("_scale{}", scale);
    outputs.push_back({fmt::format("{}_num{}", ratio, part)});
    outputs.push_back({fmt::format("{}_den{}", ratio, part)});
  }
}

}  // namespace acuity::float_features

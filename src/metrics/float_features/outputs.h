// The names of the float features' scores.
#pragma once

#include <fmt/core.h>

#include "metrics/metric.h"

namespace acuity::float_features {

// A score that model files know by a longer name.
[[nodiscard]] inline Output model_input(const std::string& name, int arrival = 0) {
  return {.name = name, .key = fmt::format("VMAF_feature_{}_score", name), .arrival = arrival};
}

}  // namespace acuity::float_features

// The names of the float features' scores, and the decibels of float_psnr and float_ansnr.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "metrics/metric.h"

namespace acuity::float_features {

// A score that model files know by a longer name.
[[nodiscard]] inline Output model_input(const std::string& name, int arrival = 0) {
  return {.name = name, .key = fmt::format("VMAF_feature_{}_score", name), .arrival = arrival};
}

[[nodiscard]] inline double decibel_cap(int bits) { return 6 * bits + 12; }

// Of a squared error in 8-bit levels, summed over `count` samples.
[[nodiscard]] inline double peak_decibels(double squared_error, double count, int bits) {
  const double peak = std::ldexp((1 << bits) - 1, 8 - bits);
  return std::min(10 * std::log10(peak * peak * count / std::max(squared_error, 1e-10)), decibel_cap(bits));
}

}  // namespace acuity::float_features

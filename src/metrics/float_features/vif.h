// Float VIF's work on pixels: from two luma planes to the information of each scale.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "metrics/metric.h"
#include "metrics/resampling.h"

namespace acuity::float_features {

inline constexpr int kVifScales = 4;

struct VifSettings {
  Format format;
  int width;  // after prescaling
  int height;
  ResizeMethod prescale_method;
  std::array<std::vector<f32>, kVifScales> windows;
  f32 gain_limit;
  double noise;  // the variance that the eye adds
  bool skip_scale0;
};

// Fills two sums for each scale: the information that survives, and that of the reference.
[[nodiscard]] std::unique_ptr<Meter> make_vif_meter(const VifSettings& settings, SimdLevel level);

}  // namespace acuity::float_features

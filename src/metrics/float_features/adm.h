// Float ADM's work on pixels: from two luma planes to the pooled detail of each scale.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "metrics/metric.h"

namespace acuity::float_features {

inline constexpr int kAdmScales = 4;

// The bands, in the order horizontal, vertical, diagonal.
inline constexpr int kBands = 3;
using BandWeights = std::array<f32, kBands>;

// The sums of one scale: the reference's detail, what the distorted picture restores, and what it adds.
enum class Detail { original, restored, added };
inline constexpr int kDetailKinds = 3;

struct AdmSettings {
  Format format;
  std::array<BandWeights, kAdmScales> weights;
  double gain_limit;
  double noise_weight;
  double norm;  // the exponent of pooling
  bool masking;
};

// Fills kDetailKinds sums for each scale.
[[nodiscard]] std::unique_ptr<Meter> make_adm_meter(const AdmSettings& settings, SimdLevel level);

}  // namespace acuity::float_features

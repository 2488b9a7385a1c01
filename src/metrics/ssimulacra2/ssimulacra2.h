// SSIMULACRA 2: three maps of error, for three planes at up to six scales.
#pragma once

#include "metrics/float_sum/float_sum.h"
#include "metrics/linear_rgb/linear_rgb.h"

namespace acuity::ssimulacra2 {

#include "metrics/ssimulacra2/kernel_parameters.h"

using linear_rgb::kChannels;

inline constexpr int kMostScales = 6;
inline constexpr int kGroupWords = kNorms * float_sum::kSumWords;

// A group is one plane at one scale. With fewer than six scales, planes slide onto the weights of others.
using GroupWeights = std::array<double, kNorms>;
extern const std::array<GroupWeights, kChannels * kMostScales> kWeights;

struct Scale {
  int width = 0;
  int height = 0;
};

// A frame's sums are those of each group, for each reading in turn.
struct Geometry {
  std::vector<linear_rgb::Reading> readings;
  std::vector<Scale> scales;

  [[nodiscard]] int scale_count() const { return static_cast<int>(scales.size()); }
  [[nodiscard]] int group(int plane, int scale) const { return plane * scale_count() + scale; }
  [[nodiscard]] int first_word(int reading, int plane, int scale) const {
    return (reading * kChannels * scale_count() + group(plane, scale)) * kGroupWords;
  }
  // kNoMaps, kAddedEdges or kAllMaps. The sums of the others stay 0.
  [[nodiscard]] int wanted(int plane, int scale) const {
    const GroupWeights& weights = kWeights.at(group(plane, scale));
    if (weights == GroupWeights{}) return kNoMaps;
    return weights == GroupWeights{0, weights[1], 0, 0, weights[kMaps + 1], 0} ? kAddedEdges : kAllMaps;
  }
};

// The meters refer to the geometry.
[[nodiscard]] std::unique_ptr<Meter> make_reference_meter(const Geometry& geometry);
[[nodiscard]] std::unique_ptr<Meter> make_simd_meter(const Geometry& geometry, SimdLevel level);

// X, Y and B of `count` pixels, with the slack of linear_rgb's rows.
using OpponentRows = void (*)(const linear_rgb::RowSet& light, int count, const linear_rgb::RowSet& planes);
[[nodiscard]] OpponentRows simd_opponent_rows(SimdLevel level);

}  // namespace acuity::ssimulacra2

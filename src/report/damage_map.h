// Where in a picture an encode is damaged.
#pragma once

#include <optional>
#include <string>

#include "run/inspection.h"

namespace acuity {

struct DamageMap {
  int width = 0;
  int height = 0;
  std::string levels;  // a byte for each cell, row by row: 0 is intact, and 255 as `legend` says or worse
  std::string legend;
};

// The first metric of a run that has a map of its own, with the options that it took.
[[nodiscard]] std::optional<FeatureRequest> find_mapping_metric(const std::optional<RunDescription>& run);

// A guide for the eye, from the luma's SSIM.
[[nodiscard]] DamageMap map_ssim(const PictureBuffer& original, const PictureBuffer& encode);
// The largest value of that metric's map in each cell. Without one, map_ssim().
[[nodiscard]] DamageMap map_damage(const MatchedFrame& pair, const std::optional<FeatureRequest>& metric);

}  // namespace acuity

// The pictures and options with which `acuity check` reaches every variant of every metric's kernels.
#pragma once

#include <vector>

#include "cli/check/sample.h"

namespace acuity::check {

// Always the same. They are as small as the metrics allow, and no multiple of a tile.
[[nodiscard]] std::vector<Sample> small_samples();

// 1080p, which has enough work groups to keep a GPU busy, and so to bring out its races.
[[nodiscard]] Sample large_sample();

}  // namespace acuity::check

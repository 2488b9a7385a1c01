// The filter of one resampling pass, with zimg's positions and roundings.
#pragma once

#include <vector>

#include "core/numbers.h"

namespace acuity::hdr {

enum class Filter { bilinear, bicubic, lanczos };

// The samples of a plane along one direction.
struct Axis {
  int size = 0;
  double offset = 0;  // of their centres, in samples: 0.25 for subsampled chroma that is sited on the left

  bool operator==(const Axis&) const = default;
};

inline constexpr int kWeightBits = 14;

// Integer weights add up to 2^kWeightBits, and their sum is rounded to the nearest, ties up.
// Binary32 taps are added with fused multiply-adds, in rising order: the even ones into one sum and the odd
// ones into another, which are then added. A vertical pass also does that before taps 8, 16 and so on, and
// goes on with the result as the even sum. A late_tap() is left out, and is fused into the final result.
struct Taps {
  int count = 0;
  std::vector<i32> starts;   // for each result, the sample under its first tap
  std::vector<f32> weights;  // tap 0 of all results, then tap 1, and so on

  [[nodiscard]] f32 weight(int tap, int position) const { return weights[tap * starts.size() + position]; }
};

// -1 for none. It is how GCC contracts zimg's AVX2 code, with which the published scores were made.
[[nodiscard]] constexpr int late_tap(int count, bool vertical) {
  if (!vertical || count % 8 < 2 || count % 8 > 3) return -1;
  return count == 2 ? 0 : count / 8 * 8 + 1;
}

[[nodiscard]] Taps make_taps(Filter filter, Axis from, Axis to, bool integer);

}  // namespace acuity::hdr

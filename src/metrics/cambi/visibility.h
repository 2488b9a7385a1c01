// CAMBI's tables: which steps between 10-bit levels can be seen, and how much they weigh.
#pragma once

#include <span>
#include <vector>

#include "metrics/cambi/measurement.h"

namespace acuity::cambi {

enum class Eotf { bt1886, pq };

// Steps of 1 to `count` levels. One is seen where it changes the luminance by more than the share
// `contrast`, except well below `darkest` cd/m^2.
[[nodiscard]] std::vector<Step> visible_steps(Eotf eotf, int count, double contrast, double darkest);

// About 1 / m, for m up to the area of the largest window. Entry 0 is 0.
[[nodiscard]] std::span<const f32> reciprocals();

}  // namespace acuity::cambi

// The stretches of a long clip that stand for all of it.
#pragma once

#include <optional>
#include <vector>

#include "acuity/scorer.h"

namespace acuity::search {

// None if the clip is to be encoded whole. `seconds` is the user's length for all of them together.
[[nodiscard]] std::vector<FrameRange> choose_stretches(std::int64_t frames, double frame_rate,
                                                       std::optional<double> seconds);

// Of a stretch of so many frames. Its first has no motion and is a key frame, and an encoder spends little on
// the last ones, which nothing follows.
[[nodiscard]] FrameRange counted_part(std::int64_t frames);

}  // namespace acuity::search

// Moves frames from the inputs to the scorer.
#pragma once

#include <cstdint>
#include <exception>

#include "acuity/scorer.h"
#include "input/input_pair.h"

namespace acuity {

struct FeedResult {
  std::int64_t frames = 0;     // pairs pushed
  std::exception_ptr failure;  // what ended the clip early; the frames before it have been scored
};

// Skips, pushes up to the limit or the end of the shorter input, and finishes the scorer.
[[nodiscard]] FeedResult feed(const PairRequest& request, InputPair& inputs, Scorer& scorer,
                              const WarningSink& warn);

}  // namespace acuity

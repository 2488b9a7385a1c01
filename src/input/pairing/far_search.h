// Finds where two clips show the same pictures again, when nothing nearby fits.
#pragma once

#include "input/pairing/timeline.h"

namespace acuity {

struct FarMatch {
  std::optional<Pair> pair;   // the first of a run of pairs, to within a frame or two
  bool in_step = false;       // it lies where the time stamps lead anyway
  bool out_of_reach = false;  // a pipe cut the search short
};

// Searches `seconds` of each clip, from the frames of `from` on, and no further than the first match. It
// keeps a kilobyte for each frame searched. With `lost`, the frames of `from` are foreign, so a still scene
// is a match too.
[[nodiscard]] FarMatch search_far(const Timeline& timeline, const Pair& from, double seconds, bool lost);

// Whether these frames of a clip, and the next, are black, bars or a slate, and then a cut.
[[nodiscard]] bool is_leader(Track& track, std::int64_t first, std::int64_t end);

}  // namespace acuity

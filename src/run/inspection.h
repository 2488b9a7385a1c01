// Looks into the inputs of a run, without scoring them. Everything here throws Error.
#pragma once

#include <span>

#include "input/picture_buffer.h"
#include "run/comparison.h"

namespace acuity {

// Decodes at most the first picture. With `count_frames`, `expected_frames` is exact, skipped frames
// included: that reads the packets, and decodes them only where they do not tell.
[[nodiscard]] SourceInfo probe_input(const InputRequest& input, OpenOptions options, bool count_frames);

// A pair as the metrics see it.
struct MatchedFrame {
  std::int64_t frame = 0;
  std::int64_t encode_frame = 0;
  PictureBuffer reference;
  PictureBuffer distorted;
  Colour colour;
  std::array<Colour, 2>
      own_colours;  // of the reference and of the distorted picture, as far as they are known
  SourceTraits source;
  std::vector<PictureBuffer> rgb;  // of both, if they were asked for and `source` has them
};

// Opens the inputs anew, and hands `sink` those of `frames` that have a partner, in rising order. The
// request's range does not matter.
void read_matched_frames(const ComparisonRequest& request, int encode, std::span<const std::int64_t> frames,
                         const std::function<void(MatchedFrame&&)>& sink, bool with_rgb = false);

}  // namespace acuity

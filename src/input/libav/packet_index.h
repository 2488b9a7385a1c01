// Numbers an input's frames from its packets, without decoding them.
#pragma once

#include "input/libav/decoder.h"

namespace acuity::libav {

// Both functions give none unless each packet is sure to be one frame, with a time of its own. `first_pts` is
// that of the first picture that a decoder gives.

struct SeekPlan {
  KeyPacket key;                    // where decoding starts
  std::int64_t key_frame = 0;       // its number
  std::int64_t frame = 0;           // the one asked for, or the last if the clip is shorter
  std::vector<std::int64_t> times;  // of the frames from the one to the other, if the stamps are right
};

[[nodiscard]] std::optional<SeekPlan> plan_seek(const Origin& origin, std::int64_t first_pts,
                                                std::int64_t frame);
[[nodiscard]] std::optional<std::int64_t> count_by_packets(const Origin& origin, std::int64_t first_pts);

}  // namespace acuity::libav

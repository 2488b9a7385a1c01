// Looks through a source once, so that its sample has the same mix of scenes. On clips of some 45 scenes that
// about halves the error of evenly spread stretches.
#pragma once

#include "search/ffmpeg.h"

namespace acuity::search {

// The logarithms of the mean differences of luma between neighbours in a row, and between frames.
using Activity = std::array<double, 2>;

// Of each `length` frames in turn. `input` are FFmpeg's arguments for the source's video.
[[nodiscard]] std::vector<Activity> survey_activity(const std::string& ffmpeg, const Arguments& input,
                                                    double frame_rate, std::int64_t length,
                                                    const std::atomic<bool>* cancel,
                                                    const std::function<void(std::int64_t frames)>& progress);

// Splits the parts into `count` equal groups of like ones, and gives the most typical of each, in rising
// order. There must be at least so many parts.
[[nodiscard]] std::vector<std::size_t> typical_parts(std::span<const Activity> parts, std::size_t count);

}  // namespace acuity::search

#include "search/sample.h"

#include <algorithm>
#include <array>

namespace acuity::search {
namespace {

constexpr double kLongestWholeClip = 30.05;  // in seconds, as the two below; 900 frames of NTSC take 30.03
constexpr double kShortestSample = 15;
constexpr double kLongestSample = 180;
// Shorter stretches would meet more scenes, but encode worse: by 0.8 of VMAF for 24 frames of x264, against
// 0.4 for 36 and 0.3 for 72.
constexpr double kShortestStretchSeconds = 1.5;
constexpr double kShortestStretchFrames = 36;
// Primes, so that the stretches fall on different parts of whatever the clip repeats.
constexpr std::array kCounts{1, 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61};
constexpr double kSampledShare = 0.2;
constexpr double kFewestFrames = 8;

}  // namespace

std::vector<FrameRange> choose_stretches(std::int64_t frames, double frame_rate,
                                         std::optional<double> seconds) {
  const auto length = static_cast<double>(frames);
  if (!seconds && length <= kLongestWholeClip * frame_rate) return {};
  const double budget =
      std::max(kFewestFrames, seconds ? *seconds * frame_rate
                                      : std::clamp(kSampledShare * length, kShortestSample * frame_rate,
                                                   kLongestSample * frame_rate));
  if (budget >= length) return {};
  const double most = budget / std::max(kShortestStretchSeconds * frame_rate, kShortestStretchFrames);
  const int count = *std::prev(std::upper_bound(kCounts.begin() + 1, kCounts.end(), most));
  const auto each = static_cast<std::int64_t>(budget / count);
  const double part = length / count;
  std::vector<FrameRange> stretches;
  for (int i = 0; i < count; ++i) {
    const auto first = static_cast<std::int64_t>((i + 0.5) * part - static_cast<double>(each) / 2);
    stretches.push_back({first, first + each});
  }
  return stretches;
}

FrameRange counted_part(std::int64_t frames) { return {frames > 4 ? 2 : 0, frames - frames / 8}; }

}  // namespace acuity::search

#include "search/survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "results/statistics.h"

namespace acuity::search {
namespace {

// Picked out and not averaged, which would lose the fine detail.
constexpr std::size_t kSurveyColumns = 512;
constexpr std::size_t kSurveyRows = 32;
constexpr std::size_t kSurveyPixels = kSurveyColumns * kSurveyRows;

double log_difference(std::string_view one, std::string_view other) {
  constexpr double kFloor = 0.1;  // still and flat pictures are all alike
  int sum = 0;
  for (std::size_t i = 0; i < other.size(); ++i)
    sum += std::abs(static_cast<unsigned char>(one[i]) - static_cast<unsigned char>(other[i]));
  return std::log(kFloor + sum / static_cast<double>(other.size()));
}

void choose_among(std::span<const Activity> parts, std::span<std::size_t> group, std::size_t count,
                  std::vector<std::size_t>& chosen) {
  Activity centre{};
  Activity spread{};
  for (std::size_t axis = 0; axis < centre.size(); ++axis) {
    for (const std::size_t part : group)
      centre[axis] += parts[part][axis] / static_cast<double>(group.size());
    for (const std::size_t part : group) spread[axis] += std::pow(parts[part][axis] - centre[axis], 2);
  }
  if (count == 1) {
    chosen.push_back(std::ranges::min(group, {}, [&](std::size_t part) {
      return std::hypot(parts[part][0] - centre[0], parts[part][1] - centre[1]);
    }));
    return;
  }
  const std::size_t axis = spread[1] > spread[0] ? 1 : 0;
  std::ranges::sort(group, {}, [&](std::size_t part) { return std::pair(parts[part][axis], part); });
  const std::size_t cut = group.size() * (count / 2) / count;
  choose_among(parts, group.first(cut), count / 2, chosen);
  choose_among(parts, group.subspan(cut), count - count / 2, chosen);
}

}  // namespace

std::vector<Activity> survey_activity(const std::string& ffmpeg, const Arguments& input, double frame_rate,
                                      std::int64_t length, const std::atomic<bool>* cancel,
                                      const std::function<void(std::int64_t frames)>& progress) {
  // At a constant rate, a frame's number tells its time.
  const Arguments output{
      "-vf",   fmt::format("scale={}:{}:flags=neighbor,format=gray", kSurveyColumns, kSurveyRows),
      "-r",    fmt::format("{}", frame_rate),
      "-f",    "rawvideo",
      "pipe:1"};
  std::vector<Activity> parts;
  std::vector<double> detail;
  std::vector<double> motion;
  std::string pending;
  std::string before;
  FfmpegRun(ffmpeg, joined({input, output}), cancel).finish([&](std::string_view bytes) {
    for (pending += bytes; pending.size() >= kSurveyPixels; pending.erase(0, kSurveyPixels)) {
      const std::string_view frame = std::string_view(pending).substr(0, kSurveyPixels);
      detail.push_back(log_difference(frame, frame.substr(1)));
      motion.push_back(log_difference(frame, before.empty() ? frame : before));
      before = frame;
      if (std::ssize(detail) < length) continue;
      // Medians, which a cut does not move.
      parts.push_back({Distribution(std::exchange(detail, {})).median(),
                       Distribution(std::exchange(motion, {})).median()});
      progress(std::ssize(parts) * length);
    }
  });
  return parts;
}

std::vector<std::size_t> typical_parts(std::span<const Activity> parts, std::size_t count) {
  std::vector<std::size_t> all(parts.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::size_t> chosen;
  choose_among(parts, all, count, chosen);
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace acuity::search

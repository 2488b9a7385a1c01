#include "model/bootstrap.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace acuity::model {
namespace {

constexpr std::size_t kMembersOnStack = 128;

// Half the span over which the slope of the transform is measured.
constexpr double kSlopeStep = 0.01;

double percentile(std::span<const double> sorted, double percent) {
  const double position = percent * static_cast<double>(sorted.size() - 1) / 100;
  const double below = std::floor(position);
  const double above = std::ceil(position);
  const double low = sorted[static_cast<std::size_t>(below)];
  const double high = sorted[static_cast<std::size_t>(above)];
  return below == above ? low : low * (above - position) + high * (position - below);
}

// Sorting needs a strict weak order, which `<` is not once there is a NaN.
bool less_with_nan_last(double a, double b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

}  // namespace

void predict_bootstrap(std::span<const Predictor> members, std::span<const double> features,
                       std::span<double> scores) {
  const std::size_t count = members.size();
  std::array<double, kMembersOnStack> on_stack{};
  std::vector<double> on_heap(count > kMembersOnStack ? count : 0);
  const std::span<double> raw(on_heap.empty() ? on_stack.data() : on_heap.data(), count);

  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    raw[i] = members[i].raw_score(features);
    scores[i] = members[i].finish(raw[i]);
    sum += raw[i];
  }
  const double mean = sum / static_cast<double>(count);

  double squares = 0;
  for (const double score : raw) squares += (score - mean) * (score - mean);
  const double deviation = std::sqrt(squares / static_cast<double>(count));

  std::sort(raw.begin(), raw.end(), less_with_nan_last);

  // The statistics are of raw scores, and go through the first member's transform and clip.
  const Predictor& first = members.front();
  const double slope = (first.finish(mean + kSlopeStep) - first.finish(mean - kSlopeStep)) / (2 * kSlopeStep);
  scores[count] = first.finish(mean);
  scores[count + 1] = deviation * slope;
  scores[count + 2] = first.finish(percentile(raw, 2.5));
  scores[count + 3] = first.finish(percentile(raw, 97.5));
}

}  // namespace acuity::model

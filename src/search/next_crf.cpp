#include "search/next_crf.h"

#include <algorithm>
#include <cmath>

#include "rates/pchip.h"

namespace acuity::search {
namespace {

constexpr double kWidestMargin = 20;

// A score on a scale on which halving the distortion adds about 1, and where a usual CRF lands on that scale.
struct Straightened {
  double value = 0;
  std::optional<double> usual;
};

Straightened straighten(const Target& target, double score) {
  const auto odds = [](double share) {
    share = std::clamp(share, 1e-4, 1 - 1e-5);
    return std::log2(share / (1 - share));
  };
  constexpr double kDecibelsPerDoubling = 2.7;
  if (target.subject.better == Better::lower) return {-std::log2(std::max(score, 1e-6))};
  // A model's score levels off below 100 in still scenes, and runs into its clipping in busy ones.
  if (target.of_model && target.limit < 100) return {odds(std::min(score, 100.0) / 101), odds(95.0 / 101)};
  if (target.limit < 1) return {odds(score), odds(0.99)};
  return {score / kDecibelsPerDoubling};
}

// Where one target's margin is expected to reach 0. The attempts are in order.
double crossing(const CrfScale& scale, std::span<const Attempt> attempts, std::size_t target) {
  std::vector<double> x;
  std::vector<double> y;
  for (const Attempt& attempt : attempts) {
    x.push_back(attempt.steps);
    y.push_back(attempt.margins[target]);
  }
  const auto missed =
      static_cast<std::size_t>(std::ranges::find_if(y, [](double margin) { return margin < 0; }) - y.begin());
  if (missed > 0 && missed < y.size()) return find_root(Pchip(x, y), x[missed - 1], x[missed]);

  const std::size_t end = missed == 0 ? 0 : y.size() - 1;
  double fall = 1 / scale.doubling;
  if (y.size() > 1) {
    const std::size_t neighbour = missed == 0 ? 1 : end - 1;
    // Going a little too far gives a probe on the other side, and interpolating is surer.
    fall = 0.85 * std::max((y[neighbour] - y[end]) / (x[end] - x[neighbour]), fall / 5);
  }
  return x[end] + y[end] / fall;
}

int nearest_within(double steps, int lowest, int highest) {
  return static_cast<int>(std::clamp<double>(std::round(steps), lowest, highest));
}

}  // namespace

bool Target::is_met_by(double score) const {
  return subject.better == Better::lower ? score <= limit : score >= limit;
}

double Target::margin(double score) const {
  if (std::isnan(score)) return -kWidestMargin;
  const double margin = straighten(*this, score).value - straighten(*this, limit).value;
  return is_met_by(score) ? std::clamp(margin, 0.0, kWidestMargin)
                          : std::clamp(margin, -kWidestMargin, -1e-9);
}

double Attempt::least_margin() const { return std::ranges::min(margins); }

int first_steps(const CrfScale& scale, std::span<const Target> targets) {
  std::vector<double> margins;
  for (const Target& target : targets) {
    const Straightened limit = straighten(target, target.limit);
    margins.push_back(limit.usual.value_or(limit.value) - limit.value);
  }
  // The guess is rough, and the ends of the scale tell least about the rest.
  return nearest_within(scale.usual + std::clamp(std::ranges::min(margins), -1.5, 2.0) * scale.doubling,
                        scale.lowest, scale.highest);
}

std::optional<int> next_steps(const CrfScale& scale, std::vector<Attempt> attempts) {
  std::ranges::sort(attempts, {}, &Attempt::steps);
  const auto miss = std::ranges::find_if(attempts, [](const Attempt& one) { return one.least_margin() < 0; });
  int lowest = miss == attempts.begin() ? scale.lowest : std::prev(miss)->steps + 1;
  int highest = miss == attempts.end() ? scale.highest : miss->steps - 1;
  if (lowest > highest) return std::nullopt;

  // Scores that are flat or jump would have interpolation creep along. These bound it by twice a bisection.
  const int count = static_cast<int>(attempts.size());
  const int stride = count > 3 ? (1 << std::min(count - 3, 20)) - 1 : 0;
  if (miss == attempts.begin()) {
    highest = std::max(lowest, highest - stride);
  } else if (miss == attempts.end()) {
    lowest = std::min(highest, lowest + stride);
  } else if (count >= 5 && count % 2 == 1) {
    return (lowest + highest) / 2;
  }
  double steps = scale.highest;
  for (std::size_t target = 0; target < attempts.front().margins.size(); ++target)
    steps = std::min(steps, crossing(scale, attempts, target));
  return nearest_within(steps, lowest, highest);
}

}  // namespace acuity::search

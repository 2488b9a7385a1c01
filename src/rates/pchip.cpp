#include "rates/pchip.h"

#include <algorithm>
#include <cmath>

namespace acuity {
namespace {

struct Chord {
  double width = 0;
  double slope = 0;
};

// A weighted harmonic mean, and flat at a peak.
double inner_slope(const Chord& before, const Chord& after) {
  if (before.slope * after.slope <= 0) return 0;
  const double weight_before = before.width + 2 * after.width;
  const double weight_after = 2 * before.width + after.width;
  return (weight_before + weight_after) / (weight_before / before.slope + weight_after / after.slope);
}

// That of the parabola through the last three points, as far as it keeps the curve's shape.
double end_slope(const Chord& outer, const Chord& inner) {
  const double slope = outer.slope + (outer.slope - inner.slope) * outer.width / (outer.width + inner.width);
  if (slope * outer.slope <= 0) return 0;
  return std::abs(slope) > 3 * std::abs(outer.slope) ? 3 * outer.slope : slope;
}

}  // namespace

Pchip::Pchip(std::vector<double> x, std::vector<double> y) : x_(std::move(x)), y_(std::move(y)) {
  std::vector<Chord> chords;
  for (std::size_t i = 1; i < x_.size(); ++i)
    chords.push_back({x_[i] - x_[i - 1], (y_[i] - y_[i - 1]) / (x_[i] - x_[i - 1])});
  slopes_.assign(x_.size(), chords.at(0).slope);
  if (chords.size() == 1) return;
  for (std::size_t i = 1; i < chords.size(); ++i) slopes_[i] = inner_slope(chords[i - 1], chords[i]);
  slopes_.front() = end_slope(chords[0], chords[1]);
  slopes_.back() = end_slope(chords.back(), chords[chords.size() - 2]);
}

double Pchip::operator()(double x) const {
  const auto i = static_cast<std::size_t>(std::upper_bound(x_.begin() + 1, x_.end() - 1, x) - x_.begin() - 1);
  const double width = x_[i + 1] - x_[i];
  const double t = (x - x_[i]) / width;
  return y_[i] + (y_[i + 1] - y_[i]) * t * t * (3 - 2 * t) +
         width * t * (1 - t) * (slopes_[i] * (1 - t) - slopes_[i + 1] * t);
}

// Simpson's rule is exact for each cubic piece.
double Pchip::mean(double from, double to) const {
  const Pchip& curve = *this;
  double area = 0;
  for (std::size_t i = 1; i < x_.size(); ++i) {
    const double left = std::max(from, x_[i - 1]);
    const double right = std::min(to, x_[i]);
    if (left < right)
      area += (right - left) / 6 * (curve(left) + 4 * curve((left + right) / 2) + curve(right));
  }
  return area / (to - from);
}

}  // namespace acuity

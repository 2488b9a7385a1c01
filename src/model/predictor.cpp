#include "model/predictor.h"

#include <algorithm>

namespace acuity::model {
namespace {

// The first and last segments extend without end.
double interpolate(std::span<const Knot> knots, double x) {
  std::size_t segment = 0;
  while (segment + 2 < knots.size() && knots[segment + 1].x <= x) ++segment;
  const Knot& left = knots[segment];
  const Knot& right = knots[segment + 1];
  if (left.y == right.y) return left.y;
  const double slope = (right.y - left.y) / (right.x - left.x);
  return slope * x + (left.y - left.x * slope);
}

}  // namespace

double Transform::apply(double score) const {
  double result = score;
  if (const auto& [p0, p1, p2] = polynomial; p0 || p1 || p2) {
    result = p0.value_or(0);
    if (p1) result += *p1 * score;
    if (p2) result += *p2 * score * score;
  }
  if (!knots.empty()) result = interpolate(knots, result);
  if (at_most_input) result = std::min(result, score);
  if (at_least_input) result = std::max(result, score);
  return result;
}

double Predictor::raw_score(std::span<const double> features) const {
  std::array<double, kMaxInputs> x{};
  for (std::size_t i = 0; i < inputs.size(); ++i) x[i] = inputs[i].rescale.apply(features[inputs[i].feature]);

  if (chroma_correction) {
    // Both values are read back from their rescaled form, which can change their last bits.
    const auto [strength, speed, adm] = *chroma_correction;
    if (inputs[speed].rescale.undo(x[speed]) == 0) {
      x[speed] = inputs[speed].rescale.apply(-strength * inputs[adm].rescale.undo(x[adm]) + strength);
    }
  }
  return score_rescale.undo(svr.evaluate(std::span(x).first(inputs.size())));
}

double Predictor::finish(double raw) const {
  double score = transform ? transform->apply(raw) : raw;
  if (clip) {
    if (score < clip->low) score = clip->low;
    if (score > clip->high) score = clip->high;
  }
  return score;
}

}  // namespace acuity::model

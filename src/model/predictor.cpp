#include "model/predictor.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace acuity::model {
namespace {

// By repeated squaring, which rounds differently from std::pow.
double integer_power(double base, int exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result *= base;
    base *= base;
  }
  return result;
}

// The sum over all vectors v of coefficient * shape(sum of term(x[i], v[i])), in the file's order.
template <typename Term, typename Shape>
double weighted_sum(const Svr& svr, std::span<const double> x, Term term, Shape shape) {
  const double* component = svr.components.data();
  double total = 0;
  for (const Svr::SupportVector& vector : svr.vectors) {
    double sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      sum += term(x[i], (vector.present >> i & 1) != 0 ? *component++ : 0.0);
    }
    total += vector.coefficient * shape(sum);
  }
  return total;
}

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

double Svr::evaluate(std::span<const double> x) const {
  if (kernel == Kernel::rbf) {
    const auto squared_difference = [](double a, double b) { return (a - b) * (a - b); };
    const auto gaussian = [this](double distance) { return std::exp(-gamma * distance); };
    return weighted_sum(*this, x, squared_difference, gaussian) - rho;
  }
  const auto product = [](double a, double b) { return a * b; };
  const auto shape = [this](double dot) {
    if (kernel == Kernel::polynomial) return integer_power(gamma * dot + coef0, degree);
    if (kernel == Kernel::sigmoid) return std::tanh(gamma * dot + coef0);
    return dot;
  };
  return weighted_sum(*this, x, product, shape) - rho;
}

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

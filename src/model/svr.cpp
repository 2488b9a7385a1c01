#include "model/svr.h"

#include <cmath>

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

}  // namespace acuity::model

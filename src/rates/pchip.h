// The piecewise cubic Hermite curve of Fritsch and Butland, which rises and falls only where its points do.
#pragma once

#include <vector>

namespace acuity {

class Pchip {
 public:
  // At least two points, whose `x` rises strictly. Two give a straight line.
  Pchip(std::vector<double> x, std::vector<double> y);

  [[nodiscard]] double first() const { return x_.front(); }
  [[nodiscard]] double last() const { return x_.back(); }

  // Both take places from first() to last().
  [[nodiscard]] double operator()(double x) const;
  [[nodiscard]] double mean(double from, double to) const;

 private:
  std::vector<double> x_;
  std::vector<double> y_;
  std::vector<double> slopes_;
};

// Where a function changes its sign between two places, to the last bit.
template <class Function>
[[nodiscard]] double find_root(const Function& function, double from, double to) {
  const bool starts_below = function(from) < 0;
  for (int halving = 0; halving < 64; ++halving) {
    const double middle = (from + to) / 2;
    ((function(middle) < 0) == starts_below ? from : to) = middle;
  }
  return from;
}

}  // namespace acuity

#include "report/damage_map.h"

#include <algorithm>
#include <cmath>

namespace acuity {
namespace {

constexpr int kMostCells = 240;  // along the longer side
constexpr int kSmallestCell = 4;
constexpr double kFullDamage = 0.5;

struct Window {
  int left, top, right, bottom;
};

// With samples scaled to the range 0 to 1, and the usual constants.
template <class Sample>
double window_ssim(const Plane& reference, const Plane& encode, const Window& window, double peak) {
  double sum_a = 0;
  double sum_b = 0;
  double squares = 0;
  double products = 0;
  for (int y = window.top; y < window.bottom; ++y) {
    for (int x = window.left; x < window.right; ++x) {
      const double a = reference.row<Sample>(y)[x];
      const double b = encode.row<Sample>(y)[x];
      sum_a += a;
      sum_b += b;
      squares += a * a + b * b;
      products += a * b;
    }
  }
  const double count = (window.right - window.left) * (window.bottom - window.top);
  const double mean_product = sum_a * sum_b / (count * count * peak * peak);
  const double mean_squares = (sum_a * sum_a + sum_b * sum_b) / (count * count * peak * peak);
  const double covariance = products / (count * peak * peak) - mean_product;
  const double variances = squares / (count * peak * peak) - mean_squares;
  constexpr double kC1 = 0.01 * 0.01;
  constexpr double kC2 = 0.03 * 0.03;
  return (2 * mean_product + kC1) * (2 * covariance + kC2) / ((mean_squares + kC1) * (variances + kC2));
}

}  // namespace

DamageMap map_damage(const Format& format, const Plane& reference, const Plane& encode) {
  const int cell =
      std::max(kSmallestCell, (std::max(format.width, format.height) + kMostCells - 1) / kMostCells);
  DamageMap map{(format.width + cell - 1) / cell, (format.height + cell - 1) / cell};
  const auto ssim = format.bits > 8 ? window_ssim<std::uint16_t> : window_ssim<std::uint8_t>;
  for (int y = 0; y < format.height; y += cell) {
    for (int x = 0; x < format.width; x += cell) {
      // Twice the cell's size, so that the edges of a codec's blocks fall inside some windows.
      const Window window{std::max(0, x - cell / 2), std::max(0, y - cell / 2),
                          std::min(format.width, x + cell + cell / 2),
                          std::min(format.height, y + cell + cell / 2)};
      const double damage = (1 - ssim(reference, encode, window, (1 << format.bits) - 1)) / kFullDamage;
      map.levels += static_cast<char>(std::lround(255 * std::clamp(damage, 0.0, 1.0)));
    }
  }
  return map;
}

}  // namespace acuity

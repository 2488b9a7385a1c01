#include "input/signature.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace acuity {
namespace {

constexpr int kMostRowsInCell = 6;
// In 8-bit steps. It keeps the noise of a flat picture from being magnified into a pattern.
constexpr double kLeastSpread = 4;

using Means = std::array<double, Signature::kCells>;

// Of cell `index` among `count`. Cells overlap where there are fewer samples than cells.
std::pair<int, int> cell_bounds(int index, int count, int samples) {
  const int first = index * samples / count;
  return {first, std::max((index + 1) * samples / count, first + 1)};
}

// `Sum` holds kMostRowsInCell samples.
template <class Sample, class Sum>
Means cell_means(const Plane& luma) {
  Means means;
  std::array<Sum, kMaxSide> columns;
  for (int row = 0; row < Signature::kRows; ++row) {
    const auto [top, bottom] = cell_bounds(row, Signature::kRows, luma.height);
    const int rows = std::min(bottom - top, kMostRowsInCell);
    std::fill_n(columns.begin(), luma.width, 0);
    for (int i = 0; i < rows; ++i) {
      const Sample* const samples = luma.row<Sample>(top + (2 * i + 1) * (bottom - top) / (2 * rows));
      for (int x = 0; x < luma.width; ++x) columns[x] += samples[x];
    }
    for (int column = 0; column < Signature::kColumns; ++column) {
      const auto [left, right] = cell_bounds(column, Signature::kColumns, luma.width);
      const std::uint32_t sum = std::accumulate(columns.begin() + left, columns.begin() + right, 0U);
      means[row * Signature::kColumns + column] = static_cast<double>(sum) / (rows * (right - left));
    }
  }
  return means;
}

}  // namespace

float Signature::flatness() const {
  const double share = level * kLeastSpread / kSpread;
  return static_cast<float>(share * share);
}

Signature make_signature(const Plane& luma, int bits) {
  const Means means = bits == 8 ? cell_means<std::uint8_t, std::uint16_t>(luma)
                                : cell_means<std::uint16_t, std::uint32_t>(luma);
  const double mean = std::accumulate(means.begin(), means.end(), 0.0) / Signature::kCells;
  double variance = 0;
  for (const double cell : means) variance += (cell - mean) * (cell - mean) / Signature::kCells;
  const double step = 1 << (bits - 8);
  const double gain = Signature::kSpread / std::sqrt(variance + kLeastSpread * step * kLeastSpread * step);

  Signature signature{.level = static_cast<float>(gain * step)};
  // No cell exceeds sqrt(kCells) kSpread = 12288.
  for (int i = 0; i < Signature::kCells; ++i)
    signature.cells[i] = static_cast<std::int16_t>((means[i] - mean) * gain);
  return signature;
}

float distance(const Signature& a, const Signature& b) {
  std::int32_t sum = 0;  // at most 4 kCells kSpread^2 < 2^30
  for (int i = 0; i < Signature::kCells; ++i) {
    const auto difference = static_cast<std::int16_t>(a.cells[i] - b.cells[i]);
    sum += difference * difference;
  }
  return static_cast<float>(sum) / Signature::kCells;
}

}  // namespace acuity

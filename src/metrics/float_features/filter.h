// Filters that round as libvmaf's do: unfused, with the taps added in order.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "metrics/borders.h"
#include "metrics/float_features/rows.h"
#include "metrics/simd/level.h"

namespace acuity::float_features {

// out[x] = the sum over k of taps[k] * inputs[k][x]. It may run on to the next multiple of kRowMargin.
using WeightedSum = void (*)(std::span<const f32> taps, const f32* const* inputs, int width, f32* out);

[[nodiscard]] WeightedSum weighted_sum_for(SimdLevel level);

// The border of ADM and ANSNR: -1 gives 1, but size gives size - 1. It reflects once.
[[nodiscard]] inline int reflect_unevenly(int index, int size) {
  return index < size ? std::abs(index) : 2 * size - 1 - index;
}

inline void reflect_ends_unevenly(f32* row, int size, int border) {
  for (int i = 1; i <= border; ++i) {
    row[-i] = row[reflect_unevenly(-i, size)];
    row[size - 1 + i] = row[reflect_unevenly(size - 1 + i, size)];
  }
}

// Filters columns and then rows with the same taps, reflecting at the borders.
class SeparableFilter {
 public:
  // The number of taps is odd, and at most 2 * kRowMargin + 1.
  SeparableFilter(std::vector<f32> taps, int width, int height, SimdLevel level)
      : taps_(std::move(taps)),
        height_(height),
        weighted_sum_(weighted_sum_for(level)),
        window_(width, static_cast<int>(taps_.size())),
        inputs_(taps_.size()),
        work_(width, 2) {}

  // Row y of the result, valid until the next call; read(i, row) writes row i of the input.
  // Each plane starts with row 0.
  template <class Read>
  const f32* row(int y, const Read& read) {
    const int size = static_cast<int>(taps_.size());
    const int radius = size / 2;
    if (y == 0) window_.clear();
    for (int k = 0; k < size; ++k) inputs_[k] = window_.get(reflect(y + k - radius, height_), read);
    weighted_sum_(taps_, inputs_.data(), work_.width(), work_[0]);
    reflect_ends(work_[0], work_.width(), radius);
    for (int k = 0; k < size; ++k) inputs_[k] = work_[0] + k - radius;
    weighted_sum_(taps_, inputs_.data(), work_.width(), work_[1]);
    return work_[1];
  }

  // An input row that the last call of row() used.
  [[nodiscard]] const f32* input(int y) const { return window_[y]; }

 private:
  std::vector<f32> taps_;
  int height_;
  WeightedSum weighted_sum_;
  RowWindow window_;
  std::vector<const f32*> inputs_;
  Rows work_;
};

}  // namespace acuity::float_features

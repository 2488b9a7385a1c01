// One level of the four-tap Daubechies transform, a row at a time.
#pragma once

#include <array>

#include "metrics/float_features/filter.h"

namespace acuity::float_features {

class Wavelet {
 public:
  // For an input of this size, at least 3x3. The bands have half of it, rounded up.
  Wavelet(int width, int height, SimdLevel level)
      : weighted_sum_(weighted_sum_for(level)),
        window_(width, kTaps),
        column_pass_(width, 1),
        phases_(divide_up(width, 2), 2),
        details_(divide_up(width, 2), 3),
        approximation_(divide_up(width, 2), divide_up(height, 2)) {}

  // Makes row y of the approximation, and if wanted of the details. Each image starts with row 0.
  void transform_row(int y, const Image& image, bool with_details) {
    if (y == 0) window_.clear();
    std::array<const f32*, kTaps> rows;
    for (int k = 0; k < kTaps; ++k)
      rows[k] = window_.get(reflect_unevenly(2 * y - 1 + k, image.height()), image);
    filter_columns(kLowPass, rows);
    filter_row(kLowPass, approximation_[y]);
    if (!with_details) return;
    filter_row(kHighPass, details_[1]);
    filter_columns(kHighPass, rows);
    filter_row(kLowPass, details_[0]);
    filter_row(kHighPass, details_[2]);
  }

  // The last row of the horizontal, vertical and diagonal bands.
  [[nodiscard]] const Rows& details() const { return details_; }
  [[nodiscard]] const Rows& approximation() const { return approximation_; }

 private:
  static constexpr int kTaps = 4;
  using Taps = std::array<f32, kTaps>;
  static constexpr Taps kLowPass{0.482962913144690f, 0.836516303737469f, 0.224143868041857f,
                                 -0.129409522550921f};
  static constexpr Taps kHighPass{kLowPass[3], -kLowPass[2], kLowPass[1], -kLowPass[0]};

  // Leaves odd and even columns apart, so that the row filter reads neighbouring values.
  void filter_columns(const Taps& taps, const std::array<const f32*, kTaps>& rows) {
    f32* const filtered = column_pass_[0];
    weighted_sum_(taps, rows.data(), column_pass_.width(), filtered);
    reflect_ends_unevenly(filtered, column_pass_.width(), 2);
    f32* const odd = phases_[0];
    f32* const even = phases_[1];
    for (int x = 0; x <= phases_.width(); ++x) {
      odd[x] = filtered[2 * x - 1];
      even[x] = filtered[2 * x];
    }
  }

  void filter_row(const Taps& taps, f32* out) {
    const std::array<const f32*, kTaps> inputs{phases_[0], phases_[1], phases_[0] + 1, phases_[1] + 1};
    weighted_sum_(taps, inputs.data(), phases_.width(), out);
  }

  WeightedSum weighted_sum_;
  RowWindow window_;
  Rows column_pass_;
  Rows phases_;
  Rows details_;
  Rows approximation_;
};

}  // namespace acuity::float_features

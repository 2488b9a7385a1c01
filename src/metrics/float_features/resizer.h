// Resizes a plane as libvmaf's prescalers do: one sum over the products of both axes' taps.
#pragma once

#include "metrics/float_features/rows.h"
#include "metrics/resampling.h"

namespace acuity::float_features {

class Resizer {
 public:
  Resizer(ResizeMethod method, int width, int height, int new_width, int new_height);

  // Takes the rows of a plane, from 0 on; read(y, row) writes one.
  template <class Read>
  void add_row(int y, const Read& read) {
    if (y == 0) rows_done_ = 0;
    read(y, recent_[y % recent_.count()]);
    while (rows_done_ < result_.count() && last_row_read_by(rows_done_) <= y) make_row(rows_done_++);
  }

  // Whole once the last row is added.
  [[nodiscard]] const Rows& result() const { return result_; }

 private:
  // By tap, then by position.
  using AxisTaps = std::vector<std::vector<Tap>>;
  static AxisTaps axis_taps(ResizeMethod method, int size, int new_size);

  [[nodiscard]] int last_row_read_by(int y) const;
  void make_row(int y);

  bool normalises_;
  AxisTaps column_taps_;
  AxisTaps row_taps_;
  Rows recent_;  // as many source rows as there are taps
  std::vector<f32> total_weights_;
  Rows result_;
  int rows_done_ = 0;
};

}  // namespace acuity::float_features

// Rows of binary32 values: their storage, their source and their sum.
#pragma once

#include <algorithm>
#include <vector>

#include "acuity/picture.h"
#include "core/aligned_array.h"
#include "core/numbers.h"

namespace acuity::float_features {

// Values on each side of a row that filters may use, for borders and to round up to whole vectors.
inline constexpr int kRowMargin = 64;

class Rows {
 public:
  Rows() = default;
  // The stride is an odd number of cache lines, which spreads a column over the sets of the cache.
  Rows(int width, int count)
      : width_(width),
        count_(count),
        stride_(round_up(width, kRowMargin) + 2 * kRowMargin + kCacheLine / sizeof(f32)),
        values_(stride_ * count) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int count() const { return count_; }
  f32* operator[](int row) const { return values_.data() + row * stride_ + kRowMargin; }

 private:
  int width_ = 0;
  int count_ = 0;
  std::size_t stride_ = 0;
  AlignedArray<f32> values_;
};

// Keeps the rows under a window that moves down a plane, so that each is made once and stays in the cache.
class RowWindow {
 public:
  RowWindow(int width, int window_height) : rows_(width, window_height), held_(window_height, kNone) {}

  // Before another plane.
  void clear() { std::ranges::fill(held_, kNone); }

  // Calls make(y, row) unless row y is held.
  template <class Make>
  const f32* get(int y, const Make& make) {
    const int slot = y % rows_.count();
    if (held_[slot] != y) make(y, rows_[slot]);
    held_[slot] = y;
    return rows_[slot];
  }

  // For a row that the window covers.
  const f32* operator[](int y) const { return rows_[y % rows_.count()]; }

 private:
  static constexpr int kNone = -1;
  Rows rows_;
  std::vector<int> held_;
};

// A view of a picture's plane, as 8-bit levels minus 128, or of rows that were computed from one.
class Image {
 public:
  Image(const Plane& plane, int bits) : plane_(plane), bits_(bits) {}
  explicit Image(const Rows& rows) : plane_{.width = rows.width(), .height = rows.count()}, rows_(&rows) {}

  [[nodiscard]] int width() const { return plane_.width; }
  [[nodiscard]] int height() const { return plane_.height; }
  // Writes row y.
  void operator()(int y, f32* row) const;

 private:
  Plane plane_;
  int bits_ = 0;
  const Rows* rows_ = nullptr;
};

// Adds each row from left to right and then the rows from top to bottom, in binary32, as libvmaf does. An
// accurate sum would move a model's score by 1e-4. Rows are gathered so that their additions can overlap.
class OrderedSum {
 public:
  explicit OrderedSum(int width) : rows_(width, kBatch) {}

  // The place for the terms of the next row.
  [[nodiscard]] f32* next_row() {
    if (waiting_ == kBatch) add_waiting_rows();
    return rows_[waiting_++];
  }

  // Returns the total, and starts another.
  [[nodiscard]] f32 take();

 private:
  static constexpr int kBatch = 4;
  void add_waiting_rows();

  Rows rows_;
  int waiting_ = 0;
  f32 total_ = 0;
};

}  // namespace acuity::float_features

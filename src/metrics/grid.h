// A plain two-dimensional array, for the scalar references.
#pragma once

#include <vector>

#include "acuity/picture.h"
#include "core/numbers.h"

namespace acuity {

template <class T>
class Grid {
 public:
  Grid() = default;
  Grid(int width, int height)
      : width_(width), height_(height), values_(static_cast<std::size_t>(width) * height) {}

  // Holds value(x, y) at each position.
  template <class Function>
  Grid(int width, int height, Function value) : Grid(width, height) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) (*this)(x, y) = static_cast<T>(value(x, y));
    }
  }

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  T& operator()(int x, int y) { return values_[static_cast<std::size_t>(y) * width_ + x]; }
  const T& operator()(int x, int y) const { return values_[static_cast<std::size_t>(y) * width_ + x]; }

 private:
  int width_ = 0;
  int height_ = 0;
  std::vector<T> values_;
};

[[nodiscard]] inline int sample_at(const Plane& plane, int bits, int x, int y) {
  return bits > 8 ? plane.row<u16>(y)[x] : plane.row<u8>(y)[x];
}

}  // namespace acuity

// A picture in about a kilobyte: enough to tell which frame of a clip it shows.
#pragma once

#include <array>
#include <cstdint>

#include "acuity/picture.h"

namespace acuity {

// The mean luma in each cell of a grid, less their mean and divided by their spread, so that depth,
// brightness and contrast do not count.
struct Signature {
  static constexpr int kColumns = 32;
  static constexpr int kRows = 18;
  static constexpr int kCells = kColumns * kRows;
  static constexpr int kSpread = 512;  // of a picture with contrast; a flat one has less

  std::array<std::int16_t, kCells> cells{};
  float level = 0;  // one 8-bit step of luma, in the cells' unit

  // 1 for a flat picture, 1/2 at a spread of 4 steps, and near 0 with contrast.
  [[nodiscard]] float flatness() const;
};

// Reads about 100 rows, whatever the height.
[[nodiscard]] Signature make_signature(const Plane& luma, int bits);

// The mean squared difference of the cells. Unrelated pictures give about 2 kSpread^2.
[[nodiscard]] float distance(const Signature& a, const Signature& b);

}  // namespace acuity

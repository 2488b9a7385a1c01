// The vector code works down strips of columns, whose rows then fit the second-level cache.
#pragma once

#include "core/aligned_array.h"
#include "metrics/butteraugli/butteraugli.h"

namespace acuity::butteraugli {

inline constexpr int kMostStripColumns = 480;
inline constexpr int kBandRows = 4;  // that a step makes at once

// The columns beside a strip that the light covers: the 37 that a pixel of the map depends on, up to whole
// vectors. Later steps need fewer.
inline constexpr int kLightHalo = 48;

// Columns count from `left`.
struct Strip {
  const Resolution* resolution = nullptr;
  int left = 0;
  int count = 0;
  int span = 0;  // `count`, up to whole runs

  [[nodiscard]] int height() const { return resolution->height; }
  [[nodiscard]] int picture_end() const { return resolution->width - left; }

  // Sets what a row has outside the picture.
  void fill_outside(f32* row, int halo, f32 value) const {
    if (left == 0) std::fill(row - halo, row, value);
    if (picture_end() < span + halo) std::fill(row + picture_end(), row + span + halo, value);
  }
};

// Of equal widths, and whole runs but for the last.
[[nodiscard]] inline std::vector<Strip> strips_of(const Resolution& resolution) {
  const int width = resolution.width;
  const int step = round_up(divide_up(width, divide_up(width, kMostStripColumns)), float_sum::kRunColumns);
  std::vector<Strip> strips;
  for (int left = 0; left < width; left += step) {
    const int count = std::min(step, width - left);
    strips.push_back({&resolution, left, count, round_up(count, float_sum::kRunColumns)});
  }
  return strips;
}

// The last rows of one plane of a strip.
class Ring {
 public:
  static constexpr int kMargin = 64;
  // An odd number of cache lines, so that the rows of a column do not evict each other.
  static constexpr int kStride = kMargin + kMostStripColumns + kLightHalo + linear_rgb::kRowSlack;
  static_assert(kStride % 32 == 16);

  Ring() = default;
  // Rows outside the picture read as `outside`.
  explicit Ring(int rows, f32 outside = 0)
      : rows_(rows), memory_(static_cast<std::size_t>(rows + 1) * kStride) {
    std::fill_n(memory_.data(), kStride, outside);
  }

  [[nodiscard]] f32* operator[](int y) const { return memory_.data() + (1 + y % rows_) * kStride + kMargin; }
  [[nodiscard]] const f32* read(int y, int height) const {
    return y >= 0 && y < height ? (*this)[y] : memory_.data() + kMargin;
  }

 private:
  int rows_ = 0;
  AlignedArray<f32> memory_;
};

// How many rows each blur's results lag behind the light, and the columns that they have beside the strip.
inline constexpr std::array<int, kBlurs> kLags{2, 18, 25, 28, 34};
inline constexpr int kMapLag = kLags[kMask] + kErosionStep;
inline constexpr std::array<int, kBlurs> kHalos{kLightHalo, 32, 16, 16, 16};

// The fine bands are four.
inline constexpr int kSidePlanes = 4;
using SidePlanes = std::array<Ring, kSidePlanes>;

// What one picture has of a strip.
struct Side {
  Side() {
    for (int blur = 0; blur < kBlurs; ++blur) {
      for (int plane = 0; plane < planes_of(blur); ++plane)
        sources.at(blur).at(plane) = Ring(2 * radius_of(blur) + kBandRows);
    }
  }

  std::array<SidePlanes, kBlurs> sources;  // what each blur reads
  SidePlanes blurred{Ring(kBandRows), Ring(kBandRows), Ring(kBandRows), Ring(kBandRows)};
};

// What a pair of pictures has of a strip, and of the whole.
struct Errors {
  Errors() {
    for (int band = 0; band < kLineBands; ++band)
      terms.at(band) =
          Ring(kMapLag - kLags[band < kFirstHighBand ? kMiddle : kHigh] + kLineRadius + kBandRows);
  }

  Ring dc{kMapLag - kLags[kLow] + kBandRows};
  Ring ac{kMapLag - kLags[kMiddle] + kBandRows};
  std::array<Ring, kLineBands> terms;
  Ring column_sums{kPowerSums + 1};  // the last has their maxima
  Grid<f32> half_map;
  Grid<f32> whole_map;  // only where it is shown, or there are two backdrops
};

}  // namespace acuity::butteraugli

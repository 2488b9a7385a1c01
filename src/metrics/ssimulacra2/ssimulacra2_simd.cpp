// Rows flow through all scales as they are decoded, and are compared in bands of 8. No whole plane is held.
#include "core/aligned_array.h"
#include "metrics/ladder_meter.h"
#include "metrics/simd/dispatch.h"
#include "metrics/ssimulacra2/ssimulacra2.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/ssimulacra2/ssimulacra2_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define ACUITY_LANE_VECTORS 1
#include "metrics/lanes/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::ssimulacra2::HWY_NAMESPACE {
using namespace vector_lanes::HWY_NAMESPACE;
namespace {

#include "metrics/ssimulacra2/maps_formula.k"

using float_sum::kRunColumns;
using float_sum::kRunRows;
using linear_rgb::kRowSlack;
using linear_rgb::RowSet;

constexpr int kBandRows = kRunRows + 2 * kRadius;
constexpr int kPieceWidth = 160;  // of a tile, which stays in the first-level cache
constexpr int kMargin = 8;        // columns on each side of a tile: the radius, up to half the widest vector
constexpr int kTileColumns = kPieceWidth + 2 * kMargin;

// The rows that a band reads, of one plane of one picture.
using Band = std::array<const f32*, kBandRows>;

// The sum, the difference and their squares, or else the two pictures, blurred down the columns.
struct Tile {
  HWY_ALIGN f32 moments[4][kRunRows][kTileColumns];
  HWY_ALIGN f32 column_sums[kNorms][kPieceWidth];
};

ACUITY_LANE_INLINE void blur_column(const Real (&rows)[kBandRows], f32* blurred) {
#pragma GCC unroll 8
  for (int y = 0; y < kRunRows; ++y) {
    store(blur_down(rows[y + 4], rows[y + 3] + rows[y + 5], rows[y + 2] + rows[y + 6],
                    rows[y + 1] + rows[y + 7], rows[y] + rows[y + 8]),
          blurred + y * kTileColumns);
  }
}

// Moment 0 or 1, and with all maps also that of its squares.
template <bool kWithAll, int kMoment>
ACUITY_FLATTEN HWY_NOINLINE void blur_columns(const Band& reference, const Band& distorted, int left,
                                              int count, Tile& tile) {
  for (int column = 0; column < count + 2 * kMargin; column += kLanes) {
    const int x = left - kMargin + column;
    Real rows[kBandRows];
#pragma GCC unroll 16
    for (int y = 0; y < kBandRows; ++y) {
      if constexpr (!kWithAll) {
        rows[y] = load((kMoment == 0 ? reference : distorted)[y] + x);
      } else if constexpr (kMoment == 0) {
        rows[y] = load(reference[y] + x) + load(distorted[y] + x);
      } else {
        rows[y] = load(reference[y] + x) - load(distorted[y] + x);
      }
    }
    blur_column(rows, &tile.moments[kMoment][0][0] + column);
    if constexpr (kWithAll) {
#pragma GCC unroll 16
      for (Real& row : rows) row = row * row;
      blur_column(rows, &tile.moments[2 + kMoment][0][0] + column);
    }
  }
}

template <bool kWithAll>
ACUITY_FLATTEN HWY_NOINLINE void sum_columns(const Band& reference, const Band& distorted, int left,
                                             int count, int rows, Tile& tile) {
  for (int x = 0; x < count; x += kLanes) {
    Real totals[kNorms] = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
    const auto add = [&](int map, const Real& value) HWY_ATTR {
      totals[map] = totals[map] + value;
      totals[kMaps + map] = totals[kMaps + map] + fourth_power(value);
    };
#pragma GCC unroll 4
    for (int y = 0; y < rows; ++y) {
      const auto mean = [&](int moment) HWY_ATTR {
        const f32* const at = tile.moments[moment][y] + kMargin + x;
        return blur_along(load(at), load(at - 1) + load(at + 1), load(at - 2) + load(at + 2),
                          load(at - 3) + load(at + 3), load(at - 4) + load(at + 4));
      };
      const Real first = load(reference[y + kRadius] + left + x);
      const Real second = load(distorted[y + kRadius] + left + x);
      const Real means[]{mean(0), mean(1)};
      if constexpr (kWithAll) {
        const Real change = edge_change_of_sums(first, second, means[0], means[1]);
        add(0, structure_error(means[0], means[1], mean(2), mean(3)));
        add(1, positive_part(change));
        add(2, positive_part(0.0F - change));
      } else {
        add(1, added_edge(first, second, means[0], means[1]));
      }
    }
#pragma GCC unroll 6
    for (int norm = 0; norm < kNorms; ++norm) store(totals[norm], tile.column_sums[norm] + x);
  }
}

template <bool kWithAll>
void compare_band(const Band& reference, const Band& distorted, int width, int rows, u64* words) {
  Tile tile;
  for (int left = 0; left < width; left += kPieceWidth) {
    const int count = std::min(kPieceWidth, width - left);
    const int padded = round_up(count, kRunColumns);
    blur_columns<kWithAll, 0>(reference, distorted, left, padded, tile);
    blur_columns<kWithAll, 1>(reference, distorted, left, padded, tile);
    sum_columns<kWithAll>(reference, distorted, left, padded, rows, tile);
    for (int norm = 0; norm < kNorms; ++norm) {
      if (!kWithAll && norm % kMaps != 1) continue;
      std::fill(tile.column_sums[norm] + count, tile.column_sums[norm] + padded, 0);
      float_sum::add_runs(tile.column_sums[norm], count, words + norm * float_sum::kSumWords);
    }
  }
}

// One picture at one scale: its last two rows of light, and the rows of X, Y and B that a band reads.
class Level {
 public:
  // An odd number of cache lines apart, so that the rows of a column do not evict each other.
  explicit Level(const Scale& scale)
      : scale_(scale),
        stride_(round_up(scale.width, kRowSlack) + kRowSlack + 2 * kMargin),
        memory_(static_cast<std::size_t>(stride_) * kRows) {}

  [[nodiscard]] RowSet light(int y) const { return {row(y % 2), row(2 + y % 2), row(4 + y % 2)}; }

  void make_planes(int y, OpponentRows opponent) const {
    const RowSet planes{plane_row(0, y), plane_row(1, y), plane_row(2, y)};
    opponent(light(y), scale_.width, planes);
    for (f32* const plane : planes)
      std::fill(plane + scale_.width, plane + round_up(scale_.width, kRowSlack), 0);
  }

  [[nodiscard]] Band band(int plane, int top) const {
    Band rows;
    for (int i = 0, y = top - kRadius; i < kBandRows; ++i, ++y)
      rows[i] = y >= 0 && y < scale_.height ? plane_row(plane, y) : row(kRows - 1) + kMargin;
    return rows;
  }

 private:
  static constexpr int kLightRows = 2 * kChannels;
  static constexpr int kRows = kLightRows + kChannels * kBandRows + 1;  // the last stays 0

  [[nodiscard]] f32* row(int index) const { return memory_.data() + index * stride_; }
  [[nodiscard]] f32* plane_row(int plane, int y) const {
    return row(kLightRows + plane * kBandRows + y % kBandRows) + kMargin;
  }

  Scale scale_;
  int stride_;
  AlignedArray<f32> memory_;
};

class SimdMeter final : public LadderMeter {
 public:
  SimdMeter(const Geometry& geometry, SimdLevel level)
      : geometry_(geometry),
        rows_(linear_rgb::simd_row_functions(level)),
        opponent_(simd_opponent_rows(level)) {}

  void measure_ladder(std::span<const Rung> rungs) override {
    while (pyramids_.size() <= rungs.size())
      pyramids_.emplace_back(geometry_.scales.begin(), geometry_.scales.end());
    const auto [width, height] = geometry_.scales[0];
    for (int reading = 0; reading < std::ssize(geometry_.readings); ++reading) {
      next_tops_ = {};
      for (int y = 0; y < height; ++y) {
        for (std::size_t side = 0; side <= rungs.size(); ++side) {
          const Picture& picture =
              side == 0 ? rungs[0].pictures.reference[0] : rungs[side - 1].pictures.distorted[0];
          rows_.decode(geometry_.readings[reading], picture, y, 0, width, pyramids_[side][0].light(y));
          descend(pyramids_[side], y);
        }
        compare_bands(rungs, reading, y);
      }
    }
  }

 private:
  [[nodiscard]] bool ends_cell(int scale, int y) const {
    return scale + 1 < geometry_.scale_count() && (y % 2 == 1 || y + 1 == geometry_.scales[scale].height);
  }

  // Takes a new row of light as far down the scales as it completes rows.
  void descend(const std::vector<Level>& levels, int y) const {
    for (int scale = 0;; ++scale, y /= 2) {
      const Level& level = levels[scale];
      level.make_planes(y, opponent_);
      if (!ends_cell(scale, y)) return;
      rows_.halve(level.light(y & ~1), level.light(y), geometry_.scales[scale].width,
                  levels[scale + 1].light(y / 2));
    }
  }

  // Those that the rows of descend() have completed.
  void compare_bands(std::span<const Rung> rungs, int reading, int y) {
    for (int scale = 0;; ++scale, y /= 2) {
      const auto [width, height] = geometry_.scales[scale];
      for (int& top = next_tops_[scale]; top < height && y + 1 >= std::min(top + kRunRows + kRadius, height);
           top += kRunRows) {
        for (int plane = 0; plane < kChannels; ++plane) {
          const int wanted = geometry_.wanted(plane, scale);
          for (std::size_t rung = 0; rung < rungs.size() && wanted != kNoMaps; ++rung) {
            (wanted == kAllMaps
                 ? compare_band<true>
                 : compare_band<false>)(pyramids_[0][scale].band(plane, top),
                                        pyramids_[1 + rung][scale].band(plane, top), width,
                                        std::min(kRunRows, height - top),
                                        &rungs[rung].sums[geometry_.first_word(reading, plane, scale)]);
          }
        }
      }
      if (!ends_cell(scale, y)) return;
    }
  }

  const Geometry& geometry_;
  linear_rgb::RowFunctions rows_;
  OpponentRows opponent_;
  std::vector<std::vector<Level>> pyramids_;  // the reference's, and then each encode's
  std::array<int, kMostScales> next_tops_{};
};

std::unique_ptr<Meter> make_meter(const Geometry& geometry, SimdLevel level) {
  return std::make_unique<SimdMeter>(geometry, level);
}

}  // namespace
}  // namespace acuity::ssimulacra2::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::ssimulacra2 {

HWY_EXPORT(make_meter);

std::unique_ptr<Meter> make_simd_meter(const Geometry& geometry, SimdLevel level) {
  return ACUITY_DISPATCH(make_meter, level)(geometry, level);
}

}  // namespace acuity::ssimulacra2
#endif

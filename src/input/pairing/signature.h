// A picture in a few kilobytes: enough to tell which frame of a clip it shows.
#pragma once

#include <array>
#include <cstdint>

#include "input/conversion.h"

namespace acuity {

// The mean luma in each cell of a grid, less their mean and divided by their spread, so that depth,
// brightness and contrast do not count.
template <int kAcross, int kDown>
struct BasicSignature {
  static constexpr int kColumns = kAcross;
  static constexpr int kRows = kDown;
  static constexpr int kCells = kColumns * kRows;

  std::array<std::int16_t, kCells> cells{};
  float noise = 0;      // the distance that means nothing, if this is an encode's frame
  float level = 0;      // the distance that one 8-bit step of luma in each cell makes
  bool is_flat = true;  // such as black, or the dark end of a fade
  double time = 0;      // the frame's
};

using Signature = BasicSignature<Bands::kColumns, Bands::kRows>;
using CoarseSignature = BasicSignature<32, 18>;  // for searching many frames

// The mean squared difference of the cells, in units of a picture's variance. For pictures with contrast it
// is 2 (1 - correlation).
[[nodiscard]] float distance(const Signature& a, const Signature& b);
[[nodiscard]] float distance(const CoarseSignature& a, const CoarseSignature& b);

// Pictures further apart are not the same frame, and none of them is nearer than another.
inline constexpr float kUnlike = 0.3F;
// Not even a very poor likeness. A flat picture is about 1 from any other.
inline constexpr float kForeign = 0.8F;

// A band in the middle of each row of cells of `area`, which takes that `share` of its height. Two pictures
// of any sizes then have the same parts read.
[[nodiscard]] Bands bands_of(const Area& area, double share);
// The share that gives a picture so high about four rows in each band.
[[nodiscard]] double band_for(int height);

[[nodiscard]] CellSums sum_cells(const RowReader& rows, const Format& format, const Bands& bands);
[[nodiscard]] Signature make_signature(const CellSums& sums, const Bands& bands, int bits);

[[nodiscard]] CoarseSignature coarsen(const Signature& signature);

}  // namespace acuity

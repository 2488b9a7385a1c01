// From one YCbCr matrix to another, as by way of RGB but without clipping there.
#pragma once

#include <array>
#include <optional>
#include <utility>

#include "acuity/colour.h"
#include "acuity/picture.h"

namespace acuity {

// The new Y, Cb and Cr are the old Y, 0 and 0, plus these multiples of Cb and Cr. Chroma counts from its
// middle.
using MatrixChange = std::array<std::array<double, 2>, kMaxPlanes>;

// The shares of red and blue in luma, for BT.601, BT.709 and BT.2020.
[[nodiscard]] std::optional<std::pair<double, double>> luma_weights(Matrix matrix);

// Between BT.601, BT.709 and BT.2020, in one range. None for another matrix.
[[nodiscard]] std::optional<MatrixChange> matrix_change(Matrix from, Matrix to, bool full_range);

// Fills the planes of `to` that have data. Luma takes its chroma by linear interpolation, as sited in H.264.
void change_matrix(const MatrixChange& change, const Format& format, const Picture& from,
                   const WritablePicture& to);

}  // namespace acuity

// The work on 25x25 matrices, which the host does for every back end. Each float operation is libvmaf's, in
// its order: the covariance can be so ill-conditioned that one other rounding moves a score by whole units.
#pragma once

#include <array>

#include "metrics/speed/exact.h"

namespace acuity::speed {

using Vector = std::array<f32, kOrder>;

// Rows are padded to whole vectors, with zeros.
inline constexpr int kMatrixStride = 32;
struct alignas(64) Matrix : std::array<std::array<f32, kMatrixStride>, kOrder> {};

// Sums over all patches of a band-pass image.
struct Moments {
  Vector patch_sums;                          // floats, added in raster order
  std::array<__int128_t, kOrder> totals;      // the same in fixed point, and exact
  std::array<__int128_t, kEntries> products;  // of two components in fixed point
};

[[nodiscard]] constexpr int entry_of(int p, int q) { return q * (q + 1) / 2 + p; }

[[nodiscard]] Matrix covariance(const Moments& moments, int patches);

// Replaces the rows of `right` from `first` on by their product with the same rows and columns of `left`.
// Each entry is summed from its first term to its last.
using MultiplyRows = void (*)(const Matrix& left, Matrix& right, int first);

struct Factors {
  Vector eigenvalues;  // unsorted
  Matrix rotation;     // orthogonal
  Matrix triangle;     // rotation x covariance; only the upper triangle counts
};

// Returns false if the covariance is singular.
[[nodiscard]] bool factorise(const Matrix& covariance, MultiplyRows multiply, Factors& factors);

}  // namespace acuity::speed

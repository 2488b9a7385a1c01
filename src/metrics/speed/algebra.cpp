#include "metrics/speed/algebra.h"

namespace acuity::speed {
namespace {

constexpr double kTolerance = 1e-6;
constexpr int kMaxSweeps = 500;

// Over the components from `first` on.
f32 dot(const Vector& a, const Vector& b, int first) {
  f32 sum = 0;
  for (int i = first; i < kOrder; ++i) sum += a[i] * b[i];
  return sum;
}

Vector column_of(const Matrix& matrix, int column) {
  Vector values;
  for (int i = 0; i < kOrder; ++i) values[i] = matrix[i][column];
  return values;
}

struct Tridiagonal {
  Vector diagonal{};
  Vector beside{};  // beside[i] joins i and i + 1
};

// Reflects the block from row and column `first` on, so that the column before it keeps only its first entry.
// Returns that entry.
f32 reflect_block(Matrix& matrix, int first) {
  Vector axis = column_of(matrix, first - 1);
  const f32 head = axis[first];
  const f32 rest = std::sqrt(dot(axis, axis, first + 1));
  if (rest == 0) return head;
  const f32 length = std::sqrt(head * head + rest * rest);
  const f32 kept = head >= 0 ? -length : length;
  const f32 scale = (kept - head) / kept;
  axis[first] = 1;
  for (int i = first + 1; i < kOrder; ++i) axis[i] /= head - kept;

  // The block stays symmetric to the bit, so its rows serve as its columns.
  Vector image{};
  for (int j = first; j < kOrder; ++j) {
    for (int i = first; i < kOrder; ++i) image[i] += scale * matrix[j][i] * axis[j];
  }
  const f32 along_axis = -0.5F * scale * dot(image, axis, first);
  for (int i = first; i < kOrder; ++i) image[i] += along_axis * axis[i];
  for (int i = first; i < kOrder; ++i) {
    for (int j = first; j < kOrder; ++j) matrix[i][j] -= image[i] * axis[j] + axis[i] * image[j];
  }
  return kept;
}

void deflate(Tridiagonal& matrix) {
  auto& [diagonal, beside] = matrix;
  for (int i = 0; i < kOrder - 1; ++i) {
    if (std::abs(beside[i]) < kTolerance * (std::abs(diagonal[i]) + std::abs(diagonal[i + 1]))) beside[i] = 0;
  }
}

f32 wilkinson_shift(const Tridiagonal& matrix, int last) {
  const f32 half_gap = (matrix.diagonal[last - 1] - matrix.diagonal[last]) / 2;
  const f32 link = matrix.beside[last - 1];
  if (half_gap == 0) return matrix.diagonal[last] - std::abs(link);
  const f32 step = link * (link / (std::abs(half_gap) + std::sqrt(half_gap * half_gap + link * link)));
  return matrix.diagonal[last] - (half_gap > 0 ? step : -step);
}

struct Rotation {
  f32 cosine;
  f32 sine;
};

// The rotation that clears z against x.
Rotation givens(f32 x, f32 z) {
  if (z == 0) return {1, 0};
  const bool steep = std::abs(z) > std::abs(x);
  const f32 ratio = steep ? -x / z : -z / x;
  const auto larger = static_cast<f32>(1 / std::sqrt(static_cast<double>(1 + ratio * ratio)));
  return steep ? Rotation{larger * ratio, larger} : Rotation{larger, larger * ratio};
}

// One implicit QR step on the rows from `first` to `last`.
void sweep(Tridiagonal& matrix, int first, int last) {
  auto& [diagonal, beside] = matrix;
  f32 shift = wilkinson_shift(matrix, last);
  if (kTolerance * std::abs(shift) > std::abs(diagonal[first]) + std::abs(beside[first])) shift = 0;
  f32 x = diagonal[first] - shift;
  f32 bulge = beside[first];
  for (int k = first; k < last; ++k) {
    const auto [c, s] = givens(x, bulge);
    if (k > first) beside[k - 1] = c * x - s * bulge;
    const f32 upper = diagonal[k];
    const f32 link = beside[k];
    const f32 lower = diagonal[k + 1];
    const f32 turned_upper = s * upper + c * link;
    const f32 turned_lower = s * link + c * lower;
    diagonal[k] = c * (c * upper - s * link) + s * (s * lower - c * link);
    x = beside[k] = c * turned_upper - s * turned_lower;
    diagonal[k + 1] = s * turned_upper + c * turned_lower;
    if (k + 1 < last) {
      bulge = -s * beside[k + 1];
      beside[k + 1] *= c;
    }
  }
}

Vector eigenvalues(const Matrix& covariance) {
  Matrix symmetric = covariance;
  Tridiagonal matrix;
  for (int k = 0; k < kOrder; ++k) {
    matrix.diagonal[k] = symmetric[k][k];
    if (k + 1 < kOrder) matrix.beside[k] = reflect_block(symmetric, k + 1);
  }
  int last = kOrder - 1;
  for (int sweeps = 0; sweeps < kMaxSweeps; ++sweeps) {
    deflate(matrix);
    while (last > 0 && matrix.beside[last - 1] == 0) --last;
    if (last == 0) break;
    int first = last - 1;
    while (first > 0 && matrix.beside[first - 1] != 0) --first;
    sweep(matrix, first, last);
  }
  return matrix.diagonal;
}

// Fills the rows and columns of `mirror` from `first` on with the reflection that clears `column` below it.
void form_reflection(Vector column, int first, Matrix& mirror) {
  column[first] += std::sqrt(dot(column, column, first));
  const f32 length = std::sqrt(dot(column, column, first));
  for (int i = first; i < kOrder; ++i) column[i] /= length;
  for (int i = first; i < kOrder; ++i) {
    for (int j = first; j < kOrder; ++j) mirror[i][j] = -2 * column[i] * column[j];
    mirror[i][i] += 1;
  }
}

}  // namespace

// The products are centred exactly, so only the conversion and the division round.
Matrix covariance(const Moments& moments, int patches) {
  std::array<i64, kOrder> means;
  for (int p = 0; p < kOrder; ++p)
    means[p] = band_to_fixed(moments.patch_sums[p] / static_cast<f32>(patches));
  const double unit = std::ldexp(1.0, -2 * kFractionBits);
  Matrix matrix{};
  for (int q = 0; q < kOrder; ++q) {
    const __int128_t excess = moments.totals[q] - __int128_t{patches} * means[q];
    for (int p = 0; p <= q; ++p) {
      const __int128_t centred =
          moments.products[entry_of(p, q)] - means[q] * moments.totals[p] - means[p] * excess;
      matrix[p][q] = matrix[q][p] = static_cast<f32>(static_cast<double>(centred) * unit / patches);
    }
  }
  return matrix;
}

bool factorise(const Matrix& covariance, MultiplyRows multiply, Factors& factors) {
  factors.eigenvalues = eigenvalues(covariance);
  if (std::ranges::any_of(factors.eigenvalues, [](f32 value) { return value < kTolerance; })) return false;

  Matrix reduced = covariance;
  Matrix mirror{};
  factors.rotation = {};
  for (int i = 0; i < kOrder; ++i) factors.rotation[i][i] = 1;
  for (int k = 0; k < kOrder - 1; ++k) {
    form_reflection(column_of(reduced, k), k, mirror);
    multiply(mirror, reduced, k);
    multiply(mirror, factors.rotation, k);
  }
  factors.triangle = covariance;
  multiply(factors.rotation, factors.triangle, 0);
  for (int i = 0; i < kOrder; ++i) {
    if (std::abs(factors.triangle[i][i]) < kTolerance) return false;
  }
  return true;
}

}  // namespace acuity::speed

#include "core/colour_matrix.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/numbers.h"

namespace acuity {
namespace {

constexpr int kFractionBits = 16;

template <class Sample>
void change_planes(const MatrixChange& change, const Format& format, const Picture& from,
                   const WritablePicture& to) {
  const i64 middle = 1 << (format.bits - 1);
  const auto mixed = [&](int plane, int y, std::vector<i64>& row) {
    const i64 of_blue = std::llround(std::ldexp(change[plane][0], kFractionBits));
    const i64 of_red = std::llround(std::ldexp(change[plane][1], kFractionBits));
    y = std::clamp(y, 0, from[1].height - 1);
    row.resize(from[1].width);
    for (int x = 0; x < from[1].width; ++x)
      row[x] = of_blue * (from[1].row<Sample>(y)[x] - middle) + of_red * (from[2].row<Sample>(y)[x] - middle);
  };
  const auto limited = [middle](i64 value) {
    return static_cast<Sample>(std::clamp<i64>(value, 0, 2 * middle - 1));
  };
  std::vector<i64> near;
  std::vector<i64> far;
  const int shift_x = format.chroma_shift_x();
  const int shift_y = format.chroma_shift_y();
  for (int y = 0; to[0].data != nullptr && y < to[0].height; ++y) {
    mixed(0, y >> shift_y, near);
    mixed(0, (y >> shift_y) + shift_y * (y % 2 * 2 - 1), far);
    for (int x = 0; x < to[0].width; ++x) {
      const int left = x >> shift_x;
      const int right = std::min((x + shift_x) >> shift_x, from[1].width - 1);
      const i64 eighths = 3 * (near[left] + near[right]) + far[left] + far[right];
      to[0].row<Sample>(y)[x] = limited(from[0].row<Sample>(y)[x] + round_shift(eighths, kFractionBits + 3));
    }
  }
  for (const int plane : {1, 2}) {
    for (int y = 0; to[plane].data != nullptr && y < to[plane].height; ++y) {
      mixed(plane, y, near);
      for (int x = 0; x < to[plane].width; ++x)
        to[plane].row<Sample>(y)[x] = limited(middle + round_shift(near[x], kFractionBits));
    }
  }
}

}  // namespace

std::optional<std::pair<double, double>> luma_weights(Matrix matrix) {
  if (matrix == Matrix::bt601) return std::pair(0.299, 0.114);
  if (matrix == Matrix::bt709) return std::pair(0.2126, 0.0722);
  if (matrix == Matrix::bt2020) return std::pair(0.2627, 0.0593);
  return std::nullopt;
}

std::optional<MatrixChange> matrix_change(Matrix from, Matrix to, bool full_range) {
  const auto old_weights = luma_weights(from);
  const auto new_weights = luma_weights(to);
  if (!old_weights || !new_weights) return std::nullopt;
  const auto [old_red, old_blue] = *old_weights;
  const auto [new_red, new_blue] = *new_weights;
  MatrixChange change{};
  for (const int part : {0, 1}) {
    // The colour of one unit of Cb or Cr, at a luma of 0.
    const double blue = part == 0 ? 2 * (1 - old_blue) : 0;
    const double red = part == 1 ? 2 * (1 - old_red) : 0;
    const double green = -(old_red * red + old_blue * blue) / (1 - old_red - old_blue);
    const double luma = new_red * red + new_blue * blue + (1 - new_red - new_blue) * green;
    change[0][part] = luma * (full_range ? 1 : 219.0 / 224);
    change[1][part] = (blue - luma) / (2 * (1 - new_blue));
    change[2][part] = (red - luma) / (2 * (1 - new_red));
  }
  return change;
}

void change_matrix(const MatrixChange& change, const Format& format, const Picture& from,
                   const WritablePicture& to) {
  (format.bits == 8 ? change_planes<u8> : change_planes<u16>)(change, format, from, to);
}

}  // namespace acuity

// Which coefficients reach the result, and how their sums are rounded.
#include <algorithm>
#include <bit>

#include "metrics/adm/adm.h"

namespace acuity::adm {
namespace {

int ceil_log2(int value) { return 32 - std::countl_zero(static_cast<u32>(value - 1)); }

std::array<Axis, kScales> make_axes(int picture_size) {
  std::array<Axis, kScales> axes;
  for (int scale = 0; scale < kScales; ++scale) {
    Axis& axis = axes[scale];
    axis.input_size = scale == 0 ? picture_size : axes[scale - 1].size;
    axis.size = divide_up(axis.input_size, 2);
    const int margin = std::max(0, (axis.size - 5) / 10);
    axis.summed = {margin, axis.size - margin};
    axis.needed = axis.detail = {std::max(0, margin - 1), std::min(axis.size, axis.summed.end + 1)};
  }
  for (int scale = kScales - 2; scale >= 0; --scale) {
    const Interval coarser = axes[scale + 1].needed;
    Interval& needed = axes[scale].needed;
    needed.begin = std::clamp(2 * coarser.begin - 1, 0, needed.begin);
    needed.end = std::clamp(2 * coarser.end + 1, needed.end, axes[scale].size);
  }
  return axes;
}

SumRounding rounding(int term_shift, int row_shift, int unrounded_fraction_bits) {
  return {term_shift, row_shift, unrounded_fraction_bits - term_shift - row_shift};
}

}  // namespace

std::array<ScaleGeometry, kScales> make_geometry(int width, int height) {
  constexpr std::array kReferenceFractionBits{18, 32, 27, 23};
  constexpr std::array kMaskedFractionBits{52, 45, 39, 36};
  const std::array<Axis, kScales> columns = make_axes(width);
  const std::array<Axis, kScales> rows = make_axes(height);
  std::array<ScaleGeometry, kScales> scales;
  for (int scale = 0; scale < kScales; ++scale) {
    const Axis& x = columns[scale];
    const Axis& y = rows[scale];
    ScaleGeometry& geometry = scales[scale] = {x, y};
    const int column_bits = ceil_log2(x.size);
    const int row_bits = ceil_log2(y.size);
    if (scale == 0) {
      const int excess = std::max(0, ceil_log2(x.summed.size() * y.summed.size()) - 20);
      geometry.reference_rounding = rounding(0, excess, kReferenceFractionBits[0]);
      geometry.masked_rounding.fill(rounding(column_bits - 4, row_bits, kMaskedFractionBits[0]));
      geometry.masked_rounding[kDiagonal] = rounding(column_bits - 3, row_bits, 57);
    } else {
      geometry.reference_rounding =
          rounding(ceil_log2(x.summed.size()), ceil_log2(y.summed.size()), kReferenceFractionBits[scale]);
      geometry.masked_rounding.fill(rounding(column_bits, row_bits, kMaskedFractionBits[scale]));
    }
  }
  return scales;
}

}  // namespace acuity::adm

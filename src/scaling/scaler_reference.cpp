#include <algorithm>

#include "scaling/scaler.h"

namespace acuity::scaling {
namespace {

// Of one output, over `samples` values that `value_at` gives. It fits 32 bits.
template <class Values>
i32 filtered(const i32* words, const TapTable& table, int output, int samples, const Values& value_at) {
  const i32* const column = words + table.offset + output;
  i32 sum = 0;
  for (int k = 0; k < 2 * table.pairs; ++k) {
    const auto tap = static_cast<i16>(column[(1 + k / 2) * table.stride] >> 16 * (k % 2));
    sum += tap * value_at(std::min(column[0] + k, samples - 1));
  }
  return sum;
}

}  // namespace

void reference_scale_plane(const PlaneScaling& scaling, const i32* words, const Plane& from,
                           const WritablePlane& to) {
  std::vector<i32> rows(static_cast<std::size_t>(scaling.from_height) * to.width);
  for (int y = 0; y < scaling.from_height; ++y) {
    const auto sample_at = [&](int x) {
      return std::min<i32>(scaling.from_bits == 8 ? from.row<u8>(y)[x] : from.row<u16>(y)[x],
                           (1 << scaling.from_bits) - 1);
    };
    for (int x = 0; x < to.width; ++x) {
      // Truncated, and limited above only.
      const i32 value = std::min(
          filtered(words, scaling.across, x, scaling.from_width, sample_at) >> (scaling.from_bits - 1),
          32767);
      rows[y * to.width + x] = (scaling.range.gain * value + scaling.range.offset) >> 14;
    }
  }
  const int shift = 27 - scaling.to_bits;
  for (int y = 0; y < to.height; ++y) {
    for (int x = 0; x < to.width; ++x) {
      const i32 sum = filtered(words, scaling.down, y, scaling.from_height,
                               [&](int row) { return rows[row * to.width + x]; });
      const i32 value = std::clamp((sum + (1 << (shift - 1))) >> shift, 0, (1 << scaling.to_bits) - 1);
      if (scaling.to_bits == 8) {
        to.row<u8>(y)[x] = static_cast<u8>(value);
      } else {
        to.row<u16>(y)[x] = static_cast<u16>(value);
      }
    }
  }
}

}  // namespace acuity::scaling

#include "scaling/scaler.h"

#include <algorithm>

namespace acuity::scaling {
namespace {

constexpr std::array<std::string_view, 3> kFilterNames{"bicubic", "bilinear", "lanczos"};
constexpr std::array<RangeChange, 2> kFullToLimited{{{14071, 33561947}, {8 * 1799, 8 * 4081085}}};

// Rounded up.
std::array<int, 2> plane_size(const Format& format, int plane) {
  if (plane == 0) return {format.width, format.height};
  return {divide_up(format.width, 1 << format.chroma_shift_x()),
          divide_up(format.height, 1 << format.chroma_shift_y())};
}

// libswscale dithers to a lower depth, repeats the high bits where it only deepens full range, and scales in
// two steps where one would have too many taps.
bool is_covered(const Side& from, const Side& to) {
  constexpr int kSmallestSide = 4;
  constexpr int kLargestReduction = 24;
  for (const Format& format : {from.format, to.format}) {
    if (format.chroma == Chroma::grey || format.bits == 11 || format.bits > 12) return false;
  }
  for (const int plane : {0, 1}) {
    for (const int axis : {0, 1}) {
      const int before = plane_size(from.format, plane)[axis];
      const int after = plane_size(to.format, plane)[axis];
      if (std::min(before, after) < kSmallestSide || before > kLargestReduction * after) return false;
    }
  }
  Format deepened = from.format;
  deepened.bits = to.format.bits;
  return to.format.bits >= from.format.bits && (!to.full_range || (from.full_range && deepened != to.format));
}

}  // namespace

std::shared_ptr<const Scaler> Scaler::make(const Side& from, const Side& to, std::string_view filter) {
  const auto* const name = std::ranges::find(kFilterNames, filter);
  if (name == kFilterNames.end() || !is_covered(from, to)) return nullptr;
  const auto kind = static_cast<Filter>(name - kFilterNames.begin());
  auto scaler = std::make_shared<Scaler>();
  for (const int plane : {0, 1}) {
    const auto [width, height] = plane_size(from.format, plane);
    const auto [to_width, to_height] = plane_size(to.format, plane);
    scaler->planes_[plane] = {
        .across = add_taps(kind, width, to_width, 1 << 14, scaler->words_),
        .down = add_taps(kind, height, to_height, 1 << 12, scaler->words_),
        .range = from.full_range != to.full_range ? kFullToLimited[plane] : RangeChange{},
        .from_width = width,
        .from_height = height,
        .from_bits = from.format.bits,
        .to_bits = to.format.bits};
  }
  return scaler;
}

void Scaler::scale(const Picture& from, const WritablePicture& to, SimdLevel level) const {
  const ScalePlane scale_plane =
      level == SimdLevel::reference ? reference_scale_plane : simd_scale_plane(level);
  for (int index = 0; index < kMaxPlanes; ++index) {
    if (to[index].data != nullptr) scale_plane(plane(index), words_.data(), from[index], to[index]);
  }
}

}  // namespace acuity::scaling

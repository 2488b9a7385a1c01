#include "hdr/conversion.h"

#include <algorithm>

namespace acuity::hdr {
namespace {

// A plane's grid, and how its samples stand for signals.
struct PlaneForm {
  Axis across;
  Axis down;
  int bits = 0;  // 0 for binary32
  double span = 1;
  double zero = 0;

  [[nodiscard]] PlaneShape shape() const {
    return {across.size, down.size, bits == 0 ? kRealBytes : divide_up(bits, 8)};
  }
};

PlaneForm form_of(const Signal& signal, int plane) {
  const Format& format = signal.format;
  const bool sited_left = plane > 0 && format.chroma != Chroma::yuv444;
  const auto [span, zero] = levels_of(signal, plane);
  return {{format.plane_width(plane), sited_left ? 0.25 : 0},
          {format.plane_height(plane)},
          format.bits,
          static_cast<double>(span),
          static_cast<double>(zero)};
}

// zimg's estimate of which order costs less.
bool goes_across_first(const PlaneForm& from, const PlaneForm& to) {
  const double x = static_cast<double>(to.across.size) / from.across.size;
  const double y = static_cast<double>(to.down.size) / from.down.size;
  return 2 * std::max(x, 1.0) + x * std::max(y, 1.0) < std::max(y, 1.0) + 2 * y * std::max(x, 1.0);
}

// The plane is recoded while it has fewer samples, but bytes are never resampled.
Move plan_move(const PlaneForm& from, const PlaneForm& to, Filter filter) {
  Move move{
      .from = from.shape(),
      .to = to.shape(),
      .recoding = {static_cast<f32>(to.span / from.span),
                   static_cast<f32>(-from.zero * to.span / from.span + to.zero)},
      .recodes_first = from.bits == 8 || to.across.size * to.down.size > from.across.size * from.down.size};
  const PlaneForm& working = move.recodes_first ? to : from;
  move.peak = (1 << working.bits) - 1;
  PlaneShape shape{move.from.width, move.from.height, working.shape().sample_bytes};
  const bool across_first = goes_across_first(from, to);
  for (const bool vertical : {!across_first, across_first}) {
    const Axis old_axis = vertical ? from.down : from.across;
    const Axis new_axis = vertical ? to.down : to.across;
    if (old_axis == new_axis) continue;
    (vertical ? shape.height : shape.width) = new_axis.size;
    move.passes.push_back({vertical, shape, make_taps(filter, old_axis, new_axis, working.bits != 0)});
  }
  return move;
}

}  // namespace

Conversion::Conversion(const Signal& source, const Format& target)
    : from(source),
      to(target),
      luma_filter(source.format.width * source.format.height < target.width * target.height
                      ? Filter::bicubic
                      : Filter::lanczos),
      map(colour_map_of(source.colour)) {
  const auto plan_moves = [this](const auto& old_forms, const auto& new_forms) {
    return Moves{plan_move(old_forms[0], new_forms[0], luma_filter),
                 plan_move(old_forms[1], new_forms[1], Filter::bilinear)};
  };
  const std::array first{form_of(from, 0), form_of(from, 1)};
  const std::array last{form_of({to, kIctcp}, 0), form_of({to, kIctcp}, 1)};
  if (!map) {
    before = plan_moves(first, last);
    return;
  }
  const PlaneForm real{{std::min(from.format.width, to.width)}, {std::min(from.format.height, to.height)}};
  before = plan_moves(first, std::array{real, real});
  tables = colour_tables(from.colour.transfer);
  after = plan_moves(std::array{real, real}, last);
}

// In a smaller picture the edges overlap, and the taps are others.
bool Conversion::keeps_its_size() const {
  constexpr int kLeastSide = 8;
  const auto& [width, height, bits, chroma] = from.format;
  return map && bits > 8 && Format{width, height, 16, chroma} == to && std::min(width, height) >= kLeastSide;
}

std::unique_ptr<PictureConverter> make_picture_converter(const Conversion& conversion, SimdLevel level) {
  return level == SimdLevel::reference ? make_reference_converter(conversion)
                                       : make_simd_converter(conversion, level);
}

}  // namespace acuity::hdr

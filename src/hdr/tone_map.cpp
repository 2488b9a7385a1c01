#include "hdr/tone_map.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "hdr/scalar_formula.h"

namespace acuity::hdr {
namespace {

using scalar::Triple;
using scalar::weigh;

constexpr f32 kReferenceWhite = 2.03F;
constexpr f32 kKnee = 0.5F;
constexpr int kGammaSteps = 4096;

ColourMap nearest_map(Colour colour) {
  if (!colour_map_of({colour.range, colour.matrix, Primaries::bt2020, colour.transfer}))
    colour.matrix = Matrix::bt2020;
  if (!colour_map_of(colour)) colour.primaries = Primaries::bt2020;
  return colour_map_of(colour).value_or(ColourMap{});
}

// The inverses of BT.2100's two matrices.
Triple light_of_ictcp(Triple codes, Address tables) {
  const Triple cones =
      scalar::look_up_all(tables, kLightTable,
                          {scalar::light_entry(weigh(codes, 1, 0.008609037F, 0.111029625F)),
                           scalar::light_entry(weigh(codes, 1, -0.008609037F, -0.111029625F)),
                           scalar::light_entry(weigh(codes, 1, 0.560031336F, -0.320627175F))});
  return {weigh(cones, 3.436606694F, -2.506452119F, 0.069845424F),
          weigh(cones, -0.791329556F, 1.983600452F, -0.192270896F),
          weigh(cones, -0.0259499F, -0.098913715F, 1.124863614F)};
}

// BT.709's red, green and blue, from 0 to 1. All three are scaled alike, which keeps the hue.
Triple compressed(Triple light) {
  const f32 red = std::max(weigh(light, 1.660491F, -0.587641F, -0.07285F), 0.0F);
  const f32 green = std::max(weigh(light, -0.12455F, 1.1329F, -0.008349F), 0.0F);
  const f32 blue = std::max(weigh(light, -0.018151F, -0.100579F, 1.11873F), 0.0F);
  const f32 brightest = std::max({red, green, blue}) / kReferenceWhite;
  const f32 above = brightest - kKnee;
  const f32 share = above <= 0 ? 1 : (kKnee + (1 - kKnee) * above / (1 - kKnee + above)) / brightest;
  const f32 gain = share / kReferenceWhite;
  return {red * gain, green * gain, blue * gain};
}

// Chroma is repeated, not interpolated.
f32 signal_at(const Signal& signal, const Picture& picture, int plane, int x, int y) {
  const Format& format = signal.format;
  if (plane > 0) {
    if (!format.has_chroma()) return 0;
    x = std::min(x >> format.chroma_shift_x(), format.plane_width(plane) - 1);
    y = std::min(y >> format.chroma_shift_y(), format.plane_height(plane) - 1);
  }
  const int code = format.bits > 8 ? picture[plane].row<u16>(y)[x] : picture[plane].row<u8>(y)[x];
  const auto [span, zero] = levels_of(signal, plane);
  return static_cast<f32>(code - zero) / static_cast<f32>(span);
}

}  // namespace

Signal tone_mapped(const Format& format) {
  return {{format.width, format.height, 8, Chroma::yuv444},
          {Range::full, Matrix::bt709, Primaries::bt709, Transfer::srgb}};
}

void tone_map(const Signal& signal, const Picture& from, const WritablePicture& to) {
  // By the square root of the light, in which the steps are about even.
  std::vector<f32> gamma(kGammaSteps + 1);
  for (int i = 0; i <= kGammaSteps; ++i)
    gamma[i] = 255 * std::pow(static_cast<f32>(i) / kGammaSteps, 2 / 2.2F);
  const auto encoded = [&gamma](f32 light) {
    return gamma[static_cast<int>(std::sqrt(light) * kGammaSteps)];
  };
  const auto byte_of = [](f32 value) { return static_cast<u8>(std::clamp(value + 0.5F, 0.0F, 255.0F)); };

  const ColourMap map = nearest_map(signal.colour);
  const auto tables = reinterpret_cast<Address>(colour_tables(signal.colour.transfer).data());
  const bool is_ictcp = signal.colour.matrix == Matrix::ictcp && signal.colour.transfer == Transfer::pq;
  for (int y = 0; y < signal.format.height; ++y) {
    for (int x = 0; x < signal.format.width; ++x) {
      const Triple codes{signal_at(signal, from, 0, x, y), signal_at(signal, from, 1, x, y),
                         signal_at(signal, from, 2, x, y)};
      const Triple light =
          compressed(is_ictcp ? light_of_ictcp(codes, tables) : scalar::display_light(codes, map, tables));
      const Triple shown{encoded(light.x), encoded(light.y), encoded(light.z)};
      const f32 luma = weigh(shown, 0.2126F, 0.7152F, 0.0722F);
      to[0].row<u8>(y)[x] = byte_of(luma);
      to[1].row<u8>(y)[x] = byte_of(128 + (shown.z - luma) / 1.8556F);
      to[2].row<u8>(y)[x] = byte_of(128 + (shown.x - luma) / 1.5748F);
    }
  }
}

}  // namespace acuity::hdr

#include "metrics/linear_rgb/linear_rgb.h"

// Last, since it defines short macros.
#include "metrics/lanes/scalar.h"

namespace acuity::linear_rgb {
namespace {

using namespace scalar_lanes;

#include "metrics/linear_rgb/formula.k"

int code_at(const Reading& reading, const Plane& plane, int x, int y) {
  return min(sample_at(plane, reading.bits, x, y), reading.decoding.peak);
}

// Chroma lies on the even luma columns, and halfway between two luma rows.
int chroma_at(const Reading& reading, const Plane& plane, int x, int y) {
  const SampleLayout& samples = reading.samples;
  if (samples.chroma_width == 0) return reading.decoding.chroma_zero;
  const auto column = [&](int chroma_x) {
    const auto row = [&](int chroma_y) {
      return code_at(reading, plane, std::clamp(chroma_x, 0, samples.chroma_width - 1),
                     std::clamp(chroma_y, 0, samples.chroma_height - 1));
    };
    if (samples.shift_y == 0) return 128 * row(y);
    const int step = y % 2 == 0 ? -1 : 1;
    return between_rows(row(y / 2 - step), row(y / 2), row(y / 2 + step), row(y / 2 + 2 * step));
  };
  if (samples.shift_x == 0 || x % 2 == 0) return 16 * column(x >> samples.shift_x);
  return between_columns(column(x / 2 - 1), column(x / 2), column(x / 2 + 1), column(x / 2 + 2));
}

Rgb coded_at(const Reading& reading, const Picture& picture, int x, int y) {
  const Decoding& decoding = reading.decoding;
  if (decoding.is_rgb == 0) {
    return from_ycbcr(code_at(reading, picture[0], x, y), chroma_at(reading, picture[1], x, y),
                      chroma_at(reading, picture[2], x, y), decoding);
  }
  const auto component = [&](const Plane& plane) {
    const f32 coded = level(code_at(reading, plane, x, y), decoding);
    if (decoding.backdrop < 0) return coded;
    return over_backdrop(coded, code_at(reading, plane, x, y + reading.samples.height), decoding);
  };
  return {component(picture[0]), component(picture[1]), component(picture[2])};
}

}  // namespace

Planes reference_light(const Reading& reading, const Picture& picture) {
  Planes light;
  light.fill({reading.samples.width, reading.samples.height});
  for (int y = 0; y < reading.samples.height; ++y) {
    for (int x = 0; x < reading.samples.width; ++x) {
      const Rgb coded = coded_at(reading, picture, x, y);
      light[0](x, y) = linear_light(coded.r, reading.decoding);
      light[1](x, y) = linear_light(coded.g, reading.decoding);
      light[2](x, y) = linear_light(coded.b, reading.decoding);
    }
  }
  return light;
}

Planes reference_halved(const Planes& planes) {
  Planes halved;
  for (int channel = 0; channel < kChannels; ++channel) {
    const Grid<f32>& plane = planes[channel];
    // The last column or row of an odd size counts twice.
    const auto column = [&](int x, int y) {
      x = min(x, plane.width() - 1);
      return plane(x, y) + plane(x, min(y + 1, plane.height() - 1));
    };
    halved[channel] = {halve(plane.width()), halve(plane.height()), [&](int x, int y) {
                         return cell_mean(column(2 * x, 2 * y), column(2 * x + 1, 2 * y));
                       }};
  }
  return halved;
}

}  // namespace acuity::linear_rgb

#include "support/clips.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "core/numbers.h"
#include "metrics/grid.h"

namespace acuity::test {
namespace {

// Gives the reference and the distorted sample, from 0 for black to 1 for white.
class Painter {
 public:
  Painter(Pattern pattern, unsigned seed)
      : pattern_(pattern), seed_(static_cast<int>(seed % 1000)), random_(seed) {}

  std::pair<double, double> paint(int frame, int plane, int x, int y) {
    const double first = draw();
    const double second = draw();
    const int u = x + 2 * frame + 5 * plane + seed_;
    // The texture fades out in places, so that flat and busy areas both occur.
    const double shapes = 0.45 + 0.2 * std::sin(u * 0.11) * std::cos(y * 0.07) + 0.1 * ((u / 13 + y / 9) % 2);
    const double texture = (first - 0.5) * 0.25 * std::max(0.0, std::sin(u * 0.05 + y * 0.04));
    switch (pattern_) {
      case Pattern::natural:
        return {shapes + texture, shapes + 0.6 * texture + (second - 0.5) * 0.02};
      case Pattern::sharpened:
        return {shapes + texture, 1.15 * shapes - 0.07 + 1.6 * texture};
      case Pattern::identical:
        return {shapes + texture, shapes + texture};
      case Pattern::noise:
        return {first, 0.7 * first + 0.3 * second};
      case Pattern::binary_noise:
        return {std::round(first), std::round(second)};
      case Pattern::black_white:
        return {frame % 2, 1 - frame % 2};
      case Pattern::checker: {
        const int level = (frame + seed_) % 4;
        return {((x >> level) + (y >> level)) % 2, (((x + 1) >> level) + (y >> level)) % 2};
      }
      case Pattern::lines:
        return {u % 7 == 0 || y % 11 == 3, u % 14 == 0 || y % 11 == 3};
      case Pattern::ramp: {
        const double level = 0.1 + u * 0.0002 + y * 0.0001;
        return {level, std::floor(level * 256) / 256};
      }
    }
    return {};
  }

 private:
  double draw() { return static_cast<double>(random_()) / 4294967296.0; }

  Pattern pattern_;
  int seed_;
  std::mt19937 random_;
};

}  // namespace

OwnedPicture::OwnedPicture(const Format& format) : format_(format) {
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    planes_[plane].resize(static_cast<std::size_t>(stride(plane)) * format.plane_height(plane));
  }
}

Picture OwnedPicture::view() const {
  Picture picture;
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    picture[plane] = {planes_[plane].data(), stride(plane), format_.plane_width(plane),
                      format_.plane_height(plane)};
  }
  return picture;
}

int OwnedPicture::get(int plane, int x, int y) const { return sample_at(view()[plane], format_.bits, x, y); }

void OwnedPicture::set(int plane, int x, int y, int value) {
  const WritablePlane target{planes_[plane].data(), stride(plane)};
  if (format_.bits > 8) {
    target.row<u16>(y)[x] = static_cast<u16>(value);
  } else {
    target.row<u8>(y)[x] = static_cast<u8>(value);
  }
}

Clip make_clip(const Format& format, Pattern pattern, int frames, unsigned seed) {
  Clip clip{.format = format,
            .description = to_string(format) + ", pattern " + std::to_string(static_cast<int>(pattern)) +
                           ", seed " + std::to_string(seed)};
  Painter painter(pattern, seed);
  const auto quantise = [peak = (1 << format.bits) - 1](double level) {
    return static_cast<int>(std::lround(std::clamp(level, 0.0, 1.0) * peak));
  };
  for (int frame = 0; frame < frames; ++frame) {
    OwnedPicture& reference = clip.reference.emplace_back(format);
    OwnedPicture& distorted = clip.distorted.emplace_back(format);
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      for (int y = 0; y < format.plane_height(plane); ++y) {
        for (int x = 0; x < format.plane_width(plane); ++x) {
          const auto [good, bad] = painter.paint(frame, plane, x, y);
          reference.set(plane, x, y, quantise(good));
          distorted.set(plane, x, y, quantise(bad));
        }
      }
    }
  }
  return clip;
}

}  // namespace acuity::test

// Generated pictures, from ordinary to extreme.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "acuity/picture.h"

namespace acuity::test {

enum class Pattern {
  natural,       // smooth shapes with texture, against a blurred and noisy copy
  sharpened,     // the same, against a copy with more contrast
  identical,     // the same, against itself
  noise,         // full-range noise, against a mix with other noise
  binary_noise,  // only black and white, against unrelated noise of that kind
  black_white,   // all black against all white, swapping with each frame
  checker,       // black and white squares of 1 to 8 pixels, against their shifted copy
  lines,         // white lines on black, against a copy with some missing
  ramp,          // a slow gradient, against a banded copy
};

inline constexpr std::array kAllPatterns{Pattern::natural, Pattern::sharpened,    Pattern::identical,
                                         Pattern::noise,   Pattern::binary_noise, Pattern::black_white,
                                         Pattern::checker, Pattern::lines,        Pattern::ramp};

class OwnedPicture {
 public:
  // All zero, with padded rows.
  explicit OwnedPicture(const Format& format);

  [[nodiscard]] Picture view() const;
  [[nodiscard]] int get(int plane, int x, int y) const;
  void set(int plane, int x, int y, int value);

 private:
  [[nodiscard]] int stride(int plane) const {
    return (format_.plane_width(plane) + 3) * format_.sample_bytes();
  }

  Format format_;
  std::array<std::vector<std::byte>, kMaxPlanes> planes_;
};

struct Clip {
  Format format;
  std::vector<OwnedPicture> reference;
  std::vector<OwnedPicture> distorted;
  std::string description;
};

// The same arguments give the same pictures.
[[nodiscard]] Clip make_clip(const Format& format, Pattern pattern, int frames, unsigned seed = 1);

}  // namespace acuity::test

// Brings a source's frames to the format in which they are scored.
#pragma once

#include <array>
#include <string_view>

#include "input/source.h"

namespace acuity {

// libswscale's names. The first is the default.
inline constexpr std::array<std::string_view, 6> kScalers{"bicubic", "bilinear", "lanczos",
                                                          "spline",  "area",     "neighbor"};

struct PictureTarget {
  Format format;
  Colour colour;  // an RGB source takes its matrix from here
  std::string scaler{kScalers[0]};

  bool operator==(const PictureTarget&) const = default;
};

class Converter {
 public:
  virtual ~Converter() = default;
  // Fills the planes that have data. Several threads may call this at once.
  virtual void convert(const Frame& frame, const WritablePicture& picture) const = 0;
};

// Whether shifting samples left, and giving grey pictures neutral chroma, is all that it takes.
[[nodiscard]] bool shifting_suffices(const SourceInfo& source, const PictureTarget& target);

// The target is at least as deep as the source. Throws ErrorKind::input if that needs libav, which is
// missing.
[[nodiscard]] std::unique_ptr<Converter> make_converter(const SourceInfo& source,
                                                        const PictureTarget& target);

}  // namespace acuity

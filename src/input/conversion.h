// Brings a source's frames to the format in which they are scored.
#pragma once

#include <array>
#include <string_view>

#include "input/source.h"
#include "scaling/scaler.h"

namespace acuity {

// libswscale's names. The first is the default.
inline constexpr std::array<std::string_view, 6> kScalers{"bicubic", "bilinear", "lanczos",
                                                          "spline",  "area",     "neighbor"};

// In luma samples of the upright picture.
struct Area {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Area&) const = default;
};

[[nodiscard]] inline Area area_of(const Format& format) { return {0, 0, format.width, format.height}; }

// What an input's samples are taken for. That is what its tags say, unless the user or the pictures know
// better.
struct Reading {
  Orientation orientation;
  std::optional<Area> crop;
  Colour colour;

  bool operator==(const Reading&) const = default;
};

[[nodiscard]] inline Reading reading_of(const SourceInfo& source) {
  return {source.orientation, {}, source.colour};
}

// Of the whole picture, when it is turned so.
[[nodiscard]] inline Format upright_format(const SourceInfo& source, const Orientation& orientation) {
  Format format = source.format;
  if (orientation.transposed == source.orientation.transposed) return format;
  std::swap(format.width, format.height);
  if (format.chroma == Chroma::yuv422) format.chroma = Chroma::yuv444;
  return format;
}

struct PictureTarget {
  Format format;
  Colour colour;  // RGB takes this matrix, and YUV is converted to it if both have one
  std::string scaler{kScalers[0]};
  Reading reading;
  // Planes of R, G and B in place of the format's, of 8 or 16 bits. If they have twice the rows, the lower
  // half of each gets the opacity.
  bool rgb = false;

  [[nodiscard]] bool changes_matrix() const {
    return colour.matrix != Matrix::unspecified && reading.colour.matrix != Matrix::unspecified &&
           colour.matrix != reading.colour.matrix;
  }
  bool operator==(const PictureTarget&) const = default;
};

// A conversion that kernels can do.
struct KernelConversion {
  int left = 0;  // of the part that is scored
  int top = 0;
  std::shared_ptr<const scaling::Scaler> scaler;  // null if its samples stay as they are
};

class Converter {
 public:
  virtual ~Converter() = default;
  // Fills the planes that have data. Several threads may call this at once.
  virtual void convert(const Frame& frame, const WritablePicture& picture) const = 0;
  // A decoder's own plane, where that is the converted luma already. Otherwise it has no data.
  [[nodiscard]] virtual Plane luma_in_place(const Frame& /*frame*/) const { return {}; }
  // Whether a raw or Y4M picture is the converted one already.
  [[nodiscard]] virtual bool changes_nothing() const { return false; }
  // For a frame on the device. None if it must go through convert().
  [[nodiscard]] virtual std::optional<KernelConversion> on_device(const Frame& /*frame*/) const { return {}; }
};

// The target is at least as deep as the source. Throws ErrorKind::input if that needs libav, which is
// missing.
[[nodiscard]] std::unique_ptr<Converter> make_converter(const SourceInfo& source,
                                                        const PictureTarget& target);

}  // namespace acuity

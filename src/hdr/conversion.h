// The steps that bring a picture to 16-bit 4:2:0 PQ ICtCp, as zimg takes them for libvmaf. The scalar
// reference, the vector code and the kernels all follow this one description.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "hdr/colour_map.h"
#include "hdr/signal.h"
#include "hdr/taps.h"
#include "metrics/simd/level.h"

namespace acuity::hdr {

struct PlaneShape {
  int width = 0;
  int height = 0;
  int sample_bytes = 0;
};

struct Pass {
  bool vertical = false;
  PlaneShape result;
  Taps taps;
};

// Gives a plane another size, siting and form. It is recoded once, before or after the passes.
struct Move {
  PlaneShape from;
  PlaneShape to;
  Recoding recoding{};
  bool recodes_first = false;
  int peak = 0;  // to which each pass clamps integer samples
  std::vector<Pass> passes;
};

// For luma, and for both planes of chroma.
struct Moves {
  Move luma;
  Move chroma;

  [[nodiscard]] const Move& of(int plane) const { return plane == 0 ? luma : chroma; }
};

struct Conversion {
  // For a signal that require_convertible() accepts, and a converted_format().
  Conversion(const Signal& source, const Format& target);

  // Whether it is of 16-bit words of Y'CbCr in 4:2:0 at the target's size, for which same_size.k has the
  // filters.
  [[nodiscard]] bool keeps_its_size() const;

  Signal from;
  Format to;
  Filter luma_filter;  // chroma is always bilinear
  // To binary32 4:4:4, at the smaller of the two sizes. A source in ICtCp has no map, and goes straight to
  // the target.
  Moves before;
  std::optional<ColourMap> map;
  std::span<const f32> tables;
  Moves after;
};

// Converts pictures on the CPU, for one thread at a time. It refers to its conversion.
class PictureConverter {
 public:
  virtual ~PictureConverter() = default;
  // It may read 256 bytes past the end of a row of `from`. Only the reference needs its samples aligned.
  virtual void convert(const Picture& from, const WritablePicture& to) = 0;
};

[[nodiscard]] std::unique_ptr<PictureConverter> make_picture_converter(const Conversion& conversion,
                                                                       SimdLevel level);

// Its two kinds.
[[nodiscard]] std::unique_ptr<PictureConverter> make_reference_converter(const Conversion& conversion);
[[nodiscard]] std::unique_ptr<PictureConverter> make_simd_converter(const Conversion& conversion,
                                                                    SimdLevel level);

}  // namespace acuity::hdr

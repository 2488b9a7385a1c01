// Changes the size, chroma layout, depth and range of planar pictures, with the bits of libswscale 5.1 under
// `accurate_rnd+bitexact`. Each plane is filtered along its rows to 15 bits, and then along its columns.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "acuity/picture.h"
#include "metrics/simd/level.h"
#include "scaling/taps.h"

namespace acuity::scaling {

struct Side {
  Format format;
  bool full_range = false;
};

// Between the passes, a value v becomes (gain v + offset) >> 14.
struct RangeChange {
  i32 gain = 1 << 14;
  i32 offset = 0;
};

struct PlaneScaling {
  TapTable across;  // with a total of 2^14
  TapTable down;    // 2^12
  RangeChange range;
  int from_width = 0;
  int from_height = 0;
  int from_bits = 8;  // samples above this depth count as its largest
  int to_bits = 8;
};

class Scaler {
 public:
  // `filter` is libswscale's name. Null for what is left to that library.
  [[nodiscard]] static std::shared_ptr<const Scaler> make(const Side& from, const Side& to,
                                                          std::string_view filter);

  // Fills the planes of `to` that have data. Chroma of an odd size is rounded up in `from`, and either way in
  // `to`.
  void scale(const Picture& from, const WritablePicture& to, SimdLevel level) const;

  [[nodiscard]] const PlaneScaling& plane(int index) const { return planes_[index == 0 ? 0 : 1]; }
  [[nodiscard]] std::span<const i32> words() const { return words_; }

 private:
  std::array<PlaneScaling, 2> planes_;
  std::vector<i32> words_;
};

using ScalePlane = void (*)(const PlaneScaling& scaling, const i32* words, const Plane& from,
                            const WritablePlane& to);

void reference_scale_plane(const PlaneScaling& scaling, const i32* words, const Plane& from,
                           const WritablePlane& to);
[[nodiscard]] ScalePlane simd_scale_plane(SimdLevel level);

}  // namespace acuity::scaling

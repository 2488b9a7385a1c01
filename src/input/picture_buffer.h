// Memory for one planar picture.
#pragma once

#include <memory>

#include "acuity/picture.h"

namespace acuity {

// Rows are packed, and chroma of an odd size is rounded up, as in files. The samples start undefined.
class PictureBuffer {
 public:
  explicit PictureBuffer(const Format& format);

  [[nodiscard]] const Format& format() const { return format_; }
  [[nodiscard]] const WritablePicture& writable() { return planes_; }
  [[nodiscard]] Picture view() const;

 private:
  Format format_;
  std::unique_ptr<std::byte[]> memory_;
  WritablePicture planes_;
};

[[nodiscard]] inline Plane readable(const WritablePlane& plane) {
  return {plane.data, plane.stride, plane.width, plane.height};
}

// As a RowReader.
[[nodiscard]] inline auto rows_of_plane(const Plane& plane) {
  return [plane](int first, int count, std::byte* /*scratch*/) {
    return Plane{plane.row<std::byte>(first), plane.stride, plane.width, count};
  };
}

// Fills the planes of `to` that both have. Those of `from` must be at least as large.
void copy_planes(const Picture& from, const WritablePicture& to, int sample_bytes);

// Sets the chroma planes that have data to the middle of the range.
void fill_neutral_chroma(const WritablePicture& picture, int bits);

}  // namespace acuity

#include "input/picture_buffer.h"

#include <algorithm>
#include <cstring>

#include "input/planar_source.h"

namespace acuity {

PictureBuffer::PictureBuffer(const Format& format) : format_(format) {
  const PlanarLayout layout{.format = format};
  memory_ = std::make_unique_for_overwrite<std::byte[]>(static_cast<std::size_t>(layout.frame_bytes()));
  planes_ = layout.planes_at(memory_.get());
}

Picture PictureBuffer::view() const {
  return {readable(planes_[0]), readable(planes_[1]), readable(planes_[2])};
}

void copy_planes(const Picture& from, const WritablePicture& to, int sample_bytes) {
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    if (from[plane].data == nullptr || to[plane].data == nullptr) continue;
    const std::size_t row_bytes = static_cast<std::size_t>(to[plane].width) * sample_bytes;
    for (int y = 0; y < to[plane].height; ++y) {
      std::memcpy(to[plane].row<std::byte>(y), from[plane].row<std::byte>(y), row_bytes);
    }
  }
}

void fill_neutral_chroma(const WritablePicture& picture, int bits) {
  const int middle = 1 << (bits - 1);
  for (const WritablePlane& plane : {picture[1], picture[2]}) {
    for (int y = 0; plane.data != nullptr && y < plane.height; ++y) {
      if (bits == 8) {
        std::fill_n(plane.row<std::uint8_t>(y), plane.width, middle);
      } else {
        std::fill_n(plane.row<std::uint16_t>(y), plane.width, middle);
      }
    }
  }
}

}  // namespace acuity

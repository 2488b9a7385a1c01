// The margins that a container tells a player to cut off: Matroska's PixelCrop, and the clean aperture of
// MP4 and MOV.
#pragma once

#include "input/libav/origin.h"

namespace acuity::libav {

struct Margins {
  std::int64_t top = 0;
  std::int64_t bottom = 0;
  std::int64_t left = 0;
  std::int64_t right = 0;

  bool operator==(const Margins&) const = default;
};

class ContainerCrop {
 public:
  ContainerCrop() = default;
  // For a stream as its header describes it, before any decoding. It may correct the stream's sample aspect.
  ContainerCrop(const Origin& origin, AVStream& stream);

  // False if there is no crop, or the picture has not the size that it was meant for, as where the codec has
  // already cropped it.
  bool apply(AVFrame& frame) const;
  [[nodiscard]] PictureSize whole() const { return whole_; }

 private:
  PictureSize whole_;
  Margins margins_;
};

}  // namespace acuity::libav

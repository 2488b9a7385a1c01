// Finds the few fields of MP4, HEIF and Matroska headers that FFmpeg does not pass on.
#pragma once

#include "input/input_file.h"

namespace acuity::libav {

// The content of an ISO box or an EBML element in a regular file. What is missing or malformed is empty,
// and so are its children.
class Box {
 public:
  [[nodiscard]] static Box whole(InputFile& file) { return {file, 0, file.size().value_or(0)}; }

  // `index` counts among the children of that type. An empty type is any.
  [[nodiscard]] Box child(std::string_view type, int index = 0) const;
  [[nodiscard]] Box element(std::uint32_t id, int index = 0) const;
  [[nodiscard]] Box after(std::int64_t bytes) const { return {*file_, start_ + bytes, end_}; }

  [[nodiscard]] std::string bytes(std::int64_t most) const;
  // Of up to 8 bytes, big-endian, and at most 2^31.
  [[nodiscard]] std::int64_t number() const;

 private:
  Box(InputFile& file, std::int64_t start, std::int64_t end) : file_(&file), start_(start), end_(end) {}

  InputFile* file_;
  std::int64_t start_;
  std::int64_t end_;
};

// Whether a regular file is a fragmented MP4 with a box that runs past its end. FFmpeg just stops there.
[[nodiscard]] bool ends_inside_fragment(InputFile& file);

// Whether the start of a file shows a HEIC or AVIF image that is put together from tiles.
[[nodiscard]] bool is_tiled_image(std::string_view start);

}  // namespace acuity::libav

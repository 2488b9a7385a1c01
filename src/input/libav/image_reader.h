// Whole images as packets, where FFmpeg's demuxers do not give them: from a sequence of files, and from
// joined TIFF or EXR images, for which it has no parser.
#pragma once

#include "input/libav/origin.h"

namespace acuity::libav {

class ImageReader {
 public:
  [[nodiscard]] static bool is_needed_for(const Origin& origin);

  // The origin must outlive the reader.
  explicit ImageReader(const Origin& origin) : origin_(origin) {}

  // Null at the end. A packet's time and position are the image's number, from 0. Throws Error.
  [[nodiscard]] Owned<AVPacket> read();
  // False unless each image has a file of its own.
  bool seek(std::int64_t number);

 private:
  [[nodiscard]] std::string cut_next();
  // Reads on until `pending_` has `count` bytes. False if the file ends first.
  bool fill(std::uint64_t count);
  [[nodiscard]] std::size_t least_tiff_bytes();

  const Origin& origin_;
  std::int64_t number_ = 0;
  std::string pending_;      // from the start of the next image
  std::int64_t offset_ = 0;  // of the byte after those
};

}  // namespace acuity::libav

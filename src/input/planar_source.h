// Raw and Y4M files: frames of packed planes, which a file reads straight into the caller's buffers.
#pragma once

#include <string_view>

#include "input/source.h"

namespace acuity {

// How a file stores its frames.
struct PlanarLayout {
  Format format;
  bool has_alpha = false;         // a fourth plane of luma's size, which is never read
  std::int64_t header_bytes = 0;  // before the first frame
  std::int64_t marker_bytes = 0;  // before each frame's pixels, at least

  // Odd chroma sizes round up, unlike Format's.
  [[nodiscard]] std::int64_t row_bytes(int plane) const;
  [[nodiscard]] std::int64_t plane_bytes(int plane) const;
  [[nodiscard]] std::int64_t frame_bytes() const;

  // Of a frame whose pixels start there.
  template <class Byte>
  [[nodiscard]] std::array<BasicPlane<Byte>, kMaxPlanes> planes_at(Byte* start) const {
    std::array<BasicPlane<Byte>, kMaxPlanes> planes;
    for (int plane = 0; plane < kMaxPlanes && row_bytes(plane) > 0; ++plane) {
      const std::int64_t stride = row_bytes(plane);
      planes[plane] = {start, stride, static_cast<int>(stride / format.sample_bytes()),
                       static_cast<int>(plane_bytes(plane) / stride)};
      start += plane_bytes(plane);
    }
    return planes;
  }
};

class PlanarSource : public Source {
 public:
  [[nodiscard]] Frame next() final;

 protected:
  // `tags` need not repeat what the file and the layout tell.
  PlanarSource(std::shared_ptr<InputFile> file, const PlanarLayout& layout, SourceInfo tags);

  [[nodiscard]] InputFile& file() { return *file_; }
  [[nodiscard]] const PlanarLayout& layout() const { return layout_; }
  // Counts from 0.
  [[nodiscard]] std::int64_t current_frame() const { return frame_; }

 private:
  // The offset of the pixels of the frame that starts at `offset`, or none at the end of the clip.
  virtual std::optional<std::int64_t> find_pixels(std::int64_t offset) = 0;

  void require_whole_frame(std::int64_t pixels);
  void read_ahead(std::int64_t pixels, Frame& frame);
  bool read_picture(std::int64_t pixels, const WritablePicture& picture);
  bool read_plane(std::int64_t offset, int plane, const WritablePlane& target);

  struct SpareBuffers;

  std::shared_ptr<InputFile> file_;
  std::shared_ptr<SpareBuffers> spare_;  // for the frames of a pipe
  PlanarLayout layout_;
  std::int64_t next_offset_;
  std::int64_t frame_ = -1;
};

inline constexpr std::string_view kY4mSignature = "YUV4MPEG";

// The longest header or FRAME line, with its newline.
inline constexpr std::size_t kMaxY4mLine = 65536;

// For a file that starts with the signature. Throws ErrorKind::input if its header is bad.
[[nodiscard]] std::unique_ptr<Source> open_y4m(std::shared_ptr<InputFile> file, const WarningSink& warn);

}  // namespace acuity

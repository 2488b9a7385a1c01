// Where the planes of one frame lie in one block of memory, on the host and on a device alike.
#pragma once

#include <vector>

#include "engine/work_plan.h"

namespace acuity {

// Picture 0 is the reference, and picture 1 + e is encode e. Only planes that a metric reads have room.
// Their RGB forms follow in the same order, if a metric reads those.
class FrameLayout {
 public:
  explicit FrameLayout(const WorkPlan& plan);

  // With the slack that vector code may read.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] const Format& format() const { return format_; }
  [[nodiscard]] int pictures() const { return pictures_; }
  [[nodiscard]] int rgb_pictures() const { return static_cast<int>(planes_.size()) - pictures_; }
  // The picture that a metric with these needs reads for `picture`.
  [[nodiscard]] int picture_for(const Needs& needs, int picture) const {
    return needs.rgb ? pictures_ + picture : picture;
  }

  // What is filled has all the chroma that there is room for. What is read has the sizes of its format.
  [[nodiscard]] WritablePicture writable(std::byte* block, int picture) const;
  [[nodiscard]] Picture readable(const std::byte* block, int picture) const;
  [[nodiscard]] gpu::DevicePlane on_device(Address block, int picture, int plane, bool to_fill = false) const;

 private:
  struct Placement {
    std::size_t offset = 0;
    int stride = 0;  // in bytes; 0 for a plane without room
  };
  template <class Byte>
  std::array<BasicPlane<Byte>, kMaxPlanes> view(Byte* block, int picture, bool to_fill) const;
  [[nodiscard]] const Format& format_of(int picture, int plane, bool to_fill) const;

  Format format_;
  Format filled_chroma_;
  Format rgb_;
  int pictures_;
  std::vector<std::array<Placement, kMaxPlanes>> planes_;
  std::size_t bytes_ = 0;
};

// Copies the planes that `to` has room for. Throws ErrorKind::usage if `from` lacks one, or it is too small.
void copy_picture(const Picture& from, const WritablePicture& to, const Format& format);

}  // namespace acuity

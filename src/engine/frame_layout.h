// Where the planes of one frame lie in one block of memory, on the host and on a device alike.
#pragma once

#include <vector>

#include "engine/work_plan.h"

namespace acuity {

// Picture 0 is the reference, and picture 1 + e is encode e. Only planes that a metric reads have room.
// The same order may come again: for FrameBuffers::matched, for the RGB forms, and for ICtCp.
class FrameLayout {
 public:
  explicit FrameLayout(const WorkPlan& plan);

  // The pictures that are loaded or imported, and their bytes, with the slack that vector code may read.
  [[nodiscard]] int pictures() const { return pictures_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  // Those in RGB follow pictures(), within bytes().
  [[nodiscard]] int rgb_pictures() const { return rgb_pictures_; }
  // With the pictures in ICtCp, which follow.
  [[nodiscard]] std::size_t whole_bytes() const { return whole_bytes_; }
  // What the host holds in a GPU run: one of the two.
  [[nodiscard]] std::size_t staging_bytes() const { return staging_bytes_; }
  [[nodiscard]] const Format& format(int picture) const { return formats_[picture]; }

  // Where the reference or an encode lies in ICtCp, and where a metric finds it.
  [[nodiscard]] int converted(int picture) const { return pictures_ + rgb_pictures_ + picture; }
  [[nodiscard]] int seen_by(const PlannedMetric& metric, int picture) const {
    return metric.converted   ? converted(picture)
           : metric.needs.rgb ? pictures_ + picture
                              : unconverted_[picture];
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
  void add_picture(const Format& read, PlaneSet wanted, bool whole_chroma);
  template <class Byte>
  std::array<BasicPlane<Byte>, kMaxPlanes> view(Byte* block, int picture, bool to_fill) const;
  [[nodiscard]] const Format& format_of(int picture, int plane, bool to_fill) const;

  std::vector<Format> formats_;
  std::vector<Format> filled_chroma_;
  std::vector<std::array<Placement, kMaxPlanes>> planes_;
  std::vector<int> unconverted_;
  int pictures_ = 0;
  int rgb_pictures_ = 0;
  std::size_t bytes_ = 0;
  std::size_t whole_bytes_ = 0;
  std::size_t staging_bytes_ = 0;
};

// Sets the planes that have data to 0, padding included.
void clear_picture(const WritablePicture& picture);

// Copies the planes that `to` has room for. Throws ErrorKind::usage if `from` lacks one, or it is too small.
void copy_picture(const Picture& from, const WritablePicture& to, const Format& format);

}  // namespace acuity

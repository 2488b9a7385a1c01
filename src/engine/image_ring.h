// Copies the caller's images into a ring of device memory, from which an engine takes them.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/unpacking.h"

namespace acuity {

struct ForeignPicture {
  Format format;
  bool interleaved = false;   // Cb and Cr share a plane
  bool multi_planar = false;  // the first image holds all planes; otherwise each has its own
  bool high_bits = false;     // samples lie in the high bits of their words
  std::array<gpu::ForeignImage, kMaxPlanes> images;

  [[nodiscard]] int planes() const { return format.chroma == Chroma::grey ? 1 : interleaved ? 2 : 3; }
};

// Frame n has slot n % depth. The copies into a slot and an engine's reads of it form one sequence, so it is
// overwritten only after it has been read. One thread at a time uses a ring, which must outlive those
// engines.
class ImageRing {
 public:
  enum class Side { reference, distorted };

  ImageRing(std::shared_ptr<gpu::Device> device, int depth);
  ImageRing(const ImageRing&) = delete;
  ImageRing& operator=(const ImageRing&) = delete;
  // Waits for the copies in flight.
  ~ImageRing();

  [[nodiscard]] int depth() const { return static_cast<int>(slots_.size()); }
  // Fixed by the first import.
  [[nodiscard]] const std::optional<Format>& format() const { return format_; }

  // For later imports. Without it their pictures have luma alone.
  void copy_chroma(bool wanted) { copies_chroma_ = wanted; }
  // Waits for the last copy into the same place, and starts this one. After ErrorKind::usage or
  // ErrorKind::input, the ring is as it was.
  void import(const ForeignPicture& picture, Side side, u32 frame);
  void wait_for_copies();

  // The reference and the distorted picture. Waits for copies that do not signal their end to the caller.
  // Throws ErrorKind::usage unless both are in the ring.
  [[nodiscard]] std::array<ImportedPicture, 2> pictures(u32 frame);
  // Through which the pictures must be read.
  [[nodiscard]] gpu::Sequence& sequence(u32 frame) { return *slot_of(frame).sequence; }
  // Marks the frame as read.
  void release(u32 frame);

 private:
  struct Entry {
    std::unique_ptr<gpu::Buffer> memory;
    std::unique_ptr<gpu::Program> copy;
    std::optional<u32> frame;  // until it is read
    bool signals = false;
    ImportedPicture planes;
  };
  struct Slot {
    std::unique_ptr<gpu::Sequence> sequence;
    std::array<Entry, 2> entries;  // by side
  };

  Slot& slot_of(u32 frame) { return slots_[frame % slots_.size()]; }
  void allocate(const Format& format);

  std::shared_ptr<gpu::Device> device_;
  std::optional<Format> format_;
  bool copies_chroma_ = true;
  std::vector<Slot> slots_;
  gpu::Stage reads_;  // kept to spare its allocation
};

}  // namespace acuity

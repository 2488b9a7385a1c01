// What stands behind a VmafPicture. The caller's struct is one reference to it, and a frame in flight
// another.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <mutex>

#include "acuity/picture.h"
#include "core/aligned_array.h"
#include "libvmaf/picture.h"

namespace acuity::libvmaf {

// Keeps freed picture memory for the next picture. Clients allocate two pictures for each frame, and fresh
// memory costs a page fault for each page. Safe to share among threads.
class BlockCache {
 public:
  using Block = AlignedArray<std::byte>;

  // The one behind vmaf_picture_alloc(). Contexts hold it, so its memory goes with the last of them.
  [[nodiscard]] static std::shared_ptr<BlockCache> shared();

  // A new block is all zero. One that is reused keeps its old bytes, unless `zeroed`.
  [[nodiscard]] Block take(std::size_t bytes, bool zeroed);
  // With `wipe` it is zeroed now, for the next take. Mostly a worker gives blocks back, while the thread that
  // takes and fills them sets the pace of a fast run.
  void give_back(Block block, bool wipe) noexcept;

 private:
  struct Spare {
    Block block;
    bool is_zero;
  };

  std::mutex mutex_;
  std::deque<Spare> spares_;  // the latest first: it may still be in the processor's cache
  std::size_t bytes_ = 0;
};

// Throws Error or Failure unless Acuity can score such pictures.
[[nodiscard]] Format to_format(VmafPixelFormat pixel_format, unsigned bits, unsigned width, unsigned height);

[[nodiscard]] VmafPixelFormat pixel_format_of(const Format& format);

// A subclass owns the memory. Its destructor may run on any thread, also after vmaf_close().
class PictureStorage {
 public:
  PictureStorage(const PictureStorage&) = delete;
  PictureStorage& operator=(const PictureStorage&) = delete;
  virtual ~PictureStorage() = default;

  [[nodiscard]] const Format& format() const { return format_; }
  // If so, the planes' addresses mean nothing to the host, and the context's GpuAttachment takes the picture.
  [[nodiscard]] virtual bool on_device() const { return false; }
  [[nodiscard]] const WritablePicture& planes() const { return planes_; }
  [[nodiscard]] Picture view() const;

 protected:
  explicit PictureStorage(const Format& format) : format_(format) {}
  void set_planes(const WritablePicture& planes) { planes_ = planes; }

 private:
  Format format_;
  WritablePicture planes_;
};

using SharedPicture = std::shared_ptr<PictureStorage>;

// libvmaf's layout, on which clients may rely: consecutive planes, with rows of a multiple of 32 samples.
[[nodiscard]] std::size_t picture_bytes(const Format& format);
[[nodiscard]] WritablePicture lay_out_picture(const Format& format, std::byte* block);

// Its memory comes from the cache, and returns there if the cache still exists.
[[nodiscard]] SharedPicture make_host_picture(const Format& format, const std::shared_ptr<BlockCache>& cache,
                                              bool zeroed);

// Fills the caller's struct, which then holds a reference.
void hand_out(SharedPicture storage, VmafPicture& picture);
// Throws Failure unless the struct is as hand_out() left it, and still holds its reference.
[[nodiscard]] SharedPicture storage_of(const VmafPicture& picture);
// Drops the struct's reference, and zeroes it. False if it held none.
bool take_back(VmafPicture& picture) noexcept;

}  // namespace acuity::libvmaf

// Keeps freed picture memory for the next picture. Clients allocate two pictures for each frame, and fresh
// memory costs a page fault for each page.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "core/aligned_array.h"

namespace acuity::libvmaf {

// Safe to share among threads.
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

}  // namespace acuity::libvmaf

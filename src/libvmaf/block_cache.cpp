#include "libvmaf/block_cache.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace acuity::libvmaf {
namespace {

// These bound what piles up when the picture size keeps changing.
constexpr std::size_t kMostBytes = std::size_t{512} << 20;
constexpr std::size_t kMostBlocks = 128;

}  // namespace

std::shared_ptr<BlockCache> BlockCache::shared() {
  struct Holder {
    std::mutex mutex;
    std::weak_ptr<BlockCache> cache;
  };
  // Never destroyed, since a client may still allocate while the process exits.
  static Holder& holder = *new Holder;
  const std::scoped_lock lock(holder.mutex);
  std::shared_ptr<BlockCache> cache = holder.cache.lock();
  if (!cache) holder.cache = cache = std::make_shared<BlockCache>();
  return cache;
}

BlockCache::Block BlockCache::take(std::size_t bytes, bool zeroed) {
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find(spares_, bytes, [](const Spare& spare) { return spare.block.size(); });
  if (found == spares_.end()) return Block(bytes);
  Spare spare = std::move(*found);
  spares_.erase(found);
  bytes_ -= bytes;
  lock.unlock();
  if (zeroed && !spare.is_zero) std::memset(spare.block.data(), 0, bytes);
  return std::move(spare.block);
}

void BlockCache::give_back(Block block, bool wipe) noexcept {
  if (wipe) std::memset(block.data(), 0, block.size());
  const std::scoped_lock lock(mutex_);
  try {
    spares_.push_front({std::move(block), wipe});
  } catch (const std::bad_alloc&) {
    return;  // the block is freed instead
  }
  bytes_ += spares_.front().block.size();
  while (bytes_ > kMostBytes || spares_.size() > kMostBlocks) {
    bytes_ -= spares_.back().block.size();
    spares_.pop_back();
  }
}

}  // namespace acuity::libvmaf

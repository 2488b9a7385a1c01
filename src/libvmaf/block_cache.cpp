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
  const auto found = std::ranges::find(blocks_, bytes, &Block::size);
  if (found == blocks_.end()) return Block(bytes);
  Block block = std::move(*found);
  blocks_.erase(found);
  bytes_ -= bytes;
  lock.unlock();
  if (zeroed) std::memset(block.data(), 0, bytes);
  return block;
}

void BlockCache::give_back(Block block) noexcept {
  const std::scoped_lock lock(mutex_);
  try {
    blocks_.push_front(std::move(block));
  } catch (const std::bad_alloc&) {
    return;  // the block is freed instead
  }
  bytes_ += blocks_.front().size();
  while (bytes_ > kMostBytes || blocks_.size() > kMostBlocks) {
    bytes_ -= blocks_.back().size();
    blocks_.pop_back();
  }
}

}  // namespace acuity::libvmaf

#include "libvmaf/picture_storage.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "core/numbers.h"
#include "libvmaf/boundary.h"

namespace acuity::libvmaf {
namespace {

// These bound what piles up when the picture size keeps changing.
constexpr std::size_t kMostBytes = std::size_t{512} << 20;
constexpr std::size_t kMostBlocks = 128;

// In the order of VmafPixelFormat, from 1.
constexpr std::array kChromas{Chroma::yuv420, Chroma::yuv422, Chroma::yuv444, Chroma::grey};

std::ptrdiff_t stride_of(const Format& format, int plane) {
  return round_up(format.plane_width(plane), 32) * format.sample_bytes();
}

class HostPicture final : public PictureStorage {
 public:
  HostPicture(const Format& format, const std::shared_ptr<BlockCache>& cache, bool zeroed)
      : PictureStorage(format),
        cache_(cache),
        block_(cache->take(picture_bytes(format), zeroed)),
        zeroed_(zeroed) {
    set_planes(lay_out_picture(format, block_.data()));
  }
  ~HostPicture() override {
    if (const std::shared_ptr<BlockCache> cache = cache_.lock()) cache->give_back(std::move(block_), zeroed_);
  }

 private:
  std::weak_ptr<BlockCache> cache_;
  BlockCache::Block block_;
  bool zeroed_;  // and so the next picture is likely to be
};

// The references that callers hold. VmafPicture::ref is a ticket number and is never followed, so a struct
// that the caller made up, or a stale copy of one, is refused.
struct Tickets {
  std::mutex mutex;
  std::unordered_map<const VmafRef*, SharedPicture> pictures;
  std::uintptr_t last = 0;
};

Tickets& tickets() {
  // Never destroyed, since a client may release pictures while the process exits.
  static Tickets& all = *new Tickets;
  return all;
}

VmafPicture describe(const PictureStorage& storage) {
  const Format& format = storage.format();
  VmafPicture picture{};
  picture.pix_fmt = pixel_format_of(format);
  picture.bpc = format.bits;
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    picture.w[plane] = format.plane_width(plane);
    picture.h[plane] = format.plane_height(plane);
    picture.stride[plane] = storage.planes()[plane].stride;
    picture.data[plane] = storage.planes()[plane].data;
  }
  return picture;
}

bool same_planes(const VmafPicture& a, const VmafPicture& b) {
  return a.pix_fmt == b.pix_fmt && a.bpc == b.bpc && std::ranges::equal(a.w, b.w) &&
         std::ranges::equal(a.h, b.h) && std::ranges::equal(a.stride, b.stride) &&
         std::ranges::equal(a.data, b.data);
}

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

Format to_format(VmafPixelFormat pixel_format, unsigned bits, unsigned width, unsigned height) {
  const std::size_t chroma = static_cast<std::size_t>(pixel_format) - 1;
  require(chroma < kChromas.size(), "the pixel format is unknown");
  const auto narrow = [](unsigned value) {
    return static_cast<int>(std::min<unsigned>(value, std::numeric_limits<int>::max()));
  };
  const Format format{narrow(width), narrow(height), narrow(bits), kChromas[chroma]};
  validate(format);
  return format;
}

VmafPixelFormat pixel_format_of(const Format& format) {
  return static_cast<VmafPixelFormat>(1 + std::ranges::find(kChromas, format.chroma) - kChromas.begin());
}

Picture PictureStorage::view() const {
  Picture picture;
  std::ranges::transform(planes_, picture.begin(), [](const WritablePlane& plane) {
    return Plane{plane.data, plane.stride, plane.width, plane.height};
  });
  return picture;
}

std::size_t picture_bytes(const Format& format) {
  return stride_of(format, 0) * format.height + 2 * stride_of(format, 1) * format.plane_height(1);
}

WritablePicture lay_out_picture(const Format& format, std::byte* block) {
  WritablePicture planes;
  for (int plane = 0; plane < (format.chroma == Chroma::grey ? 1 : kMaxPlanes); ++plane) {
    planes[plane] = {block, stride_of(format, plane), format.plane_width(plane), format.plane_height(plane)};
    block += planes[plane].stride * planes[plane].height;
  }
  return planes;
}

SharedPicture make_host_picture(const Format& format, const std::shared_ptr<BlockCache>& cache, bool zeroed) {
  return std::make_shared<HostPicture>(format, cache, zeroed);
}

void hand_out(SharedPicture storage, VmafPicture& picture) {
  VmafPicture filled = describe(*storage);
  const std::scoped_lock lock(tickets().mutex);
  filled.ref = reinterpret_cast<VmafRef*>(++tickets().last);
  tickets().pictures.emplace(filled.ref, std::move(storage));
  picture = filled;
}

SharedPicture storage_of(const VmafPicture& picture) {
  const std::scoped_lock lock(tickets().mutex);
  const auto found = tickets().pictures.find(picture.ref);
  require(found != tickets().pictures.end(), "a picture was not allocated by the library, or is released");
  require(same_planes(picture, describe(*found->second)), "the fields of a picture were changed");
  return found->second;
}

bool take_back(VmafPicture& picture) noexcept {
  if (picture.ref == nullptr) return false;
  std::unique_lock lock(tickets().mutex);
  const auto entry = tickets().pictures.extract(picture.ref);
  lock.unlock();  // before the storage's destructor, which may wait for a device
  if (entry.empty()) return false;
  picture = {};
  return true;
}

}  // namespace acuity::libvmaf

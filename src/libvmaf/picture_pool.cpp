#include "libvmaf/picture_pool.h"

#include <utility>

#include "libvmaf/boundary.h"

namespace acuity::libvmaf {
namespace {

// With the pair that is being filled, four frames can be on their way in.
constexpr std::size_t kSparePictures = 6;

// What cuMemAllocPitch() would give: cuMemcpy2D() may refuse other pitches.
int pitch_of(const Format& format, int plane) {
  return round_up(format.plane_width(plane) * format.sample_bytes(), 512);
}

std::size_t device_offset(const Format& format, int plane) {
  std::size_t offset = 0;
  for (int before = 0; before < plane; ++before)
    offset += static_cast<std::size_t>(pitch_of(format, before)) * format.plane_height(before);
  return offset;
}

}  // namespace

class PooledPicture final : public PictureStorage {
 public:
  PooledPicture(std::shared_ptr<PicturePool> pool, std::list<PicturePool::Block> block)
      : PictureStorage(pool->format_), pool_(std::move(pool)), block_(std::move(block)) {
    const gpu::Buffer& memory = *block_.front().memory;
    WritablePicture planes = lay_out_picture(
        format(), on_device() ? reinterpret_cast<std::byte*>(memory.address()) : memory.data());
    for (int plane = 0; on_device() && plane < kMaxPlanes && planes[plane].data != nullptr; ++plane) {
      on_device_[plane] = {memory.address() + device_offset(format(), plane), pitch_of(format(), plane)};
      planes[plane].data = reinterpret_cast<std::byte*>(on_device_[plane].address);
      planes[plane].stride = on_device_[plane].stride;
    }
    set_planes(planes);
  }
  ~PooledPicture() override {
    const std::scoped_lock lock(pool_->mutex_);
    pool_->free_.splice(pool_->free_.end(), block_);
  }

  [[nodiscard]] bool on_device() const override { return pool_->place_ == gpu::Place::device; }

  [[nodiscard]] const ImportedPicture& planes_on(const gpu::Device& device) const {
    require(pool_->device_.get() == &device, "a device picture comes from another context");
    return on_device_;
  }
  void mark_read() { block_.front().read->submit({}); }

 private:
  std::shared_ptr<PicturePool> pool_;
  std::list<PicturePool::Block> block_;  // one
  ImportedPicture on_device_;
};

PicturePool::PicturePool(std::shared_ptr<gpu::Device> device, const Format& format, gpu::Place place)
    : device_(std::move(device)), format_(format), place_(place) {}

SharedPicture PicturePool::fetch() {
  std::list<Block> block;
  {
    const std::scoped_lock lock(mutex_);
    if (free_.size() > kSparePictures) block.splice(block.end(), free_, free_.begin());
  }
  if (block.empty()) {
    const std::size_t bytes =
        place_ == gpu::Place::device ? device_offset(format_, kMaxPlanes) : picture_bytes(format_);
    block.push_back({device_->allocate(bytes, place_), device_->make_program(gpu::Queue::intake)});
  }
  block.front().read->wait();
  return std::make_shared<PooledPicture>(shared_from_this(), std::move(block));
}

void push_pooled(Engine& engine, const gpu::Device& device, PictureStorage& reference,
                 PictureStorage& distorted) {
  const std::array pair{&dynamic_cast<PooledPicture&>(reference), &dynamic_cast<PooledPicture&>(distorted)};
  engine.push_imported(std::array{pair[0]->planes_on(device), pair[1]->planes_on(device)});
  for (PooledPicture* picture : pair) picture->mark_read();
}

}  // namespace acuity::libvmaf

// The functions of libvmaf_cuda.h.
#include <fmt/core.h>

#include <list>
#include <mutex>
#include <utility>

#include "engine/backend_choice.h"
#include "gpu/drivers.h"
#include "libvmaf/context.h"
#include "libvmaf/libvmaf_cuda.h"

using namespace acuity;
using namespace acuity::libvmaf;

struct VmafCudaState {
  std::shared_ptr<gpu::Device> device;  // until a context takes it
};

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

// Pictures in a device's memory, or in its pinned host memory.
// Grows while the caller holds pictures, so a fetch never waits for the caller. Pictures keep it alive.
class PicturePool : public std::enable_shared_from_this<PicturePool> {
 public:
  PicturePool(std::shared_ptr<gpu::Device> device, const Format& format, gpu::Place place)
      : device_(std::move(device)), format_(format), place_(place) {}

  // Waits until the device has read the picture that was released longest ago.
  [[nodiscard]] SharedPicture fetch();

 private:
  friend class PooledPicture;
  struct Block {
    std::unique_ptr<gpu::Buffer> memory;
    std::shared_ptr<gpu::Program> mark;  // empty; it runs after the engine has read a pair
    std::shared_ptr<gpu::Program> read;  // the mark of the pair that this was last in
  };

  std::shared_ptr<gpu::Device> device_;
  Format format_;
  gpu::Place place_;
  std::mutex mutex_;
  std::list<Block> free_;  // a list, so that a release cannot fail
};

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
  // Once for both, since every call of the driver delays the caller's next copy.
  void mark_read(PooledPicture& partner) {
    PicturePool::Block& own = block_.front();
    own.mark->submit({});
    own.read = partner.block_.front().read = own.mark;
  }

 private:
  std::shared_ptr<PicturePool> pool_;
  std::list<PicturePool::Block> block_;  // one
  ImportedPicture on_device_;
};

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
  if (block.front().read) block.front().read->wait();
  return std::make_shared<PooledPicture>(shared_from_this(), std::move(block));
}

// Pushes two pictures that are on_device(). Throws Failure unless they are on `device`, which is the
// engine's.
void push_pooled(Engine& engine, const gpu::Device& device, PictureStorage& reference,
                 PictureStorage& distorted) {
  const std::array pair{&dynamic_cast<PooledPicture&>(reference), &dynamic_cast<PooledPicture&>(distorted)};
  engine.push_imported(std::array{pair[0]->planes_on(device), pair[1]->planes_on(device)});
  pair[0]->mark_read(*pair[1]);
}

class CudaAttachment final : public GpuAttachment {
 public:
  CudaAttachment(std::shared_ptr<gpu::Device> device, bool masked)
      : device_(std::move(device)), masked_(masked) {}

  // The mask keeps host pictures on the CPU. Device pictures are scored where they lie.
  std::shared_ptr<gpu::Device> device() override {
    return masked_ && !has_device_pictures_ ? nullptr : device_;
  }

  void preallocate(VmafCudaPicturePreallocationMethod method, const Format& format) {
    const bool on_device = method == VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE;
    require(on_device || method == VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST ||
                method == VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED,
            "the method of preallocation is unknown");
    pool_ = method == VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST
                ? nullptr
                : std::make_shared<PicturePool>(device_, format,
                                                on_device ? gpu::Place::device : gpu::Place::host);
    format_ = format;
    has_device_pictures_ = has_device_pictures_ || on_device;
  }

  SharedPicture fetch() {
    require(format_.has_value(), "no pictures were preallocated");
    return pool_ ? pool_->fetch() : make_host_picture(*format_, BlockCache::shared(), false);
  }

  void enable_chroma() { chroma_is_filled_ = true; }

  void submit(VmafContext& context, const SharedPicture& reference, const SharedPicture& distorted,
              unsigned index) override {
    Format format = reference->format();
    const bool drops_chroma =
        !chroma_is_filled_ && std::exchange(format.chroma, Chroma::grey) != Chroma::grey;
    try {
      context.submit(format, index,
                     [&](Engine& engine) { push_pooled(engine, *device_, *reference, *distorted); });
    } catch (const Error& error) {
      if (!drops_chroma || error.kind() != ErrorKind::unsupported) throw;
      throw Failure(
          EINVAL,
          fmt::format("{} (CUDA pictures count as luma alone, which is all that FFmpeg's libvmaf_cuda "
                      "copies, unless vmaf_cuda_enable_chroma() is called)",
                      error.what()));
    }
  }

 private:
  std::shared_ptr<gpu::Device> device_;
  bool masked_;
  bool has_device_pictures_ = false;
  bool chroma_is_filled_ = false;
  std::optional<Format> format_;
  std::shared_ptr<PicturePool> pool_;  // null for ordinary host pictures
};

CudaAttachment& cuda_of(VmafContext* vmaf) {
  require_given(vmaf);
  auto* const attachment = dynamic_cast<CudaAttachment*>(vmaf->attachment());
  require(attachment != nullptr, "the context has no CUDA state");
  return *attachment;
}

}  // namespace

int vmaf_cuda_state_init(VmafCudaState** cu_state, VmafCudaConfiguration cfg) {
  return guarded(__func__, nullptr, [&] {
    require_given(cu_state);
    *cu_state = nullptr;
    try {
      *cu_state = new VmafCudaState{cfg.cu_ctx == nullptr ? open_gpu(Backend::cuda, 0)
                                                          : gpu::borrow_cuda_context(cfg.cu_ctx)};
    } catch (const Error& error) {
      throw Failure(EINVAL, error.what());
    }
  });
}

int vmaf_cuda_import_state(VmafContext* vmaf, VmafCudaState* cu_state) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, cu_state);
    require(cu_state->device != nullptr, "the state was given to a context already");
    const bool masked = vmaf->configuration().gpumask != 0;
    vmaf->attach(std::make_shared<CudaAttachment>(cu_state->device, masked),
                 masked ? Backend::cpu : Backend::cuda);
    cu_state->device.reset();
  });
}

int vmaf_cuda_state_free(VmafCudaState* cu_state) {
  delete cu_state;
  return 0;
}

int vmaf_cuda_preallocate_pictures(VmafContext* vmaf, VmafCudaPictureConfiguration cfg) {
  return guarded(__func__, vmaf, [&] {
    CudaAttachment& cuda = cuda_of(vmaf);
    if (cfg.pic_prealloc_method == VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_NONE) return;
    const auto [width, height, bits, pixel_format] = cfg.pic_params;
    cuda.preallocate(cfg.pic_prealloc_method, to_format(pixel_format, bits, width, height));
  });
}

int vmaf_cuda_fetch_preallocated_picture(VmafContext* vmaf, VmafPicture* pic) {
  return guarded(__func__, vmaf, [&] {
    require_given(pic);
    hand_out(cuda_of(vmaf).fetch(), *pic);
  });
}

int vmaf_cuda_enable_chroma(VmafContext* vmaf) {
  return guarded(__func__, vmaf, [&] {
    CudaAttachment& cuda = cuda_of(vmaf);
    require(!vmaf->format(), "this call must come before the first pair of pictures");
    cuda.enable_chroma();
  });
}

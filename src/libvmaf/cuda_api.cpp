// The functions of libvmaf_cuda.h.
#include <fmt/core.h>

#include <utility>

#include "engine/backend_choice.h"
#include "gpu/borrowed.h"
#include "libvmaf/context.h"
#include "libvmaf/libvmaf_cuda.h"
#include "libvmaf/picture_pool.h"

using namespace acuity;
using namespace acuity::libvmaf;

struct VmafCudaState {
  std::shared_ptr<gpu::Device> device;  // until a context takes it
};

namespace {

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

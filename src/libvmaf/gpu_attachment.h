// How a CUDA or Vulkan state takes part in a context.
#pragma once

#include <memory>

#include "engine/engine.h"
#include "libvmaf/picture_storage.h"

struct VmafContext;

namespace acuity::libvmaf {

// The context lets go of it in vmaf_close(), after its engine has stopped.
class GpuAttachment {
 public:
  virtual ~GpuAttachment() = default;

  // Where the context scores, whatever the environment says. Asked for with the first pair.
  [[nodiscard]] virtual std::shared_ptr<gpu::Device> device() = 0;

  // Submits a pair of one format whose pictures are on_device().
  virtual void submit(VmafContext& context, const SharedPicture& reference, const SharedPicture& distorted,
                      unsigned index) = 0;
};

}  // namespace acuity::libvmaf

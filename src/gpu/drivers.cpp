#include "gpu/drivers.h"

#include "acuity/error.h"

namespace acuity::gpu {

std::unique_ptr<Driver> load_driver([[maybe_unused]] Backend backend) {
#if ACUITY_HAS_CUDA
  if (backend == Backend::cuda) return load_cuda_driver();
#endif
#if ACUITY_HAS_VULKAN
  if (backend == Backend::vulkan) return load_vulkan_driver();
#endif
  throw Error(ErrorKind::device, "this build of Acuity was made without it");
}

}  // namespace acuity::gpu

#include "gpu/drivers.h"

#include "acuity/error.h"
#include "gpu/borrowed.h"
#include "gpu/module.h"

namespace acuity::gpu {
namespace {

[[noreturn]] void not_built() { throw Error(ErrorKind::device, "this build of Acuity was made without it"); }

}  // namespace

std::unique_ptr<Driver> load_driver(Backend backend) {
  if (backend == Backend::cuda) return load_cuda_driver();
  if (backend == Backend::vulkan) return load_vulkan_driver(false);
  if (std::unique_ptr<Driver> driver = load_module(backend)) return driver;
  not_built();
}

bool built_with_vulkan() { return ACUITY_HAS_VULKAN != 0; }

#if !ACUITY_HAS_CUDA
std::unique_ptr<Driver> load_cuda_driver() { not_built(); }
std::unique_ptr<Device> borrow_cuda_context(void* /*context*/) { not_built(); }
#endif

#if !ACUITY_HAS_VULKAN
bool has_vulkan_loader() { return false; }
std::unique_ptr<Driver> load_vulkan_driver(bool /*validate*/) { not_built(); }
std::unique_ptr<Device> borrow_vulkan_device(const BorrowedVulkan& /*borrowed*/) { not_built(); }
#endif

}  // namespace acuity::gpu

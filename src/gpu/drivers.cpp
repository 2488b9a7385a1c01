#include "gpu/drivers.h"

#include <fmt/core.h>

#include "acuity/error.h"
#include "acuity/version.h"
#include "core/os/module.h"

namespace acuity::gpu {
namespace {

[[noreturn]] void not_built() { throw Error(ErrorKind::device, "this build of Acuity was made without it"); }

// Null if there is no such module. Throws ErrorKind::device if it does not load or start.
std::unique_ptr<Driver> load_module(Backend backend) {
  const std::optional<std::filesystem::path> file = os::find_module_file(to_string(backend));
  if (!file) return nullptr;
  const os::Module module(*file);
  if (!module) throw Error(ErrorKind::device, "its module does not load: " + module.problem());
  const auto release = module.find<decltype(&acuity_module_version)>("acuity_module_version");
  const auto driver = module.find<decltype(&acuity_module_driver)>("acuity_module_driver");
  if (release == nullptr || driver == nullptr || std::string_view(release()) != version()) {
    throw Error(ErrorKind::device, fmt::format("'{}' is no module of Acuity {}", file->string(), version()));
  }
  return std::unique_ptr<Driver>(driver());
}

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
std::unique_ptr<Driver> load_vulkan_driver(bool /*validate*/, bool /*for_video*/) { not_built(); }
std::unique_ptr<Device> borrow_vulkan_device(const BorrowedVulkan& /*borrowed*/) { not_built(); }
#endif

}  // namespace acuity::gpu

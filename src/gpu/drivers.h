// The GPU back ends, whether or not this build has them, and the ways to a device of one.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gpu/device.h"

namespace acuity::gpu {

class Driver {
 public:
  virtual ~Driver() = default;
  [[nodiscard]] virtual std::vector<DeviceInfo> devices() const = 0;
  // `device` is one of devices(), with no problem. The result may outlive the driver.
  [[nodiscard]] virtual std::unique_ptr<Device> open(const DeviceInfo& device) const = 0;
};

// In the order in which Backend::automatic tries them.
inline constexpr std::array kGpuBackends{Backend::cuda, Backend::vulkan, Backend::hip, Backend::sycl};

// Throws ErrorKind::device where the back end is not built or its driver does not start.
[[nodiscard]] std::unique_ptr<Driver> load_driver(Backend backend);
// load_driver(), or a test's stand-in.
using DriverLoader = std::function<std::unique_ptr<Driver>(Backend)>;

[[nodiscard]] std::unique_ptr<Driver> load_cuda_driver();
// With `validate`, the validation layer's complaints become errors. Devices `for_video` also get their
// decoders' queues, which take time to open.
[[nodiscard]] std::unique_ptr<Driver> load_vulkan_driver(bool validate, bool for_video = false);

[[nodiscard]] bool built_with_vulkan();
[[nodiscard]] bool has_vulkan_loader();

// A device that belongs to the caller. Handles are integers, so this header needs no back end.
struct BorrowedVulkan {
  std::uintptr_t instance = 0;
  std::uintptr_t physical_device = 0;
  std::uintptr_t device = 0;
  u32 api_version = 0;                // of the instance; 0 if unknown
  void (*find_function)() = nullptr;  // vkGetInstanceProcAddr; null for the system's
  const void* features = nullptr;     // the chain that the device was created with, if it is known
  u32 family = 0;
  std::vector<std::uintptr_t> queues;  // of that family; at least one
  // The owner's lock of one of `queues`. Without it, they are used only during an OwnerCall.
  std::function<void(unsigned queue)> lock_queue;
  std::function<void(unsigned queue)> unlock_queue;
};

// These throw ErrorKind::unsupported for a device that lacks something, and otherwise ErrorKind::device.
// What is borrowed must outlive the result.
[[nodiscard]] std::unique_ptr<Device> borrow_cuda_context(void* context);
[[nodiscard]] std::unique_ptr<Device> borrow_vulkan_device(const BorrowedVulkan& borrowed);

// A quick test of a device that has just been opened, since drivers miscompile kernels without an error.
// Returns why the device cannot be used, or nothing if it passes. Throws what the device throws.
[[nodiscard]] std::string self_test(Device& device);

}  // namespace acuity::gpu

// Back ends that link to a run time that most machines lack are shared libraries of their own.
// What a module exports. It finds its kernels by their names, and uses no code of the library.
extern "C" {
// Of the release that it belongs to, since the kernels' parameters change from one to the next.
[[gnu::visibility("default")]] const char* acuity_module_version();
// The caller owns the result. Throws ErrorKind::device.
[[gnu::visibility("default")]] acuity::gpu::Driver* acuity_module_driver();
}

// The GPU back ends, whether or not this build has them.
#pragma once

#include <functional>
#include <memory>
#include <span>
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
// With `validate`, the validation layer's complaints become errors.
[[nodiscard]] std::unique_ptr<Driver> load_vulkan_driver(bool validate);

[[nodiscard]] bool built_with_vulkan();
[[nodiscard]] bool has_vulkan_loader();

}  // namespace acuity::gpu

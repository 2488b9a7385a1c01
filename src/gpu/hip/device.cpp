// The HIP module: finds the devices.
#include "gpu/drivers.h"
#include "gpu/hip/calls.h"
#include "gpu/stream_device.h"

namespace acuity::gpu::hip {
namespace {

// AMD's run time ends the process when it meets a kernel that was not built for the device.
std::string find_problem(const hipDeviceProp_t& device) {
#ifdef __HIP_PLATFORM_AMD__
  const std::string target = device.gcnArchName;  // such as gfx90a:sramecc+:xnack-
  const std::string architecture = target.substr(0, target.find(':'));
  if (std::string(" " ACUITY_HIP_ARCHITECTURES " ").find(' ' + architecture + ' ') != std::string::npos)
    return {};
  return "it is a " + architecture + ", but the HIP module was built for " ACUITY_HIP_ARCHITECTURES;
#else
  if (device.major * 10 + device.minor >= 75) return {};
  return "its compute capability is " + std::to_string(device.major) + '.' + std::to_string(device.minor) +
         ", below 7.5";
#endif
}

DeviceInfo describe(int index) {
  hipDeviceProp_t device{};
  Calls::check(hipGetDeviceProperties(&device, index), "query a device");
  return {.backend = Backend::hip, .index = index, .name = device.name, .problem = find_problem(device)};
}

class HipDriver final : public Driver {
 public:
  HipDriver() {
    const hipError_t result = hipGetDeviceCount(&count_);
    if (result == hipErrorNoDevice) {
      count_ = 0;
    } else {
      Calls::check(result, "start");
    }
  }

  [[nodiscard]] std::vector<DeviceInfo> devices() const override {
    std::vector<DeviceInfo> found(count_);
    for (int index = 0; index < count_; ++index) found[index] = describe(index);
    return found;
  }

  [[nodiscard]] std::unique_ptr<Device> open(const DeviceInfo& device) const override {
    return std::make_unique<streams::StreamDevice<Calls>>(device.index);
  }

 private:
  int count_ = 0;
};

}  // namespace

DeviceInfo Calls::describe() const { return hip::describe(index_); }

}  // namespace acuity::gpu::hip

const char* acuity_module_version() { return ACUITY_VERSION; }
acuity::gpu::Driver* acuity_module_driver() { return new acuity::gpu::hip::HipDriver; }

// Finds the CUDA devices, and borrows the caller's context.
#include <fmt/core.h>

#include "acuity/error.h"
#include "gpu/cuda/nvdec.h"
#include "gpu/cuda/requirements.h"
#include "gpu/drivers.h"
#include "gpu/stream_device.h"

namespace acuity::gpu {
namespace cuda {
namespace {

class CudaDevice final : public streams::StreamDevice<Calls> {
 public:
  using StreamDevice::StreamDevice;
  std::shared_ptr<VideoEngines> open_video_engines() override { return open_nvdec(calls()); }
};

std::string problem_of(CUdevice device) {
  int major = 0;
  int minor = 0;
  int driver_version = 0;
  check(api().cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device),
        "query a device");
  check(api().cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device),
        "query a device");
  check(api().cuDriverGetVersion(&driver_version), "query the driver");
  return find_problem(major * 10 + minor, driver_version, CUDA_VERSION,
                      std::vector<int>{ACUITY_CUDA_ARCHITECTURES});
}

DeviceInfo describe(CUdevice device, int index) {
  std::array<char, 256> name{};
  check(api().cuDeviceGetName(name.data(), name.size(), device), "query a device");
  return {.backend = Backend::cuda, .index = index, .name = name.data(), .problem = problem_of(device)};
}

class CudaDriver final : public Driver {
 public:
  CudaDriver() { check(api().cuDeviceGetCount(&count_), "count the devices"); }

  [[nodiscard]] std::vector<DeviceInfo> devices() const override {
    std::vector<DeviceInfo> found;
    for (int index = 0; index < count_; ++index) {
      CUdevice device = 0;
      check(api().cuDeviceGet(&device, index), "find a device");
      found.push_back(describe(device, index));
    }
    return found;
  }

  [[nodiscard]] std::unique_ptr<Device> open(const DeviceInfo& device) const override {
    return std::make_unique<CudaDevice>(device.index);
  }

 private:
  int count_ = 0;
};

}  // namespace

// The driver's handle of a device is its number.
DeviceInfo Calls::describe() const { return cuda::describe(device(), device()); }

}  // namespace cuda

std::unique_ptr<Driver> load_cuda_driver() { return std::make_unique<cuda::CudaDriver>(); }

std::unique_ptr<Device> borrow_cuda_context(void* context) {
  auto device = std::make_unique<cuda::CudaDevice>(static_cast<CUcontext>(context));
  const DeviceInfo& info = device->info();
  if (const std::string problem = info.problem.empty() ? self_test(*device) : info.problem;
      !problem.empty()) {
    throw Error(ErrorKind::unsupported,
                fmt::format("the CUDA device ({}) cannot be used: {}", info.name, problem));
  }
  return device;
}

}  // namespace acuity::gpu

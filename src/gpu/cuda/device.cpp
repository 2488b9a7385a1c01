// CUDA devices and their memory.
#include <fmt/core.h>

#include "acuity/error.h"
#include "gpu/borrowed.h"
#include "gpu/cuda/api.h"
#include "gpu/drivers.h"

namespace acuity::gpu {
namespace cuda {
namespace {

class CudaBuffer final : public Buffer {
 public:
  CudaBuffer(const Context& context, std::size_t bytes, Place place) : context_(context) {
    const Current current(context_);
    if (place == Place::device) {
      check(api().cuMemAlloc(&address_, bytes), "allocate device memory");
    } else {
      check(api().cuMemHostAlloc(&host_, bytes, 0), "allocate pinned host memory");
      address_ = reinterpret_cast<CUdeviceptr>(host_);
    }
  }
  CudaBuffer(const CudaBuffer&) = delete;
  CudaBuffer& operator=(const CudaBuffer&) = delete;

  ~CudaBuffer() override {
    const Current current(context_);
    if (host_ != nullptr) {
      api().cuMemFreeHost(host_);
    } else {
      api().cuMemFree(address_);
    }
  }

  [[nodiscard]] Address address() const override { return address_; }
  [[nodiscard]] std::byte* data() const override { return static_cast<std::byte*>(host_); }

 private:
  const Context& context_;
  CUdeviceptr address_ = 0;
  void* host_ = nullptr;
};

std::string find_problem(CUdevice device) {
  int major = 0;
  int minor = 0;
  int driver_version = 0;
  check(api().cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device),
        "query a device");
  check(api().cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device),
        "query a device");
  check(api().cuDriverGetVersion(&driver_version), "query the driver");
  if (major * 10 + minor < 75) return fmt::format("its compute capability is {}.{}, below 7.5", major, minor);
  if (driver_version / 1000 < CUDA_VERSION / 1000) {
    return fmt::format("its driver runs CUDA {}, but the kernels were built with CUDA {}",
                       driver_version / 1000, CUDA_VERSION / 1000);
  }
  return {};
}

DeviceInfo describe(CUdevice device, int index) {
  std::array<char, 256> name{};
  check(api().cuDeviceGetName(name.data(), name.size(), device), "query a device");
  return {.backend = Backend::cuda, .index = index, .name = name.data(), .problem = find_problem(device)};
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(const DeviceInfo& info) : context_(info.index), info_(info) {}
  // The driver's handle of a device is its number.
  explicit CudaDevice(CUcontext borrowed)
      : context_(borrowed), info_(describe(context_.device(), context_.device())) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Buffer> allocate(std::size_t bytes, Place place) override {
    return std::make_unique<CudaBuffer>(context_, bytes, place);
  }
  std::unique_ptr<Program> make_program(Queue queue) override { return cuda::make_program(context_, queue); }

 private:
  Context context_;
  DeviceInfo info_;
};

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
    return std::make_unique<CudaDevice>(device);
  }

 private:
  int count_ = 0;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Driver> load_cuda_driver() { return std::make_unique<cuda::CudaDriver>(); }

std::unique_ptr<Device> borrow_cuda_context(void* context) {
  auto device = std::make_unique<cuda::CudaDevice>(static_cast<CUcontext>(context));
  if (const DeviceInfo& info = device->info(); !info.problem.empty()) {
    throw Error(ErrorKind::unsupported,
                fmt::format("the CUDA device ({}) cannot be used: {}", info.name, info.problem));
  }
  return device;
}

}  // namespace acuity::gpu

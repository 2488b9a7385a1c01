// The SYCL module: its devices and their memory. The rest is in headers, since SYCL's are slow to compile.
#include <algorithm>

#include "gpu/drivers.h"
#include "gpu/sycl/program.h"

namespace acuity::gpu::dpcpp {
namespace {

class SyclBuffer final : public Buffer {
 public:
  SyclBuffer(const Context& context, std::size_t bytes, Place place) : context_(context) {
    constexpr std::size_t kAlignment = 256;
    const bool on_device = place == Place::device;
    const char* const action = on_device ? "allocate device memory" : "allocate pinned host memory";
    data_ = attempt(action, [&] {
      return sycl::aligned_alloc(kAlignment, bytes, context.device(), context.handle(),
                                 on_device ? sycl::usm::alloc::device : sycl::usm::alloc::host);
    });
    if (data_ == nullptr) fail(action, "out of memory");
  }
  SyclBuffer(const SyclBuffer&) = delete;
  SyclBuffer& operator=(const SyclBuffer&) = delete;

  ~SyclBuffer() override {
    try {
      sycl::free(data_, context_.handle());
    } catch (const sycl::exception&) {
      // The memory of a lost device goes with it.
    }
  }

  [[nodiscard]] Address address() const override { return reinterpret_cast<Address>(data_); }
  [[nodiscard]] std::byte* data() const override { return static_cast<std::byte*>(data_); }

 private:
  const Context& context_;
  void* data_ = nullptr;
};

class SyclDevice final : public Device {
 public:
  SyclDevice(DeviceInfo info, const sycl::device& device) : info_(std::move(info)), context_(device) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Buffer> allocate(std::size_t bytes, Place place) override {
    return std::make_unique<SyclBuffer>(context_, bytes, place);
  }
  std::unique_ptr<Program> make_program(Queue queue) override {
    return attempt("create a queue", [&] { return std::make_unique<SyclProgram>(context_, queue); });
  }

 private:
  DeviceInfo info_;
  Context context_;
};

std::string find_problem(const sycl::device& device) {
  if (!device.has(sycl::aspect::usm_device_allocations) || !device.has(sycl::aspect::usm_host_allocations)) {
    return "it lacks unified shared memory";
  }
  if (!device.has(sycl::aspect::atomic64)) return "it lacks 64-bit atomics";
  if (device.get_info<sycl::info::device::max_work_group_size>() < 256) return "it lacks work groups of 256";
  if (device.get_info<sycl::info::device::local_mem_size>() < 32768) return "it lacks 32 KiB of local memory";
  return {};
}

bool uses_opencl(const sycl::device& device) { return device.get_backend() == sycl::backend::opencl; }

// A GPU may be there twice, through Level Zero and through OpenCL.
DeviceInfo describe(const sycl::device& device, int index) {
  std::string name = device.get_info<sycl::info::device::name>();
  name.erase(name.find_last_not_of(' ') + 1);
  return {.backend = Backend::sycl,
          .index = index,
          .name = uses_opencl(device) ? name + ", OpenCL" : name,
          .software = !device.is_gpu(),
          .problem = find_problem(device)};
}

class SyclDriver final : public Driver {
 public:
  SyclDriver() : devices_(sycl::device::get_devices()) {
    std::ranges::stable_sort(devices_, {}, [](const sycl::device& device) {
      return std::pair(!device.is_gpu(), uses_opencl(device));
    });
  }

  [[nodiscard]] std::vector<DeviceInfo> devices() const override {
    if (devices_.empty()) {
      throw Error(
          ErrorKind::device,
          "its run time finds no device; the SYCL toolchain's lib folder may need to be on LD_LIBRARY_PATH");
    }
    std::vector<DeviceInfo> found;
    for (const sycl::device& device : devices_) {
      found.push_back(
          attempt("query a device", [&] { return describe(device, static_cast<int>(found.size())); }));
    }
    return found;
  }

  [[nodiscard]] std::unique_ptr<Device> open(const DeviceInfo& device) const override {
    return attempt("open the device",
                   [&] { return std::make_unique<SyclDevice>(device, devices_.at(device.index)); });
  }

 private:
  std::vector<sycl::device> devices_;
};

}  // namespace
}  // namespace acuity::gpu::dpcpp

const char* acuity_module_version() { return ACUITY_VERSION; }

acuity::gpu::Driver* acuity_module_driver() {
  using namespace acuity::gpu::dpcpp;
  return attempt("start", [] { return new SyclDriver; });
}

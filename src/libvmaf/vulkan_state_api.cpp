// The functions of libvmaf_vulkan.h that find, open and borrow devices.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpu/borrowed.h"
#include "gpu/self_test.h"
#include "libvmaf/vulkan_state.h"

using namespace acuity;
using namespace acuity::libvmaf;

namespace {

VmafVulkanState* make_state(const std::shared_ptr<gpu::Device>& device, unsigned wanted_depth,
                            bool borrowed) {
  constexpr unsigned kDefaultDepth = 4;
  constexpr unsigned kMaxDepth = 8;
  const unsigned depth = wanted_depth == 0 ? kDefaultDepth : std::min(wanted_depth, kMaxDepth);
  return new VmafVulkanState{device, std::make_shared<ImageRing>(device, depth), borrowed};
}

std::unique_ptr<gpu::Driver> start_driver(bool validate) {
  try {
    return gpu::load_vulkan_driver(validate);
  } catch (const Error& error) {
    throw Failure(gpu::has_vulkan_loader() ? ENODEV : ENOSYS, error.what());
  }
}

VmafVulkanState* borrow(const VmafVulkanExternalHandles& handles, const VmafVulkanSharing& sharing) {
  require(handles.instance != 0 && handles.physical_device != 0 && handles.device != 0,
          "a Vulkan handle is null");
  require((sharing.lock_queue == nullptr) == (sharing.unlock_queue == nullptr),
          "only one of lock_queue and unlock_queue is given");
  if (sharing.more_queue_count > 0) require_given(sharing.more_queues);
  gpu::BorrowedVulkan borrowed{.instance = handles.instance,
                               .physical_device = handles.physical_device,
                               .device = handles.device,
                               .api_version = handles.api_version,
                               .find_function = sharing.get_instance_proc_addr,
                               .features = sharing.enabled_features,
                               .family = handles.queue_family_index,
                               .queues = {handles.queue}};
  for (const std::uintptr_t queue : std::span(sharing.more_queues, sharing.more_queue_count)) {
    require(std::ranges::count(borrowed.queues, queue) == 0, "a Vulkan queue is given twice");
    borrowed.queues.push_back(queue);
  }
  require(std::ranges::count(borrowed.queues, 0U) == 0, "a Vulkan queue is null");
  if (sharing.lock_queue != nullptr) {
    borrowed.lock_queue = std::bind_front(sharing.lock_queue, sharing.opaque);
    borrowed.unlock_queue = std::bind_front(sharing.unlock_queue, sharing.opaque);
  }
  try {
    return make_state(gpu::borrow_vulkan_device(borrowed), sharing.max_outstanding_frames, true);
  } catch (const Error& error) {
    throw Failure(error.kind() == ErrorKind::unsupported ? ENOTSUP : EIO, error.what());
  }
}

}  // namespace

int vmaf_vulkan_available() { return gpu::built_with_vulkan() ? 1 : 0; }

int vmaf_vulkan_list_devices() {
  int count = 0;
  const int status = guarded_vulkan(__func__, nullptr, [&] {
    for (const DeviceInfo& device : start_driver(false)->devices()) {
      fmt::print(stderr, "Vulkan device {}: {}{}{}\n", count++, device.name,
                 device.problem.empty() ? "" : ", unusable: ", device.problem);
    }
  });
  return gpu::built_with_vulkan() ? count : status;
}

int vmaf_vulkan_state_init(VmafVulkanState** out, VmafVulkanConfiguration cfg) {
  return guarded_vulkan(__func__, nullptr, [&] {
    require_given(out);
    *out = nullptr;
    const std::unique_ptr<gpu::Driver> driver = start_driver(cfg.enable_validation != 0);
    const std::vector<DeviceInfo> devices = driver->devices();
    if (devices.empty()) throw Failure(ENODEV, "the Vulkan driver finds no device");
    if (cfg.device_index >= std::ssize(devices)) {
      throw Failure(EINVAL, fmt::format("there is no Vulkan device {}: the last is {}", cfg.device_index,
                                        devices.size() - 1));
    }
    const DeviceInfo& device = devices[std::max(cfg.device_index, 0)];
    if (!device.problem.empty())
      throw Failure(ENOTSUP, fmt::format("{} cannot be used: {}", device.name, device.problem));
    const std::shared_ptr<gpu::Device> opened = driver->open(device);
    if (const std::string problem = gpu::self_test(*opened); !problem.empty())
      throw Failure(ENOTSUP, fmt::format("{} cannot be used: {}", device.name, problem));
    *out = make_state(opened, cfg.max_outstanding_frames, false);
  });
}

int vmaf_vulkan_state_init_external(VmafVulkanState** out, VmafVulkanExternalHandles handles) {
  const VmafVulkanSharing nothing_more{};
  return vmaf_vulkan_state_init_shared(out, handles, &nothing_more);
}

int vmaf_vulkan_state_init_shared(VmafVulkanState** out, VmafVulkanExternalHandles handles,
                                  const VmafVulkanSharing* sharing) {
  return guarded_vulkan("borrowing a Vulkan device", nullptr, [&] {
    require_given(out, sharing);
    *out = nullptr;
    *out = borrow(handles, *sharing);
  });
}

unsigned vmaf_vulkan_state_max_outstanding_frames(const VmafVulkanState* state) {
  return state == nullptr ? 0 : state->ring->depth();
}

void vmaf_vulkan_state_free(VmafVulkanState** state) {
  if (state != nullptr) delete std::exchange(*state, nullptr);
}

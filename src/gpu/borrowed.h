// Devices that belong to the caller. Handles are integers, so this header needs no back end.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "gpu/device.h"

namespace acuity::gpu {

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

}  // namespace acuity::gpu

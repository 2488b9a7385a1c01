// What libavcodec needs to decode on a GPU that a run has opened. Handles are opaque, so this needs no back
// end.
#pragma once

#include <cstdint>
#include <span>
#include <variant>

namespace acuity {

struct CudaAccess {
  void* context = nullptr;
  void* stream = nullptr;
};

// It serves only the thread that asked for it.
struct VulkanAccess {
  void (*find_function)() = nullptr;  // vkGetInstanceProcAddr
  void* instance = nullptr;
  void* physical_device = nullptr;
  void* device = nullptr;
  const void* features = nullptr;  // the VkPhysicalDeviceFeatures2 that the device was created with
  std::span<const char* const> extensions;
  // The first queue of each may be used.
  std::uint32_t compute_family = 0;
  std::uint32_t decode_family = 0;
};

// Without either, the device reads a software decoder's memory.
using DecoderAccess = std::variant<std::monostate, CudaAccess, VulkanAccess>;

}  // namespace acuity

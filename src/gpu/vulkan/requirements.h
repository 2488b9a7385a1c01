// What the kernels need of a Vulkan device: no more than FFmpeg enables, since its devices are borrowed.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "core/numbers.h"
#include "gpu/vulkan/instance.h"

namespace acuity::gpu::vulkan {

// The chain of feature structures, for asking and for enabling.
struct Features {
  Features() = default;
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;

  [[nodiscard]] auto required() {
    using Named = std::pair<VkBool32*, const char*>;
    return std::array{Named{&core.features.shaderInt64, "shaderInt64"},
                      Named{&v11.storageBuffer16BitAccess, "storageBuffer16BitAccess"},
                      Named{&v12.storageBuffer8BitAccess, "storageBuffer8BitAccess"},
                      Named{&v12.timelineSemaphore, "timelineSemaphore"},
                      Named{&v12.bufferDeviceAddress, "bufferDeviceAddress"}};
  }

  VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                       .pNext = &v12};
  VkPhysicalDeviceFeatures2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v11};
};

struct Family {
  u32 index;
  u32 queues;
};

// The first queue family that can do `wanted` and cannot do `unwanted`.
[[nodiscard]] std::optional<Family> find_family(const Api& api, VkPhysicalDevice physical,
                                                VkQueueFlags wanted, VkQueueFlags unwanted);
[[nodiscard]] std::optional<Family> find_compute_family(const Api& api, VkPhysicalDevice physical);

// Why kernels cannot run on a device, or nothing.
[[nodiscard]] std::string find_problem(const Instance& instance, VkPhysicalDevice physical);
[[nodiscard]] std::string find_problem(const Instance& instance, const BorrowedVulkan& borrowed);

}  // namespace acuity::gpu::vulkan

#include "gpu/vulkan/requirements.h"

#include <fmt/core.h>

#include <cstring>
#include <vector>

namespace acuity::gpu::vulkan {
namespace {

constexpr u32 kSharedBytes = 32768;
constexpr u32 kGroupSize = 256;

std::vector<VkQueueFamilyProperties> list_families(const Api& api, VkPhysicalDevice physical) {
  u32 count = 0;
  api.vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  api.vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
  return families;
}

const char* first_missing(Features& features) {
  for (const auto& [present, name] : features.required()) {
    if (*present == VK_FALSE) return name;
  }
  return nullptr;
}

// A feature is enabled in the structure of its version, or in one of its own.
void read_chain(const void* chain, Features& enabled) {
  for (VkBaseInStructure link{}; chain != nullptr; chain = link.pNext) {
    std::memcpy(&link, chain, sizeof link);
    const auto take = [&]<class Structure>(VkStructureType type, VkBool32 Structure::*field, VkBool32& to) {
      if (link.sType == type) to = static_cast<const Structure*>(chain)->*field;
    };
    if (link.sType == enabled.core.sType)
      enabled.core = *static_cast<const VkPhysicalDeviceFeatures2*>(chain);
    if (link.sType == enabled.v11.sType)
      enabled.v11 = *static_cast<const VkPhysicalDeviceVulkan11Features*>(chain);
    if (link.sType == enabled.v12.sType)
      enabled.v12 = *static_cast<const VkPhysicalDeviceVulkan12Features*>(chain);
    take(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES,
         &VkPhysicalDevice16BitStorageFeatures::storageBuffer16BitAccess,
         enabled.v11.storageBuffer16BitAccess);
    take(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES,
         &VkPhysicalDevice8BitStorageFeatures::storageBuffer8BitAccess, enabled.v12.storageBuffer8BitAccess);
    take(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES,
         &VkPhysicalDeviceTimelineSemaphoreFeatures::timelineSemaphore, enabled.v12.timelineSemaphore);
    take(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
         &VkPhysicalDeviceBufferDeviceAddressFeatures::bufferDeviceAddress, enabled.v12.bufferDeviceAddress);
  }
}

}  // namespace

std::optional<Family> find_family(const Api& api, VkPhysicalDevice physical, VkQueueFlags wanted,
                                  VkQueueFlags unwanted) {
  const std::vector<VkQueueFamilyProperties> families = list_families(api, physical);
  for (u32 i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & (wanted | unwanted)) == wanted) return Family{i, families[i].queueCount};
  }
  return std::nullopt;
}

// A family without graphics has queues that run side by side.
std::optional<Family> find_compute_family(const Api& api, VkPhysicalDevice physical) {
  const std::optional<Family> dedicated =
      find_family(api, physical, VK_QUEUE_COMPUTE_BIT, VK_QUEUE_GRAPHICS_BIT);
  return dedicated ? dedicated : find_family(api, physical, VK_QUEUE_COMPUTE_BIT, 0);
}

std::string find_problem(const Instance& instance, VkPhysicalDevice physical) {
  const Api& api = instance.api();
  VkPhysicalDeviceSubgroupProperties subgroups{.sType =
                                                   VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &subgroups};
  api.vkGetPhysicalDeviceProperties(physical, &all.properties);
  if (all.properties.apiVersion < VK_API_VERSION_1_2) return "its driver is older than Vulkan 1.2";
  if (!find_compute_family(api, physical)) return "it has no compute queue";

  Features features;
  api.vkGetPhysicalDeviceFeatures2(physical, &features.core);
  if (const char* name = first_missing(features)) return fmt::format("it lacks the Vulkan feature {}", name);
  api.vkGetPhysicalDeviceProperties2(physical, &all);
  if ((subgroups.supportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT) == 0 ||
      subgroups.subgroupSize < 4) {
    return "it lacks arithmetic in subgroups of at least 4";
  }
  const VkPhysicalDeviceLimits& limits = all.properties.limits;
  if (limits.maxComputeSharedMemorySize < kSharedBytes || limits.maxComputeWorkGroupSize[0] < kGroupSize ||
      limits.maxComputeWorkGroupInvocations < kGroupSize) {
    return fmt::format("it lacks work groups of {} with {} bytes of shared memory", kGroupSize, kSharedBytes);
  }
  return {};
}

std::string find_problem(const Instance& instance, const BorrowedVulkan& borrowed) {
  auto* const physical = reinterpret_cast<VkPhysicalDevice>(borrowed.physical_device);
  const std::vector<VkQueueFamilyProperties> families = list_families(instance.api(), physical);
  if (borrowed.family >= families.size() ||
      (families[borrowed.family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) {
    return fmt::format("its queue family {} cannot compute", borrowed.family);
  }
  std::string problem = find_problem(instance, physical);
  if (!problem.empty() || borrowed.features == nullptr) return problem;
  Features enabled;
  read_chain(borrowed.features, enabled);
  const char* const name = first_missing(enabled);
  return name == nullptr ? "" : fmt::format("it was created without the Vulkan feature {}", name);
}

}  // namespace acuity::gpu::vulkan

// The Vulkan loader, opened at run time, and an instance with its own table of functions.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <mutex>
#include <string>

#include "gpu/drivers.h"

namespace acuity::gpu::vulkan {

// clang-format off
#define ACUITY_VULKAN_FUNCTIONS(X) \
  X(vkDestroyInstance) X(vkEnumeratePhysicalDevices) X(vkGetPhysicalDeviceProperties) \
  X(vkGetPhysicalDeviceProperties2) X(vkGetPhysicalDeviceFeatures2) X(vkGetPhysicalDeviceMemoryProperties) \
  X(vkGetPhysicalDeviceQueueFamilyProperties) X(vkCreateDevice) X(vkDestroyDevice) X(vkGetDeviceQueue) \
  X(vkCreateBuffer) X(vkDestroyBuffer) X(vkGetBufferMemoryRequirements) X(vkAllocateMemory) X(vkFreeMemory) \
  X(vkBindBufferMemory) X(vkMapMemory) X(vkGetBufferDeviceAddress) \
  X(vkCreateShaderModule) X(vkDestroyShaderModule) X(vkCreatePipelineLayout) X(vkDestroyPipelineLayout) \
  X(vkCreateComputePipelines) X(vkDestroyPipeline) \
  X(vkCreateCommandPool) X(vkDestroyCommandPool) X(vkResetCommandPool) X(vkAllocateCommandBuffers) \
  X(vkBeginCommandBuffer) X(vkEndCommandBuffer) X(vkCmdPipelineBarrier) X(vkCmdFillBuffer) X(vkCmdCopyBuffer) \
  X(vkCmdBindPipeline) X(vkCmdPushConstants) X(vkCmdDispatch) \
  X(vkCreateSemaphore) X(vkDestroySemaphore) X(vkWaitSemaphores) X(vkQueueSubmit) \
  X(vkCreateFence) X(vkDestroyFence) X(vkWaitForFences) \
  X(vkGetPhysicalDeviceFormatProperties) X(vkCmdCopyImageToBuffer) \
  X(vkEnumerateDeviceExtensionProperties) X(vkGetPhysicalDeviceMemoryProperties2) X(vkGetDeviceProcAddr) \
  X(vkCmdEndQuery) X(vkGetQueryPoolResults)
// clang-format on

struct Api {
#define ACUITY_DECLARE(name) PFN_##name name = nullptr;
  ACUITY_VULKAN_FUNCTIONS(ACUITY_DECLARE)
#undef ACUITY_DECLARE
};

// Null if the loader is not installed.
[[nodiscard]] PFN_vkGetInstanceProcAddr open_loader();

class Instance {
 public:
  // `validate`, or ACUITY_VULKAN_VALIDATION=1 in the environment, adds the validation layer, whose complaints
  // become errors. FFmpeg needs Vulkan 1.3 `for_video`.
  explicit Instance(bool validate, bool for_video = false);
  explicit Instance(const BorrowedVulkan& borrowed);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  [[nodiscard]] VkInstance handle() const { return handle_; }
  [[nodiscard]] PFN_vkVoidFunction find(const char* name) const { return find_function_(handle_, name); }
  [[nodiscard]] const Api& api() const { return api_; }

  // Throws unless the call succeeded. `action` completes "Vulkan could not ...".
  void check(VkResult result, const char* action) const;

 private:
  static VkBool32 VKAPI_CALL note_complaint(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                            VkDebugUtilsMessageTypeFlagsEXT type,
                                            const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance);

  [[nodiscard]] bool find_functions();

  PFN_vkGetInstanceProcAddr find_function_;
  bool owned_ = true;
  VkInstance handle_ = VK_NULL_HANDLE;
  Api api_;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  mutable std::mutex complaint_mutex_;
  std::string complaint_;  // the first
};

}  // namespace acuity::gpu::vulkan

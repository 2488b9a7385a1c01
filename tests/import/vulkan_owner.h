// Plays an application that has a Vulkan device and images of its own.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "acuity/picture.h"
#include "gpu/vulkan/context.h"
#include "gpu/vulkan/timeline.h"
#include "libvmaf/libvmaf_vulkan.h"

namespace acuity::test {

class VulkanOwner {
 public:
  // Opens the first device that the library can use, or throws Error.
  explicit VulkanOwner(bool validate);
  VulkanOwner(const VulkanOwner&) = delete;
  VulkanOwner& operator=(const VulkanOwner&) = delete;

  [[nodiscard]] const gpu::vulkan::Context& context() const { return context_; }
  [[nodiscard]] VmafVulkanExternalHandles handles() const;
  // With all queues and their locks.
  [[nodiscard]] VmafVulkanSharing sharing(unsigned ring_depth);
  [[nodiscard]] bool can_copy(VkFormat format) const;
  // Throws if the validation layer has complained.
  void check() const { context_.check(VK_SUCCESS, ""); }

  // Records commands, and waits until they have run.
  void run(const std::function<void(VkCommandBuffer)>& record);

  template <class Function>
  [[nodiscard]] Function find(const char* name) const {
    return reinterpret_cast<Function>(gpu::vulkan::open_loader()(instance_->handle(), name));
  }

 private:
  std::shared_ptr<const gpu::vulkan::Instance> instance_;
  VkPhysicalDevice physical_;
  gpu::vulkan::Context context_;
  std::vector<gpu::vulkan::DeviceQueue*> queues_;
  std::vector<std::uintptr_t> queue_handles_;
};

struct Packing {
  bool interleaved = false;
  bool high_bits = false;
  bool multi_planar = false;  // only for NV12 and P010
};

// A picture in images, which share one timeline semaphore. It starts at 0.
class OwnedImages {
 public:
  static constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

  OwnedImages(VulkanOwner& owner, const Picture& picture, const Format& format, Packing packing);

  // Without waits or signals.
  [[nodiscard]] const VmafVulkanFrame& frame() const { return frame_; }
  [[nodiscard]] VmafVulkanFrame frame(u64 wait_value, u64 signal_value) const;
  [[nodiscard]] VkFormat first_format() const { return first_format_; }

  void signal(u64 value);
  [[nodiscard]] u64 timeline() const;
  // Writes other samples. The validation layer complains unless the images are in kLayout.
  void overwrite(const Picture& picture) { write(picture, kLayout); }

 private:
  void add_image(VkFormat format, int plane);
  void write(const Picture& picture, VkImageLayout layout);

  VulkanOwner& owner_;
  Format format_;
  Packing packing_;
  VmafVulkanFrame frame_{};
  VkFormat first_format_ = VK_FORMAT_UNDEFINED;
  gpu::vulkan::Timeline timeline_;
  std::deque<gpu::vulkan::Owned<VkDeviceMemory>> memory_;
  std::deque<gpu::vulkan::Owned<VkImage>> images_;
};

[[nodiscard]] VkFormat multi_planar_format(const Format& format);

}  // namespace acuity::test

// What a program records beside its launches: barriers, copies, and reads of the images of a device's owner.
#pragma once

#include <optional>

#include "gpu/device.h"
#include "gpu/vulkan/context.h"

namespace acuity::gpu::vulkan {

// The ways in which commands reach memory.
struct Scope {
  // Adds those of a step, as it is recorded.
  void include(const Step& step);

  VkPipelineStageFlags stages = 0;
  VkAccessFlags reads = 0;
  VkAccessFlags writes = 0;
};

inline constexpr Scope kAllCommands{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT,
                                    VK_ACCESS_MEMORY_WRITE_BIT};
inline constexpr Scope kHostReads{VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT};

// The narrowest that orders the steps. On an H100 one between kernels alone takes 3 us, and one for all
// memory accesses 7. It covers all buffers: nothing tracks those that kernels reach by address.
void record_barrier(const Api& api, VkCommandBuffer commands, const Scope& earlier, const Scope& later);

[[nodiscard]] std::optional<ImageFormat> describe_format(const Api& api, VkPhysicalDevice physical,
                                                         VkFormat format);

// Orders all earlier commands before all later ones, also if the layouts are equal.
void change_layout(const Api& api, VkCommandBuffer commands, VkImage image, VkImageLayout from,
                   VkImageLayout to);

// Records the copies after all earlier commands, and leaves the image in the layout that it had.
void record_read(const Api& api, VkCommandBuffer commands, const ReadImage& read);

}  // namespace acuity::gpu::vulkan

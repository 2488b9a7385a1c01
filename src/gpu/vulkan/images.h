// Reads the images of a device's owner.
#pragma once

#include "gpu/vulkan/context.h"

namespace acuity::gpu::vulkan {

[[nodiscard]] std::optional<ImageFormat> describe_format(const Api& api, VkPhysicalDevice physical,
                                                         VkFormat format);

// Orders all earlier commands before all later ones, also if the layouts are equal.
void change_layout(const Api& api, VkCommandBuffer commands, VkImage image, VkImageLayout from,
                   VkImageLayout to);

// Records the copies after all earlier commands, and leaves the image in the layout that it had.
void record_read(const Api& api, VkCommandBuffer commands, const ReadImage& read);

}  // namespace acuity::gpu::vulkan

// Vulkan Video: a device's queues for decoding, as libavcodec gets them.
#pragma once

#include "gpu/video_engines.h"
#include "gpu/vulkan/requirements.h"

namespace acuity::gpu::vulkan {

class Context;

// What a device must be created with. The features lead on to those of the kernels.
struct VideoSetup {
  Family family;
  std::vector<const char*> extensions;
  Features features;
  VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
};

// Null if the device decodes neither H.264 nor HEVC, or the build's headers are too old to ask.
[[nodiscard]] std::unique_ptr<VideoSetup> find_video_setup(const Api& api, VkPhysicalDevice physical);

// Null unless the context was created for video.
[[nodiscard]] std::unique_ptr<VideoEngines> open_video(Context& context, VkPhysicalDevice physical);

}  // namespace acuity::gpu::vulkan

#include "gpu/vulkan/commands.h"

namespace acuity::gpu::vulkan {

void Scope::include(const Step& step) {
  const bool by_kernel = std::holds_alternative<Launch>(step);
  stages |= by_kernel ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT : VK_PIPELINE_STAGE_TRANSFER_BIT;
  reads |= by_kernel ? VK_ACCESS_SHADER_READ_BIT : VK_ACCESS_TRANSFER_READ_BIT;
  writes |= by_kernel ? VK_ACCESS_SHADER_WRITE_BIT : VK_ACCESS_TRANSFER_WRITE_BIT;
}

void record_barrier(const Api& api, VkCommandBuffer commands, const Scope& earlier, const Scope& later) {
  if (earlier.stages == 0 || later.stages == 0) return;
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = earlier.writes,
                                .dstAccessMask = later.reads | later.writes};
  api.vkCmdPipelineBarrier(commands, earlier.stages, later.stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

void change_layout(const Api& api, VkCommandBuffer commands, VkImage image, VkImageLayout from,
                   VkImageLayout to) {
  // In a barrier, the colour aspect stands for all planes.
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                     .oldLayout = from,
                                     .newLayout = to,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  api.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           0, 0, nullptr, 0, nullptr, 1, &barrier);
}

std::optional<ImageFormat> describe_format(const Api& api, VkPhysicalDevice physical, VkFormat format) {
  // The multi-planar formats of one depth have consecutive numbers, but for two-plane 4:4:4.
  const auto among = [format](VkFormat first, VkFormat last, VkFormat two_plane_444) {
    return (format >= first && format <= last) || format == two_plane_444;
  };
  if (among(VK_FORMAT_G8_B8_R8_3PLANE_420_UNORM, VK_FORMAT_G8_B8_R8_3PLANE_444_UNORM,
            VK_FORMAT_G8_B8R8_2PLANE_444_UNORM)) {
    return ImageFormat{.multi_planar = true, .sample_bytes = 1};
  }
  if (among(VK_FORMAT_G10X6_B10X6_R10X6_3PLANE_420_UNORM_3PACK16,
            VK_FORMAT_G10X6_B10X6_R10X6_3PLANE_444_UNORM_3PACK16,
            VK_FORMAT_G10X6_B10X6R10X6_2PLANE_444_UNORM_3PACK16) ||
      among(VK_FORMAT_G12X4_B12X4_R12X4_3PLANE_420_UNORM_3PACK16,
            VK_FORMAT_G12X4_B12X4_R12X4_3PLANE_444_UNORM_3PACK16,
            VK_FORMAT_G12X4_B12X4R12X4_2PLANE_444_UNORM_3PACK16)) {
    return ImageFormat{.multi_planar = true, .sample_bytes = 2, .high_bits = true};
  }
  if (among(VK_FORMAT_G16_B16_R16_3PLANE_420_UNORM, VK_FORMAT_G16_B16_R16_3PLANE_444_UNORM,
            VK_FORMAT_G16_B16R16_2PLANE_444_UNORM)) {
    return ImageFormat{.multi_planar = true, .sample_bytes = 2};
  }
  switch (format) {
    case VK_FORMAT_UNDEFINED: {
      VkFormatProperties nv12{};
      api.vkGetPhysicalDeviceFormatProperties(physical, VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, &nv12);
      return ImageFormat{.multi_planar = nv12.optimalTilingFeatures != 0, .high_bits = true};
    }
    case VK_FORMAT_R8_UNORM:
    case VK_FORMAT_R8_UINT:
      return ImageFormat{.sample_bytes = 1};
    case VK_FORMAT_R16_UNORM:
    case VK_FORMAT_R16_UINT:
      return ImageFormat{.sample_bytes = 2};
    case VK_FORMAT_R10X6_UNORM_PACK16:
    case VK_FORMAT_R12X4_UNORM_PACK16:
      return ImageFormat{.sample_bytes = 2, .high_bits = true};
    default:
      return std::nullopt;
  }
}

void record_read(const Api& api, VkCommandBuffer commands, const ReadImage& read) {
  auto* const image = reinterpret_cast<VkImage>(read.image.handle);
  const auto given = static_cast<VkImageLayout>(read.image.layout);
  const VkImageLayout readable =
      given == VK_IMAGE_LAYOUT_GENERAL ? given : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  change_layout(api, commands, image, given, readable);
  for (u32 plane = 0; plane < read.planes.size(); ++plane) {
    const ImageRegion& region = read.planes[plane];
    if (region.to.buffer == nullptr) continue;
    const VkImageAspectFlags aspect =
        read.multi_planar ? u32{VK_IMAGE_ASPECT_PLANE_0_BIT} << plane : u32{VK_IMAGE_ASPECT_COLOR_BIT};
    const VkBufferImageCopy copy{
        .bufferOffset = region.to.offset,
        .bufferRowLength = static_cast<u32>(region.stride),
        .imageSubresource = {aspect, 0, 0, 1},
        .imageExtent = {static_cast<u32>(region.width), static_cast<u32>(region.height), 1}};
    api.vkCmdCopyImageToBuffer(commands, image, readable, handle_of(region.to), 1, &copy);
  }
  if (readable != given) change_layout(api, commands, image, readable, given);
}

}  // namespace acuity::gpu::vulkan

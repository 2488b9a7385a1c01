#include "gpu/vulkan/barriers.h"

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

}  // namespace acuity::gpu::vulkan

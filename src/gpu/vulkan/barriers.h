// The narrowest barriers that order a program's steps. On an H100 one between kernels alone takes 3 us, and
// one for all memory accesses 7.
#pragma once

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

// Covers all buffers: nothing tracks those that kernels reach by address.
void record_barrier(const Api& api, VkCommandBuffer commands, const Scope& earlier, const Scope& later);

}  // namespace acuity::gpu::vulkan

#include "gpu/vulkan/timeline.h"

#include <algorithm>

namespace acuity::gpu::vulkan {

Timeline::Timeline(const Context& context) : semaphore(context.state(), context.api().vkDestroySemaphore) {
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo settings{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  context.check(context.api().vkCreateSemaphore(context.device(), &settings, nullptr, semaphore.out()),
                "create a semaphore");
}

void Points::add(VkSemaphore semaphore, u64 value) {
  const auto known = std::ranges::find(semaphores, semaphore);
  if (known != semaphores.end()) {
    u64& earlier = values[known - semaphores.begin()];
    earlier = std::max(earlier, value);
    return;
  }
  semaphores.push_back(semaphore);
  values.push_back(value);
}

}  // namespace acuity::gpu::vulkan

// Timeline semaphores: our own, which count runs, and the lists of them that a submission names.
#pragma once

#include <algorithm>

#include "gpu/vulkan/context.h"

namespace acuity::gpu::vulkan {

struct Timeline {
  explicit Timeline(const Context& context) : semaphore(context.state(), context.api().vkDestroySemaphore) {
    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo settings{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    context.check(context.api().vkCreateSemaphore(context.device(), &settings, nullptr, semaphore.out()),
                  "create a semaphore");
  }

  Owned<VkSemaphore> semaphore;
  u64 runs_started = 0;  // the semaphore reaches this when the last of them ends
};

// Semaphores with their values.
struct Points {
  // A submission signals a semaphore once, though several images may share it.
  void add(VkSemaphore semaphore, u64 value) {
    const auto known = std::ranges::find(semaphores, semaphore);
    if (known != semaphores.end()) {
      u64& earlier = values[known - semaphores.begin()];
      earlier = std::max(earlier, value);
      return;
    }
    semaphores.push_back(semaphore);
    values.push_back(value);
  }
  void clear() {
    semaphores.clear();
    values.clear();
  }
  [[nodiscard]] u32 count() const { return static_cast<u32>(values.size()); }

  std::vector<VkSemaphore> semaphores;
  std::vector<u64> values;
};

}  // namespace acuity::gpu::vulkan

// Timeline semaphores: our own, which count runs, and the lists of them that a submission names.
#pragma once

#include "gpu/vulkan/context.h"

namespace acuity::gpu::vulkan {

struct Timeline {
  explicit Timeline(const Context& context);

  Owned<VkSemaphore> semaphore;
  u64 runs_started = 0;  // the semaphore reaches this when the last of them ends
};

// Semaphores with their values.
struct Points {
  // A submission signals a semaphore once, though several images may share it.
  void add(VkSemaphore semaphore, u64 value);
  void clear() {
    semaphores.clear();
    values.clear();
  }
  [[nodiscard]] u32 count() const { return static_cast<u32>(values.size()); }

  std::vector<VkSemaphore> semaphores;
  std::vector<u64> values;
};

}  // namespace acuity::gpu::vulkan

// Copies and clears as launches. A transfer command among launches makes a queue change engines, and wait.
#pragma once

#include <optional>

#include "gpu/device.h"

namespace acuity::gpu::vulkan {

// Nothing for other steps, and for those that are not of whole words or exceed one launch.
[[nodiscard]] std::optional<Launch> move_as_launch(const Step& step);

}  // namespace acuity::gpu::vulkan

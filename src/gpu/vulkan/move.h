// Copies and clears as launches. On NVIDIA's driver they cost less than transfer commands among launches.
#pragma once

#include <optional>

#include "gpu/device.h"

namespace acuity::gpu::vulkan {

// Nothing for other steps, and for those that are not of whole words or exceed one launch.
[[nodiscard]] std::optional<Launch> move_as_launch(const Step& step);

}  // namespace acuity::gpu::vulkan

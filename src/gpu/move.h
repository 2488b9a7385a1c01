// Copies and clears as launches. On NVIDIA's driver they cost less than transfer commands among launches.
#pragma once

#include "gpu/device.h"

namespace acuity::gpu {

// Other steps stay as they are, and so do those that are not of whole words or exceed one launch.
[[nodiscard]] Step by_kernel(const Step& step);

}  // namespace acuity::gpu

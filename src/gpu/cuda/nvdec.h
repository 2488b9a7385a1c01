// NVDEC, through the driver's libnvcuvid.
#pragma once

#include "gpu/cuda/calls.h"
#include "gpu/video_engines.h"

namespace acuity::gpu::cuda {

// Null where the driver or the device has none.
[[nodiscard]] std::unique_ptr<VideoEngines> open_nvdec(Calls& calls);

}  // namespace acuity::gpu::cuda

// Decides how each compressed input of a run is decoded, once the device is known.
#pragma once

#include <future>

#include "gpu/device.h"
#include "input/frame_queue.h"
#include "run/comparison.h"

namespace acuity {

// Opening compressed files takes about as long as starting CUDA, 0.2 s, so a run that looks long does both at
// once. Whoever opens the same device while the result is held finds its context ready.
[[nodiscard]] std::future<std::shared_ptr<gpu::Device>> start_cuda_early(const ComparisonRequest& request);

// `device` is the one that scores all of them, if any does, and `frames` an estimate of how many will be
// read. Throws ErrorKind::device if the request asks for hardware where there is none.
void assign_decoders(std::span<FrameQueue* const> inputs, const ComparisonRequest& request,
                     const std::shared_ptr<gpu::Device>& device, std::optional<std::int64_t> frames);

}  // namespace acuity

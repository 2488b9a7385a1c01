// Decides where a run is scored.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/work_plan.h"
#include "gpu/device.h"

namespace acuity {

[[nodiscard]] DeviceInfo describe_cpu(SimdLevel level);

// Opens device `index` of a GPU back end, or its first usable one. Throws ErrorKind::device.
[[nodiscard]] std::shared_ptr<gpu::Device> open_gpu(Backend backend, std::optional<int> index);

// Returns null for the CPU. A back end or device that is named and cannot run throws ErrorKind::device.
[[nodiscard]] std::shared_ptr<gpu::Device> choose_gpu(const Settings& settings, const WorkPlan& plan,
                                                      int threads, std::vector<std::string>& warnings);

}  // namespace acuity

// Decides where a run is scored.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/work_plan.h"
#include "gpu/drivers.h"

namespace acuity {

[[nodiscard]] DeviceInfo describe_cpu(SimdLevel level);

struct Survey {
  std::unique_ptr<gpu::Driver> driver;  // null if it does not start
  BackendInfo info;
};

[[nodiscard]] Survey survey(Backend backend, const gpu::DriverLoader& load = gpu::load_driver);

// Opens and self-tests device `index` of a GPU back end, or its first usable one. Throws ErrorKind::device.
[[nodiscard]] std::shared_ptr<gpu::Device> open_gpu(Backend backend, std::optional<int> index,
                                                    const gpu::DriverLoader& load = gpu::load_driver);

// Throws ErrorKind::device unless the plan's kernels give the CPU's results there. `imports` as for
// try_kernels().
void require_sound_kernels(gpu::Device& device, const Settings& settings, const WorkPlan& plan, bool imports);

// Returns a device that has passed the self-test and the trial of the plan's kernels, or null for the CPU.
// Each that `automatic` passes over adds a warning. A back end or device that is named and cannot run throws
// ErrorKind::device.
[[nodiscard]] std::shared_ptr<gpu::Device> choose_gpu(const Settings& settings, const WorkPlan& plan,
                                                      int threads, std::vector<std::string>& warnings,
                                                      const gpu::DriverLoader& load = gpu::load_driver);

}  // namespace acuity

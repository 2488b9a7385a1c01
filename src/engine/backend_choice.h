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

// The first hardware device that opens and passes the self-test, or null. Each that does not adds a warning.
[[nodiscard]] std::shared_ptr<gpu::Device> open_first_real_gpu(
    std::optional<int> index, std::vector<std::string>& warnings,
    const gpu::DriverLoader& load = gpu::load_driver);

// Returns null for the CPU. A back end or device that is named and cannot run throws ErrorKind::device.
[[nodiscard]] std::shared_ptr<gpu::Device> choose_gpu(const Settings& settings, const WorkPlan& plan,
                                                      int threads, std::vector<std::string>& warnings);

}  // namespace acuity

// Compares the kernels of a run with the CPU before a device is trusted, since drivers miscompile kernels
// without an error.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "acuity/picture.h"
#include "engine/work_plan.h"
#include "gpu/device.h"

namespace acuity {

// Pictures on which devices are compared with the CPU.
// The same arguments give the same samples. Planes without data are left out.
void paint_test_frame(const Format& format, int frame, const WritablePicture& reference,
                      const WritablePicture& distorted);

[[nodiscard]] std::set<const gpu::Kernel*> kernels_of(const WorkPlan& work, int metric);

// Plans of one job each, which together launch every kernel of `work`, on pictures as small as that allows.
[[nodiscard]] std::vector<WorkPlan> plan_trials(const WorkPlan& work);

// Returns why the device cannot be used for `work`, or nothing if it gives the CPU's sums. With `imports`,
// the pictures go through the kernel that unpacks imported frames. Throws what the device throws.
[[nodiscard]] std::string try_kernels(gpu::Device& device, const WorkPlan& work, SimdLevel level,
                                      bool imports);

}  // namespace acuity

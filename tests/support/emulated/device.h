// A device that runs the kernels as plain C++, where sanitizers and debuggers see them.
#pragma once

#include <memory>

#include "gpu/device.h"
#include "support/emulated/work_group.h"

namespace acuity::test::emulated {

// Its programs have run by the time that submit() returns.
[[nodiscard]] std::unique_ptr<gpu::Device> make_device(Schedule schedule);

}  // namespace acuity::test::emulated

// Back ends that are shared libraries of their own, because they link to a run time that most machines lack.
#pragma once

#include <memory>

#include "gpu/drivers.h"

namespace acuity::gpu {

// Null if there is no such module. Throws ErrorKind::device if it does not load or start.
[[nodiscard]] std::unique_ptr<Driver> load_module(Backend backend);

}  // namespace acuity::gpu

// What a module exports. It finds its kernels by their names, and uses no code of the library.
extern "C" {
// Of the release that it belongs to, since the kernels' parameters change from one to the next.
[[gnu::visibility("default")]] const char* acuity_module_version();
// The caller owns the result. Throws ErrorKind::device.
[[gnu::visibility("default")]] acuity::gpu::Driver* acuity_module_driver();
}

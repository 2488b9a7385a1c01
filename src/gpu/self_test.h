// A quick test of a device that has just been opened, since drivers miscompile kernels without an error.
#pragma once

#include <string>

#include "gpu/device.h"

namespace acuity::gpu {

// Returns why the device cannot be used, or nothing if it passes. Throws what the device throws.
[[nodiscard]] std::string self_test(Device& device);

}  // namespace acuity::gpu

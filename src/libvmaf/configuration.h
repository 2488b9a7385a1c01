// From the caller's configuration and the environment to the engine's settings.
#pragma once

#include "acuity/scorer.h"
#include "libvmaf/libvmaf.h"

namespace acuity::libvmaf {

// Without ACUITY_BACKEND, ACUITY_DEVICE and ACUITY_THREADS, a client gets what it asked for: the CPU, and its
// own number of threads. Throws Failure if one of them is malformed.
[[nodiscard]] Settings to_settings(const VmafConfiguration& configuration);

}  // namespace acuity::libvmaf

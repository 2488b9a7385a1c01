// How many cores this process may use.
#pragma once

#include "core/os/machine.h"

namespace acuity {

using os::allowed_cores;
using os::cgroup_core_limit;

}  // namespace acuity

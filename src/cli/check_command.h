// `acuity check`: holds every device to the CPU.
#pragma once

#include "cli/delivery.h"

namespace acuity {

[[nodiscard]] Ending run_check_command(Draft& draft, Console& console);

}  // namespace acuity

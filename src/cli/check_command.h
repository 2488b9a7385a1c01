// `acuity check`: holds every device to the CPU.
#pragma once

#include <span>
#include <string>

#include "cli/console.h"

namespace acuity {

// `arguments` follow the word "check". Returns the exit code, or throws Error.
[[nodiscard]] int run_check_command(std::span<const std::string> arguments, Console& console);

}  // namespace acuity

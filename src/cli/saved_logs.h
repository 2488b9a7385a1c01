// The subcommands that work on saved logs. `arguments` follow the subcommand's word. Both throw Error.
#pragma once

#include <span>
#include <string>

#include "cli/delivery.h"

namespace acuity {

[[nodiscard]] Ending run_merge_command(std::span<const std::string> arguments, Console& console);
[[nodiscard]] Ending run_report_command(std::span<const std::string> arguments, Console& console);

}  // namespace acuity

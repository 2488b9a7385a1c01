// The subcommands that work on saved logs. Both throw Error.
#pragma once

#include "cli/delivery.h"

namespace acuity {

[[nodiscard]] Ending run_merge_command(Draft& draft, Console& console);
[[nodiscard]] Ending run_report_command(Draft& draft, Console& console);

}  // namespace acuity

// Runs a comparison for the command: messages and progress while it lasts, then the logs and the summary.
#pragma once

#include "cli/delivery.h"

namespace acuity {

// Reports each failure after logging the frames that were scored. Throws what stops all encodes.
[[nodiscard]] Ending run_scoring(Draft& draft, Console& console);

}  // namespace acuity

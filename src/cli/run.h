// Runs a comparison for the command: messages and progress while it lasts, then the logs and the summary.
#pragma once

#include "cli/console.h"
#include "cli/request.h"

namespace acuity {

// Reports each failure after logging the frames that were scored, and returns the kind of the first. Throws
// what stops all encodes.
[[nodiscard]] std::optional<ErrorKind> run_scoring(const Request& request, Console& console);

}  // namespace acuity

// Scores a pair of videos: opens everything, feeds the scorer, and writes the log and the summary.
#pragma once

#include "cli/console.h"
#include "cli/request.h"

namespace acuity {

[[nodiscard]] std::vector<Model> load_models(const Request& request);

// Throws what ended the run early, after logging the frames that were scored.
void run_scoring(const Request& request, Console& console);

}  // namespace acuity

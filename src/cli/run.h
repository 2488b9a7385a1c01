// Runs a comparison for the command, with messages and progress while it lasts.
#pragma once

#include "cli/console.h"
#include "report/report.h"
#include "run/request.h"
#include "run/streaming.h"

namespace acuity {

// Of a draft that is settled.
[[nodiscard]] StreamedComparison compare_aloud(const Draft& draft, Console& console);

[[nodiscard]] std::vector<ReportEntry> entries_of(const ComparisonRequest& request,
                                                  std::span<const RunResult> results);

}  // namespace acuity

// Statistics in the summary.
#pragma once

#include "results/number.h"
#include "results/run_statistics.h"

namespace acuity {

// For each headline metric a line on its spread, and for the first one `worst` frames and stretches.
[[nodiscard]] std::string statistics_lines(const RunResult& result, int worst, Precision precision);

// The same for a ladder, as a table for the first headline metric.
[[nodiscard]] std::string statistics_table(std::span<const RunResult> results,
                                           std::span<const std::string> names, Precision precision);

}  // namespace acuity

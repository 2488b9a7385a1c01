// The statistics of a whole result, and their lines in the summary.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "output/number.h"
#include "output/run_result.h"

namespace acuity {

// Empty if the result does not tell.
[[nodiscard]] std::vector<std::string> model_names(const RunResult& result);

// The reference's, or else the request's.
[[nodiscard]] double frame_rate_of(const RunResult& result, const StatisticsRequest& request);

// For each column that the result's table has kept. Only headline columns get their worst frames and
// stretches.
void add_statistics(RunResult& result, const StatisticsRequest& request);

// For each headline metric a line on its spread, and for the first one `worst` frames and stretches.
[[nodiscard]] std::string statistics_lines(const RunResult& result, int worst, Precision precision);

// The same for a ladder, as a table for the first headline metric.
[[nodiscard]] std::string statistics_table(std::span<const RunResult> results,
                                           std::span<const std::string> names, Precision precision);

}  // namespace acuity

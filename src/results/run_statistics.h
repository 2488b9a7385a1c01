// The statistics of a whole result.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/run_result.h"

namespace acuity {

// Empty if the result does not tell.
[[nodiscard]] std::vector<std::string> model_names(const RunResult& result);

// The reference's, or else the request's.
[[nodiscard]] double frame_rate_of(const RunResult& result, const StatisticsRequest& request);

// For each column that the result's table has kept. Only headline columns get their worst frames and
// stretches.
void add_statistics(RunResult& result, const StatisticsRequest& request);

}  // namespace acuity

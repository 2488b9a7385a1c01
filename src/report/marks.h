// What the timeline shows besides scores and findings: where frames are missing, and the limits of checks.
#pragma once

#include "report/page_data.h"
#include "results/run_result.h"

namespace acuity::report {

// The frames that should have a score and have none, in rising order. What subsampling or a lower rate leaves
// out is no gap.
[[nodiscard]] std::vector<FrameRange> gaps_of(const RunResult& result);

// The column that a floor or ceiling judges. None for a defect or an aggregate.
[[nodiscard]] std::optional<std::size_t> checked_column(const RunResult& result, const Check& check);
[[nodiscard]] Json limits_of(const RunResult& result, std::size_t column);

}  // namespace acuity::report

// An encode's verdict, findings and coverage, for the top of the page.
#pragma once

#include "report/page_data.h"
#include "results/run_result.h"

namespace acuity::report {

[[nodiscard]] Json outcome_of(const RunResult& result);

// Such as "24 of 60 frames scored". Empty for a log that does not tell what was expected.
[[nodiscard]] std::string coverage_text(const RunResult& result);

}  // namespace acuity::report

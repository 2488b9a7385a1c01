// Whether two runs measured the same thing.
#pragma once

#include <optional>
#include <string>

#include "results/run_result.h"

namespace acuity {

// Such as "subsample is 1 and 2". None if the two would give the same scores, as far as they tell. Paths,
// ranges and devices play no part.
[[nodiscard]] std::optional<std::string> find_difference(const RunResult& a, const RunResult& b);

// Scores that are NaN are alike.
[[nodiscard]] bool same_score(double a, double b);

}  // namespace acuity

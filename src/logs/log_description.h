// A run's description as part of a log's `acuity` section. Both formats are written from one list of facts.
#pragma once

#include <string>

#include "results/run_result.h"

namespace acuity {

// Whole lines, each member followed by a comma. Empty for a result without a description.
[[nodiscard]] std::string description_as_json(const RunResult& result);
[[nodiscard]] std::string description_as_xml(const RunResult& result);

// The section's last members, as whole lines: the device, the warnings, and how the run ended.
[[nodiscard]] std::string outcome_as_json(const RunResult& result);

}  // namespace acuity

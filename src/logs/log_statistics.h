// Statistics as part of a log's `acuity` section.
#pragma once

#include <string>

#include "logs/log.h"

namespace acuity {

// Whole lines, the JSON member followed by a comma. Empty for a result without statistics.
[[nodiscard]] std::string statistics_as_json(const Statistics& statistics, const ScorePrinter& printer);
[[nodiscard]] std::string statistics_as_xml(const Statistics& statistics, const ScorePrinter& printer);

}  // namespace acuity

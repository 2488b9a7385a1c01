// A comparison of rates as JSON and CSV. logs/replaceable.h knows both by how they start.
#pragma once

#include <string>

#include "rates/rates.h"

namespace acuity {

[[nodiscard]] std::string rates_as_json(const RateComparison& rates);

// A row for each encode.
[[nodiscard]] std::string rates_as_csv(const RateComparison& rates);

}  // namespace acuity

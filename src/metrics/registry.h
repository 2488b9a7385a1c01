// All metrics: one for each folder that calls acuity_add_metric().
#pragma once

#include <span>

#include "metrics/metric.h"

namespace acuity {

// Sorted by name.
[[nodiscard]] std::span<const MetricDefinition> all_metrics();

// Throws ErrorKind::option for an unknown name.
[[nodiscard]] const MetricDefinition& find_metric(std::string_view name);

}  // namespace acuity

// All metrics: one for each folder that calls acuity_add_metric().
#pragma once

#include <span>

#include "metrics/metric.h"

namespace acuity {

// Sorted by name.
[[nodiscard]] std::span<const MetricDefinition> all_metrics();

// Throws ErrorKind::option for an unknown name.
[[nodiscard]] const MetricDefinition& find_metric(std::string_view name,
                                                  std::span<const MetricDefinition> among = all_metrics());

struct KnownOutput {
  const MetricDefinition* definition;
  Output output;
};

// By its key, among all that the metrics can give. Null if there is none.
[[nodiscard]] const KnownOutput* find_output(std::string_view key);

// What a column of a log holds: also with a suffix, which is never a headline, or under an older name.
// Nothing if it is no metric's, such as a model's score.
[[nodiscard]] std::optional<Output> describe_column(std::string_view name);

}  // namespace acuity

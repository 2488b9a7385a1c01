#include "metrics/registry.h"

#include <fmt/core.h>

#include "core/spelling.h"

namespace acuity {

// The build lists the metrics as ACUITY_METRICS(X) = X(adm) X(motion) ...
#include "metric_list.h"

#define ACUITY_DECLARE(name) MetricDefinition define_##name();
ACUITY_METRICS(ACUITY_DECLARE)

std::span<const MetricDefinition> all_metrics() {
#define ACUITY_DEFINE(name) define_##name(),
  static const std::array definitions{ACUITY_METRICS(ACUITY_DEFINE)};
  return definitions;
}

const MetricDefinition& find_metric(std::string_view name) {
  std::vector<std::string_view> known;
  for (const MetricDefinition& definition : all_metrics()) {
    if (definition.name == name) return definition;
    known.push_back(definition.name);
  }
  throw Error(ErrorKind::option,
              fmt::format("there is no feature '{}'; {}", name, spelling_hint(name, known)));
}

std::vector<FeatureInfo> list_features() {
  std::vector<FeatureInfo> features;
  for (const MetricDefinition& definition : all_metrics()) {
    features.push_back(
        {std::string(definition.name), std::string(definition.summary), definition.runs_on_gpu});
    for (const OptionSpec& spec : definition.options) features.back().options.push_back(describe(spec));
  }
  return features;
}

}  // namespace acuity

#include "metrics/registry.h"

#include <fmt/core.h>

#include <map>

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

const MetricDefinition& find_metric(std::string_view name, std::span<const MetricDefinition> among) {
  std::vector<std::string_view> known;
  for (const MetricDefinition& definition : among) {
    if (definition.name == name) return definition;
    known.push_back(definition.name);
  }
  throw Error(ErrorKind::option,
              fmt::format("there is no feature '{}'; {}", name, spelling_hint(name, known)));
}

namespace {

struct OutputIndex {
  std::map<std::string, KnownOutput, std::less<>> by_key;
  std::map<std::string, Output, std::less<>> by_any_name;

  OutputIndex() {
    for (const MetricDefinition& definition : all_metrics()) {
      Options every_flag(definition.name, definition.options, {});
      for (const OptionSpec& spec : definition.options) {
        if (std::holds_alternative<bool>(spec.default_value)) every_flag.set(spec.name, true);
      }
      for (const Output& output : definition.outputs(every_flag, {.width = 2, .height = 2})) {
        by_key.emplace(output.model_key(), KnownOutput{&definition, output});
        by_any_name.emplace(output.name, output);
        by_any_name.emplace(output.model_key(), output);
      }
      for (const Output& output : definition.older_outputs) by_any_name.emplace(output.name, output);
    }
  }
};

const OutputIndex& output_index() {
  static const OutputIndex index;
  return index;
}

}  // namespace

const KnownOutput* find_output(std::string_view key) {
  const auto found = output_index().by_key.find(key);
  return found == output_index().by_key.end() ? nullptr : &found->second;
}

std::optional<Output> describe_column(std::string_view name) {
  // Of the stems that start a name, the longest comes last.
  std::optional<Output> longest;
  for (const auto& [stem, output] : output_index().by_any_name) {
    if (!name.starts_with(stem) || (name.size() > stem.size() && name[stem.size()] != '_')) continue;
    longest = output;
    longest->headline = output.headline && name == output.name;
  }
  // libvmaf starts the names of its features in these ways, also of those that are unknown here.
  const bool like_a_feature =
      name.starts_with("integer_") || name.starts_with("float_") || name.starts_with("VMAF_");
  return !longest && like_a_feature ? Output{std::string(name)} : longest;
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

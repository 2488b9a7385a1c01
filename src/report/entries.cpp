#include <algorithm>

#include "input/address.h"
#include "report/report.h"
#include "run/identity.h"

namespace acuity {

ReportEntry saved_entry(const RunResult& result, const std::string& log_name,
                        std::vector<std::string>& inputs) {
  if (!result.description) return {log_name, &result};
  const RunDescription& run = *result.description;
  inputs.insert(inputs.end(), {run.reference.path.value_or(""), run.distorted.path.value_or("")});
  return {redacted(run.distorted.path.value_or(log_name)), &result, request_to_match(run)};
}

std::vector<std::string> names_of(std::span<const ReportEntry> entries) {
  std::vector<std::string> names(entries.size());
  std::ranges::transform(entries, names.begin(), &ReportEntry::name);
  return names;
}

std::vector<RateInput> rate_inputs(std::span<const ReportEntry> entries) {
  std::vector<RateInput> inputs;
  for (const ReportEntry& entry : entries)
    inputs.push_back({entry.set, entry.name, entry.result, entry.encode ? &*entry.encode : nullptr});
  return inputs;
}

}  // namespace acuity

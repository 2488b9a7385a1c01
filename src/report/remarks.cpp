#include "report/remarks.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/outcome.h"
#include "results/findings.h"
#include "results/pairing_text.h"

namespace acuity::report {
namespace {

std::string input_text(const SourceInfo& input, std::int64_t skipped) {
  std::vector<std::string> parts{
      input.path.value_or("standard input"), to_string(input.format),
      input.is_decoded() ? input.codec + " in " + input.container : input.container};
  if (input.rate) parts.push_back(rate_text(input) + " fps");
  if (input.colour.is_full_range()) parts.emplace_back("full range");
  if (input.colour.matrix != Matrix::unspecified) parts.emplace_back(to_string(input.colour.matrix));
  if (input.colour.is_hdr()) parts.push_back(fmt::format("HDR ({})", to_string(input.colour.transfer)));
  if (skipped > 0) parts.push_back(fmt::format("{} frames skipped", skipped));
  return fmt::format("{}", fmt::join(parts, " \u00b7 "));
}

class FactList {
 public:
  void add(std::string_view label, const std::vector<std::string>& lines) {
    if (!lines.empty())
      facts_.push_back(Json::object({{"label", text(label)}, {"lines", list(lines, text)}}));
  }

  template <class Items, class Describe>
  void add(std::string_view label, const Items& items, Describe describe) {
    std::vector<std::string> lines;
    std::ranges::transform(items, std::back_inserter(lines), describe);
    add(label, lines);
  }

  [[nodiscard]] Json json() const { return facts_; }

 private:
  std::vector<Json> facts_;
};

std::string pairing_line(const RunDescription& run) {
  const Pairing& pairing = run.pairing;
  std::string line = fmt::format("{}, frames {}:{}", pairing.by_time ? "By time" : "Frame by frame",
                                 run.range.first, run.range.end);
  if (run.subsample > 1) line += fmt::format(", one in {} scored", run.subsample);
  if (pairing.unpaired_frames > 0) line += fmt::format(", {} without a partner", pairing.unpaired_frames);
  return line;
}

std::vector<std::string> warnings_besides_findings(const RunResult& result) {
  if (!result.description) return result.warnings;
  const RunDescription& run = *result.description;
  std::vector<std::string> warnings = result.warnings;
  std::erase_if(warnings, [&run](const std::string& warning) {
    const auto tells_it = [&warning](const Observation& seen) { return warning.ends_with(": " + seen.text); };
    return (!run.pairing.faults.empty() && is_about_faults(warning)) ||
           (run.ends_early && warning.find(" ends before ") != std::string::npos) ||
           std::ranges::any_of(run.observations, tells_it);
  });
  // A finding reads the same whether or not the pairs followed it.
  const auto shifts_pairs = [](const PairingFault& fault) {
    return fault.kind != PairingFault::Kind::frozen && fault.kind != PairingFault::Kind::unrelated;
  };
  if (run.pairing.align != Align::follow && std::ranges::any_of(run.pairing.faults, shifts_pairs))
    warnings.emplace_back(
        "the pairs were kept as given, so wrong frames are compared; --align auto pairs the right ones");
  return warnings;
}

void add_description(const RunResult& result, const RunDescription& run, FactList& facts) {
  facts.add("Reference", {input_text(run.reference, run.reference_skipped)});
  facts.add("Encode", {input_text(run.distorted, run.distorted_skipped)});
  facts.add("Scored as", {to_string(result.format)});
  if (run.conversions.empty()) facts.add("Conversions", {"None"});
  facts.add("Conversions", run.conversions, [](const Conversion& conversion) {
    return fmt::format("{}, {}: {} \u2192 {}", conversion.of_reference ? "Reference" : "Encode",
                       conversion.kind, conversion.from, conversion.to);
  });
  facts.add("Pairing", {pairing_line(run)});
  if (const std::string coverage = coverage_text(result); !coverage.empty())
    facts.add("Coverage", {coverage});
  facts.add("Models", run.models, [](const ModelRecord& model) {
    return fmt::format("{}: {}{}", model.name, model.label,
                       model.sha256.empty() ? "" : " (SHA-256 " + model.sha256.substr(0, 12) + "\u2026)");
  });
  facts.add("Settings", run.settings,
            [](const auto& setting) { return setting.first + ": " + setting.second; });
}

}  // namespace

Json notices_of(std::span<const ReportEntry> entries) {
  std::vector<Json> errors;
  std::vector<Json> warnings;
  std::set<std::pair<std::string_view, std::string>> said;
  std::map<std::string, std::set<const ReportEntry*>> warned;
  for (const ReportEntry& entry : entries) {
    for (const std::string& warning : warnings_besides_findings(*entry.result))
      warned[warning].insert(&entry);
  }
  const auto add = [&said](std::vector<Json>& notices, std::string_view kind, std::string_view label,
                           const std::string& words) {
    if (said.emplace(label, words).second)
      notices.push_back({{"kind", kind}, {"label", label}, {"text", text(words)}});
  };
  for (const ReportEntry& entry : entries) {
    const RunResult& result = *entry.result;
    // What every encode shares is said once, and the rest under the encode's name.
    const auto named = [&](const std::string& words) {
      return entries.size() == 1 || words.find(entry.name) != std::string::npos ? words
                                                                                : entry.name + ": " + words;
    };
    if (result.failure || result.scores.rows() == 0) {
      add(errors, "error",
          result.scores.rows() == 0          ? "No scores"
          : has_only_failed_strictly(result) ? "Failed"
                                             : "Incomplete",
          named(result.failure.value_or("the log has no frames")));
    }
    for (const std::string& warning : warnings_besides_findings(result)) {
      const bool shared = warned[warning].size() == entries.size();
      add(warnings, "warning", "Warning", shared ? warning : named(warning));
    }
    for (const ScoreTable::Metric& metric : result.scores.metrics()) {
      if (metric.undefined == 0) continue;
      add(warnings, "warning", "Warning",
          named(fmt::format("{} is not finite in {} frames, which the charts leave out", metric.name,
                            metric.undefined)));
    }
  }
  errors.insert(errors.end(), warnings.begin(), warnings.end());
  return errors;
}

Json facts_of(const RunResult& result) {
  FactList facts;
  if (result.description) {
    add_description(result, *result.description, facts);
  } else {
    facts.add("Inputs", {"The log does not tell its inputs and settings."});
  }
  facts.add("Aggregates", result.aggregates, [](const Aggregate& aggregate) {
    return fmt::format("{}: {:.6f}", aggregate.name, aggregate.value);
  });
  if (!result.device.name.empty()) {
    const std::string speed = result.fps > 0 ? fmt::format(", {:.1f} frames per second", result.fps) : "";
    facts.add("Device",
              {fmt::format("{} ({}){}", result.device.name, to_string(result.device.backend), speed)});
  }
  return facts.json();
}

}  // namespace acuity::report

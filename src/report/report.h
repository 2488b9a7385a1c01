// One HTML page on a run or a ladder, which needs no other file and no network.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rates/rates.h"
#include "run/comparison.h"

namespace acuity {

struct ReportEntry {
  std::string name;                   // of an address, redacted
  const RunResult* result = nullptr;  // which has kept its rows
  // How to open the videos again for the pictures, with this one encode. See request_to_match().
  std::optional<ComparisonRequest> videos;
  std::optional<SourceInfo> encode;  // for a result that does not describe it
  std::string set;                   // empty in a plain ladder
};

// For a result from a log. It adds the videos to `inputs`, so that no output replaces them.
[[nodiscard]] ReportEntry saved_entry(const RunResult& result, const std::string& log_name,
                                      std::vector<std::string>& inputs);
[[nodiscard]] std::vector<std::string> names_of(std::span<const ReportEntry> entries);
[[nodiscard]] std::vector<RateInput> rate_inputs(std::span<const ReportEntry> entries);

struct ReportOptions {
  StatisticsRequest statistics;
  std::optional<int> pictures;  // worst frames for each encode; by default as the page's size allows
  const RateComparison* rates = nullptr;  // for its BD-rates
};

// Videos that are gone, changed or pipes cost only their pictures, and the page says why. Throws
// ErrorKind::input if no entry has a score.
[[nodiscard]] std::string make_report(std::span<const ReportEntry> entries, const ReportOptions& options);

}  // namespace acuity

// One HTML page on a run or a ladder, which needs no other file and no network.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/comparison.h"

namespace acuity {

struct ReportEntry {
  std::string name;                   // of an address, redacted
  const RunResult* result = nullptr;  // which has kept its rows
  // How to open the videos again for the pictures, with this one encode. See request_to_match().
  std::optional<ComparisonRequest> videos;
  std::optional<SourceInfo> encode;  // for a result that does not describe it
};

struct ReportOptions {
  StatisticsRequest statistics;
  int pictures = 3;  // worst frames for each encode
};

// Videos that are gone, changed or pipes cost only their pictures, and the page says why. Throws
// ErrorKind::input if no entry has a score.
[[nodiscard]] std::string make_report(std::span<const ReportEntry> entries, const ReportOptions& options);

}  // namespace acuity

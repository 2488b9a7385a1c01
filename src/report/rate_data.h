// What the page tells of rates: its sets, their hulls and crossovers, and the BD-rates.
#pragma once

#include "report/page_data.h"
#include "report/report.h"

namespace acuity::report {

// The name of each entry's set. A plain ladder that has one size from several folders or codecs is split by
// those.
[[nodiscard]] std::vector<std::string> set_names(std::span<const ReportEntry* const> entries);

// The hulls and crossovers by the mean of one metric. An encode is its place among the entries.
[[nodiscard]] Json hull_data(std::span<const ReportEntry* const> entries, const RateScore& metric);

[[nodiscard]] Json bd_rate_data(const RateComparison& rates);

}  // namespace acuity::report

// What the page says in words: the notices at its top, and how each encode was measured.
#pragma once

#include "report/page_data.h"
#include "report/report.h"

namespace acuity::report {

// Failures first, then the warnings that no finding tells.
[[nodiscard]] Json notices_of(std::span<const ReportEntry> entries);
[[nodiscard]] Json facts_of(const RunResult& result);

}  // namespace acuity::report

// One frame as every encode shows it, for the reader to flip through.
#pragma once

#include "report/page_data.h"
#include "report/report.h"

namespace acuity::report {

// Of the frame that is worst on average by `metric`. Its pictures take at most about `bytes` together: where
// whole ones would take more, they are cut to the most damaged part, since coarser ones would hide the
// encodes' differences. Null if fewer than two encodes can be read.
[[nodiscard]] Json flip_data(std::span<const ReportEntry* const> entries, const RateScore& metric,
                             std::size_t bytes);

}  // namespace acuity::report

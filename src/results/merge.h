// Joins runs over ranges of frames into the result of one run.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "results/run_result.h"

namespace acuity {

struct Piece {
  std::string name;                   // for messages
  const RunResult* result = nullptr;  // which has kept its rows
};

// The pieces may come in any order, and may overlap where they agree. They must start at frame 0 and have no
// gap; with `range` they must cover that instead, as far as the clip goes. Scores, pooled values and
// aggregates then have the bits of one run. Statistics are left to add_statistics(). Throws ErrorKind::input.
[[nodiscard]] RunResult merge_results(std::span<const Piece> pieces,
                                      std::optional<FrameRange> range = std::nullopt);

// Whether a failure ended it before its range did.
[[nodiscard]] bool breaks_off(const RunResult& result);

// The frames that it covers. For a log that does not tell, from its first frame to its last.
[[nodiscard]] FrameRange range_of(const RunResult& result);

// Where the scores end that a longer run would give too. A run that failed has scored its last frames as if
// the clip ended there.
[[nodiscard]] std::int64_t final_end(const RunResult& result);

// Both make it as if it had been cancelled at `end`.
void end_early(RunDescription& run, std::int64_t end);
[[nodiscard]] RunResult cut_short(const RunResult& result, std::int64_t end);

// Empty without a metric. With no sums yet, the names are right and the values mean nothing. Throws Error if
// the sums do not suit the metric.
[[nodiscard]] std::vector<Aggregate> aggregates_from(const AggregateSums& sums, const Format& format);

}  // namespace acuity

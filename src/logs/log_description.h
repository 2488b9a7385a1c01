// The schema of a log's `acuity` section: each key once, for JSON, XML and JSON Lines, written and read.
#pragma once

#include <string>

#include "results/run_result.h"

namespace acuity {

class Archive;

// What was compared, and how. Nothing for a result without a description.
void describe_run(Archive& log, RunResult& result);

// What a frame's line in JSON Lines has beside its scores.
struct FrameMarks {
  std::optional<std::uint64_t> digest;
  std::vector<PairingFault> faults;  // since the line before
};
void describe(Archive& log, FrameMarks& marks);

// The findings, the checks, the device, the warnings, and how the run ended.
void describe_outcome(Archive& log, RunResult& result);
// The scores' names, and the metrics that have aggregates.
void describe_columns(Archive& log, std::vector<std::string>& names, AggregateSums& sums);

// Those two parts as JSON members. The first is followed by a comma unless it is empty.
[[nodiscard]] std::string description_as_json(const RunResult& result);
[[nodiscard]] std::string outcome_as_json(const RunResult& result);

}  // namespace acuity

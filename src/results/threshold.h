// A floor under a pooled score, such as vmaf.p1=80.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "results/run_result.h"

namespace acuity {

struct Threshold {
  std::string subject;  // METRIC, METRIC.POOLING, or an aggregate's name
  double least = 0;
};

struct Verdict {
  bool passed = false;
  std::string text;  // such as "vmaf.p1 is 71.200000, below 80"
};

// These throw ErrorKind::usage, with what would be right.
[[nodiscard]] Threshold parse_threshold(std::string_view text);
// Lets a mistake show before the run, when `table` has its names and no scores yet.
void check_subject(const Threshold& threshold, const ScoreTable& table,
                   std::span<const Aggregate> aggregates);
// A metric that is NaN at any frame fails. `frame_rate` is 0 if it is not known.
[[nodiscard]] Verdict judge(const Threshold& threshold, const RunResult& result, double frame_rate);

}  // namespace acuity

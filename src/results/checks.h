// Floors and ceilings for pooled scores, such as vmaf.p1=80, and the verdict on a run.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "results/run_result.h"

namespace acuity {

struct Threshold {
  std::string subject;  // for find_subject()
  double limit = 0;
  Check::Kind kind = Check::Kind::floor;
};

struct CheckRequest {
  std::vector<Threshold> thresholds;
  std::vector<std::string> allowed;  // the codes of defects that pass all the same
};

// These throw ErrorKind::usage, with what would be right.
[[nodiscard]] Threshold parse_threshold(std::string_view text, Check::Kind kind);
// Lets a mistake show before the run, when the result has its names and no scores yet.
void check_subjects(const CheckRequest& request, const RunResult& result);

// Judges each threshold and, if there are any, each kind of defect. A metric that is NaN at any frame fails.
// A part of a clip proves nothing, so the thresholds of an incomplete run fail. `frame_rate` is 0 if it is
// not known.
void add_checks(RunResult& result, const CheckRequest& request, double frame_rate);

// "pass" or "fail". Empty without checks.
[[nodiscard]] std::string_view verdict_of(const RunResult& result);

}  // namespace acuity

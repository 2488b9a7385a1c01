// What a run corrected, and the defects that it found. Logs, the summary, the report and Python all show this
// list.
#pragma once

#include <array>

#include "results/run_result.h"

namespace acuity {

inline constexpr std::array<std::string_view, 17> kFindingCodes{
    "leader", "rate",    "bars",     "padding", "matrix",  "range",  "rotation",       "fields",   "short",
    "late",   "dropped", "repeated", "frozen",  "shifted", "levels", "swapped_chroma", "unrelated"};

[[nodiscard]] inline std::string_view to_string(FindingCode code) {
  return kFindingCodes.at(static_cast<std::size_t>(code));
}
[[nodiscard]] inline bool is_defect(FindingCode code) { return code >= FindingCode::short_encode; }

struct Finding {
  FindingCode code = FindingCode::rate;
  FrameRange frames;  // of the reference; empty for frames that only the encode has, before `first`
  std::string text;
};

// From the result's description: what holds for the whole clips, and then the faults in order.
[[nodiscard]] std::vector<Finding> findings_of(const RunResult& result);

// In frames of the reference. Those that a leader, a lower rate or subsampling leaves out are not expected.
struct Coverage {
  std::int64_t expected = 0;
  std::int64_t scored = 0;
};

[[nodiscard]] Coverage coverage_of(const RunResult& result);

// What --strict makes of a warning.
[[nodiscard]] Error strict_failure(const std::string& warning);
// Its scores are whole all the same.
[[nodiscard]] bool has_only_failed_strictly(const RunResult& result);

// Gives a result one warning for all its faults, in place of those that its parts had, and then the failure
// that --strict makes of its first warning. So a resumed or merged run ends as an unbroken one does.
void settle_warnings(RunResult& result);
[[nodiscard]] bool is_about_faults(const std::string& warning);

}  // namespace acuity

#include "report/outcome.h"

#include <fmt/core.h>

#include <algorithm>

#include "results/checks.h"
#include "results/findings.h"

namespace acuity::report {
namespace {

// A saved log can be judged anew, so its checks outrank what its run allowed.
bool is_allowed(const RunResult& result, std::string_view code) {
  for (const Check& check : result.checks) {
    if (check.kind == Check::Kind::defect && check.subject == code) return check.passed;
  }
  return result.description && std::ranges::count(result.description->allowed, code) > 0;
}

Json finding_data(const RunResult& result, const Finding& finding) {
  const std::string_view code = to_string(finding.code);
  const char* const kind = !is_defect(finding.code)   ? "corrected"
                           : is_allowed(result, code) ? "allowed"
                                                      : "defect";
  return Json::object({{"kind", kind},
                       {"code", code},
                       {"first", finding.frames.first},
                       {"end", finding.frames.end},
                       {"text", text(finding.text)}});
}

}  // namespace

Json outcome_of(const RunResult& result) {
  return Json::object(
      {{"verdict", verdict_of(result)},
       {"checks", list(result.checks,
                       [](const Check& check) {
                         return Json::object({{"passed", check.passed}, {"text", text(check.text)}});
                       })},
       {"findings",
        list(findings_of(result), [&](const Finding& finding) { return finding_data(result, finding); })},
       {"coverage", coverage_text(result)}});
}

std::string coverage_text(const RunResult& result) {
  const auto [expected, scored] = coverage_of(result);
  // A log from before there were findings knows of dropped frames, but not of a missing end.
  const bool known = result.description && (result.description->inspected.has_value() || scored < expected);
  return known ? fmt::format("{} of {} frames scored", scored, expected) : "";
}

}  // namespace acuity::report

#include "results/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "results/findings.h"
#include "results/number.h"
#include "results/subjects.h"

namespace acuity {
namespace {

Subject subject_of(const Threshold& threshold, const RunResult& result) {
  return find_subject(threshold.subject, result,
                      threshold.kind == Check::Kind::floor ? Better::higher : Better::lower);
}

Check judge(const Threshold& threshold, const RunResult& result, double frame_rate) {
  Check check{threshold.kind, threshold.subject, threshold.limit, NAN};
  if (result.failure) {
    check.text = fmt::format("{} is not judged, since the run is incomplete",
                             check.subject.empty() ? "the score" : check.subject);
    return check;
  }
  const bool floor = check.kind == Check::Kind::floor;
  Subject subject = subject_of(threshold, result);
  subject.better = floor ? Better::higher : Better::lower;  // which tells the worst stretch
  check.subject = subject.name;
  check.value = value_of(subject, result, frame_rate);
  check.passed = floor ? check.value >= check.limit : check.value <= check.limit;
  // All digits where six decimals would make the value look like the limit that it misses.
  const Precision precision =
      !check.passed && std::abs(check.limit - check.value) < 1e-6 ? Precision(kFullPrecision) : std::nullopt;
  const char* const relation =
      floor ? (check.passed ? "at least" : "below") : (check.passed ? "at most" : "above");
  check.text = std::isnan(check.value)
                   ? fmt::format("{} is undefined, since a frame lacks its score", check.subject)
                   : fmt::format("{} is {}, {} {}", check.subject, summary_score(check.value, precision),
                                 relation, check.limit);
  return check;
}

// One check for each code.
void judge_defects(RunResult& result, std::span<const std::string> allowed) {
  for (const Finding& finding : findings_of(result)) {
    if (!is_defect(finding.code)) continue;
    const std::string code(to_string(finding.code));
    const auto known = std::ranges::find_if(result.checks, [&code](const Check& check) {
      return check.kind == Check::Kind::defect && check.subject == code;
    });
    if (known != result.checks.end()) {
      ++known->value;
      continue;
    }
    const bool passed = std::ranges::count(allowed, code) > 0;
    result.checks.push_back({Check::Kind::defect, code, 0, 1, passed,
                             fmt::format("{0}: {1} ({2} --allow {0})", code, finding.text,
                                         passed ? "passed by" : "a defect, unless you give")});
  }
}

}  // namespace

Threshold parse_threshold(std::string_view text, Check::Kind kind) {
  const std::size_t equals = text.rfind('=');
  const bool bare = equals == std::string_view::npos;
  const std::string_view subject = bare ? std::string_view() : trimmed(text.substr(0, equals));
  const std::optional<double> limit = parse_number(bare ? text : text.substr(equals + 1));
  if ((!bare && subject.empty()) || !limit || !std::isfinite(*limit)) {
    throw Error(ErrorKind::usage,
                "it must be NUMBER, METRIC=NUMBER or METRIC.POOLING=NUMBER, such as vmaf.p1=80");
  }
  return {std::string(subject), *limit, kind};
}

void check_subjects(const CheckRequest& request, const RunResult& result) {
  for (const Threshold& threshold : request.thresholds) {
    const Subject subject = subject_of(threshold, result);
    if (threshold.kind == Check::Kind::floor && subject.column && subject.better == Better::lower) {
      throw Error(
          ErrorKind::usage,
          fmt::format(
              "a lower {} is better, so a floor would pass the worst encodes; give --fail_above {}={}",
              result.scores.metrics()[*subject.column].name, subject.name, threshold.limit));
    }
  }
}

void add_checks(RunResult& result, const CheckRequest& request, double frame_rate) {
  result.checks.clear();
  if (request.thresholds.empty()) return;
  if (!result.failure) check_subjects(request, result);
  for (const Threshold& threshold : request.thresholds)
    result.checks.push_back(judge(threshold, result, frame_rate));
  judge_defects(result, request.allowed);
}

std::string_view verdict_of(const RunResult& result) {
  if (result.checks.empty()) return "";
  return std::ranges::all_of(result.checks, &Check::passed) ? "pass" : "fail";
}

}  // namespace acuity

#include "report/marks.h"

#include <algorithm>

#include "results/findings.h"

namespace acuity::report {
namespace {

// Frame numbers are all that such a log has, so a gap is a step of at least twice the usual one.
std::vector<FrameRange> gaps_in_numbers(const ScoreTable& table) {
  std::vector<std::int64_t> steps;
  for (std::int64_t row = 1; row < table.rows(); ++row)
    steps.push_back(table.frame(row) - table.frame(row - 1));
  if (steps.empty()) return {};
  const auto usual = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::ranges::nth_element(steps, usual);
  std::vector<FrameRange> gaps;
  for (std::int64_t row = 1; row < table.rows(); ++row) {
    if ((table.frame(row) - table.frame(row - 1)) / 2 >= *usual)
      gaps.push_back({table.frame(row - 1) + 1, table.frame(row)});
  }
  return gaps;
}

}  // namespace

std::vector<FrameRange> gaps_of(const RunResult& result) {
  const ScoreTable& table = result.scores;
  if (!result.description) return gaps_in_numbers(table);
  const std::int64_t subsample = result.description->subsample;
  std::vector<FrameRange> gaps;
  for (const Finding& finding : findings_of(result)) {
    const auto [first, end] = finding.frames;
    const bool is_loss = finding.code == FindingCode::dropped || finding.code == FindingCode::late ||
                         finding.code == FindingCode::short_encode;
    const bool is_sampled = (first + subsample - 1) / subsample * subsample < end;
    // Where the pairs stay as given, dropped frames have a score all the same.
    if (is_loss && is_sampled && table.row_at(first) == table.row_at(end)) gaps.push_back(finding.frames);
  }
  std::ranges::sort(gaps, {}, &FrameRange::first);
  return gaps;
}

std::optional<std::size_t> checked_column(const RunResult& result, const Check& check) {
  if (check.kind == Check::Kind::defect ||
      std::ranges::count(result.aggregates, check.subject, &Aggregate::name) > 0)
    return std::nullopt;
  // A metric's name may hold points too, so the longest that fits is meant.
  const std::vector<ScoreTable::Metric>& metrics = result.scores.metrics();
  const std::string subject = check.subject + '.';
  std::optional<std::size_t> found;
  for (std::size_t column = 0; column < metrics.size(); ++column) {
    const std::string& name = metrics[column].name;
    if (subject.starts_with(name + '.') && (!found || name.size() > metrics[*found].name.size()))
      found = column;
  }
  return found;
}

Json limits_of(const RunResult& result, std::size_t column) {
  const std::size_t name_size = result.scores.metrics()[column].name.size();
  Json limits = Json::array();
  for (const Check& check : result.checks) {
    if (checked_column(result, check) != column) continue;
    const std::string pooling =
        check.subject.size() > name_size ? check.subject.substr(name_size + 1) : "mean";
    limits.push_back(Json::object({{"kind", check.kind == Check::Kind::floor ? "floor" : "ceiling"},
                                   {"pooling", text(pooling)},
                                   {"limit", check.limit},
                                   {"passed", check.passed}}));
  }
  return limits;
}

}  // namespace acuity::report

#include "acuity/compare.h"

#include <algorithm>

#include "results/findings.h"
#include "run/flags.h"

namespace acuity {
namespace {

EncodeResult published(const RunResult& run, std::string path) {
  EncodeResult result{.path = std::move(path),
                      .warnings = run.warnings,
                      .verdict = std::string(verdict_of(run)),
                      .failure = run.failure,
                      .cancelled = run.cancelled};
  const ScoreTable& table = run.scores;
  for (std::int64_t row = 0; row < table.rows(); ++row) result.frames.push_back(table.frame(row));
  for (std::size_t column = 0; column < table.metrics().size() && table.rows() > 0; ++column) {
    const ScoreTable::Metric& metric = table.metrics()[column];
    result.scores[metric.name] = table.column(column);
    result.pooled[metric.name] = metric.pool.result().mean;
  }
  for (const auto& [name, value] : run.aggregates) result.pooled[name] = value;
  for (const Finding& finding : findings_of(run))
    result.findings.push_back({std::string(to_string(finding.code)), finding.text, is_defect(finding.code)});
  write_log(run, LogFormat::json, kFullPrecision, [&result](std::string_view text) { result.json += text; });
  return result;
}

}  // namespace

std::vector<EncodeResult> compare_files(const FileComparison& files) {
  Draft draft;
  const std::vector<const Flag*> flags = flags_for(kFiles);
  for (const auto& [name, text] : files.options) {
    const auto flag = std::ranges::find(flags, name, &Flag::name);
    if (flag == flags.end()) throw Error(ErrorKind::usage, "there is no option '" + name + "' here");
    // "false" would otherwise turn it on.
    if (!(*flag)->takes_value() && !text.empty())
      throw Error(ErrorKind::usage, "the option '" + name + "' is a switch, and takes no value");
    apply_flag(**flag, text, draft);
  }
  draft.files = files.encodes;
  draft.files.insert(draft.files.begin(), files.reference);
  settle_run(draft);
  ComparisonRequest& request = draft.request.comparison;
  request.keep_rows = true;

  std::vector<EncodeResult> results;
  for (const RunResult& run :
       compare(request, {.on_progress = files.on_progress, .cancel = files.cancel}).results)
    results.push_back(published(run, request.encodes[results.size()].path.value_or("-")));
  return results;
}

}  // namespace acuity

// Whatever reads as a log must survive all that is done with logs, and JSON Lines must give it back.
#include <cstdlib>

#include "cli/summary.h"
#include "logs/jsonl_writer.h"
#include "logs/saved_log.h"
#include "report/report.h"
#include "results/difference.h"
#include "results/merge.h"
#include "results/run_statistics.h"

namespace acuity {
namespace {

bool same_table(const ScoreTable& a, const ScoreTable& b) {
  if (a.rows() != b.rows() || a.metrics().size() != b.metrics().size()) return false;
  for (std::int64_t row = 0; row < a.rows(); ++row) {
    if (a.frame(row) != b.frame(row) || !std::ranges::equal(a.values(row), b.values(row), same_score))
      return false;
  }
  return true;
}

void use(RunResult& result, bool with_report) {
  add_statistics(result, {});
  (void)statistics_lines(result, 2, std::nullopt);
  for (const LogFormat format : {LogFormat::json, LogFormat::xml})
    write_log(result, format, std::nullopt, [](std::string_view) {});
  std::string lines;
  write_jsonl(std::span(&result, 1), [&lines](std::string_view text) { lines += text; });
  if (!same_table(parse_log(lines, "lines").at(0).scores, result.scores)) std::abort();

  const FrameRange range = range_of(result);
  const RunResult head = cut_short(result, range.first + (range.end - range.first) / 2);
  try {
    (void)merge_results(std::array{Piece{"head", &head}, Piece{"whole", &result}}, range);
  } catch (const Error&) {
  }
  if (!with_report) return;
  try {
    const std::string page = make_report(std::array{ReportEntry{"name", &result}}, {});
    const std::size_t data = page.find("application/json\">");
    if (page.compare(page.find('<', data), 18, "</script>\n<script>") != 0) std::abort();
  } catch (const Error&) {
  }
}

}  // namespace
}  // namespace acuity

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::vector<acuity::RunResult> results;
  try {
    results = acuity::parse_log({reinterpret_cast<const char*>(data), size}, "input");
  } catch (const acuity::Error&) {
    return 0;
  }
  for (std::size_t i = 0; i < std::min<std::size_t>(results.size(), 3); ++i)
    acuity::use(results[i], size % 4 == 0);
  return 0;
}

#include "logs/log_section.h"

#include <fmt/format.h>

#include "acuity/version.h"
#include "core/numbers.h"
#include "logs/archive.h"
#include "logs/log_description.h"
#include "logs/log_text.h"

namespace acuity {
namespace {

constexpr std::uint8_t kScoreRows = 0;
constexpr std::uint8_t kSumRows = 1;
constexpr std::uint8_t kDigestRows = 2;

// They are not read back: add_statistics() makes them anew.
LogTree statistics_tree(const Statistics& statistics, bool xml) {
  const auto time = [&](const Stretch& worst) {
    const std::string code = time_code(worst.first, statistics.frame_rate);
    return code.empty() ? LogTree() : LogTree(code);
  };
  LogTree all;
  for (const MetricStatistics& metric : statistics.metrics) {
    LogTree& tree = xml ? all.emplace_back() : all[metric.name];
    if (xml) tree["name"] = metric.name;
    tree["median"] = metric.median;
    tree["stddev"] = metric.stddev;
    for (const auto& [percent, value] : metric.percentiles) tree[percentile_name(percent)] = value;
    if (metric.worst_frames.empty()) continue;
    LogTree& frames = tree[xml ? "worst_frame" : "worst_frames"];
    for (const Stretch& worst : metric.worst_frames)
      frames.push_back({{"frame", worst.first}, {"time", time(worst)}, {"score", worst.score}});
    LogTree& stretches = tree[xml ? "worst_stretch" : "worst_stretches"] = LogTree::array();
    for (const Stretch& worst : metric.worst_stretches)
      stretches.push_back(
          {{"first", worst.first}, {"end", worst.end}, {"time", time(worst)}, {"mean", worst.score}});
  }
  return all;
}

bool is_piece(const RunResult& result) {
  const std::optional<RunDescription>& run = result.description;
  return run && !result.rounded && (run->range.first > 0 || !run->reaches_end || result.failure);
}

// Hands `take` each row's words, and the list for a refusal.
template <class Take>
void read_rows(const std::vector<LogNode>& lists, Take take) {
  std::vector<std::string_view> words;
  for (const LogNode& list : lists) {
    const std::string lines = list.text();
    for (std::string_view rest = lines; !rest.empty(); words.clear()) {
      for (auto row = trimmed(take_line(rest)); !row.empty();
           row = trimmed(row.substr(words.back().size()))) {
        check_columns(words.size());
        words.push_back(row.substr(0, row.find(' ')));
      }
      take(words, list);
    }
  }
}

// Gives the scores their last bits back. If a score or a frame has been edited, what the log shows counts.
void restore_bits(const LogNode& piece, RunResult& result) {
  const ScoreTable& shown = result.scores;
  if (shown.metrics().empty()) return;
  ScoreTable exact(shown.names(), true);
  std::int64_t rows = 0;
  std::vector<double> values;
  read_rows(piece.list("rows", "row"), [&](const auto& words, const LogNode& list) {
    const std::int64_t row = rows++;
    if (row != exact.rows() || row >= shown.rows() || words.size() != 1 + shown.metrics().size() ||
        parse_number(words[0]) != static_cast<double>(shown.frame(row)))
      return;
    values.assign(shown.values(row).begin(), shown.values(row).end());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::optional<double> value = parse_number(words[1 + i]);
      if (!value) throw list.refusal("rows of numbers");
      if (!is_no_score(values[i]) && is_rounding_of(values[i], *value)) values[i] = *value;
    }
    exact.add(shown.frame(row), values);
  });
  if (rows != shown.rows())
    throw malformed_log(fmt::format("it has {} frames, but was written with {}", shown.rows(), rows));
  result.rounded = exact.rows() < rows;
  if (!result.rounded) result.scores = std::move(exact);
}

// How many frames of its range may have no score. A run that follows time stamps or faults leaves gaps, and
// their count is sure only in the log of a complete run of every frame.
std::int64_t explained_gaps(const RunDescription& run, bool complete) {
  // Another rate leaves gaps that no line tells of, and so did any fault before there were findings.
  const bool untold = run.pairing.by_time || run.settings.contains("offset") ||
                      (run.pairing.align == Align::follow && !run.inspected);
  if (complete && run.subsample == 1) return run.pairing.unpaired_frames;
  if (untold) return kMostFrames;
  std::int64_t gaps = 0;
  for (const PairingFault& fault : run.pairing.faults) {
    const bool is_scored =
        fault.kind == PairingFault::Kind::frozen || fault.kind == PairingFault::Kind::unrelated;
    if (run.pairing.align != Align::follow || !fault.covers_reference_frames() || is_scored) continue;
    gaps += divide_up<std::int64_t>(fault.end(), run.subsample) -
            divide_up<std::int64_t>(fault.first(), run.subsample);
  }
  return gaps;
}

void check_no_frames_lost(const ScoreTable& table, const RunDescription& run, bool complete) {
  const auto steps_before = [&run](std::int64_t frame) {
    return divide_up<std::int64_t>(frame, run.subsample);
  };
  const std::int64_t first = steps_before(run.range.first);
  const std::int64_t lost =
      steps_before(run.range.end) - first - table.rows() - explained_gaps(run, complete);
  if (lost <= 0 || table.metrics().empty()) return;
  std::int64_t row = 0;
  while (row < table.rows() && table.frame(row) == (first + row) * run.subsample) ++row;
  throw malformed_log(
      fmt::format("it lacks {} of the frames {}:{} that its run scored; its first gap is at frame {}", lost,
                  run.range.first, run.range.end, (first + row) * run.subsample));
}

}  // namespace

LogTree section_tree(const RunResult& result, bool xml, bool whole_log) {
  LogTree tree;
  if (whole_log) tree = {{"format_version", kLogFormatVersion}, {"version", version()}};
  Archive log(tree, xml);
  describe_run(log, const_cast<RunResult&>(result));
  if (!result.statistics.metrics.empty()) tree["statistics"] = statistics_tree(result.statistics, xml);
  if (whole_log && is_piece(result)) {
    LogTree& piece = tree["piece"];
    add_columns(piece, result, xml);
    piece[xml ? "row" : "rows"] = LogTree::binary({kScoreRows});
    piece[xml ? "sum" : "sums"] = LogTree::binary({kSumRows});
    if (!result.digests.empty()) piece[xml ? "picture" : "pictures"] = LogTree::binary({kDigestRows});
  }
  describe_outcome(log, const_cast<RunResult&>(result));
  return tree;
}

void add_columns(LogTree& tree, const RunResult& result, bool xml) {
  Archive log(tree, xml);
  std::vector<std::string> names = result.scores.names();
  AggregateSums aggregation = result.aggregate_sums.without_rows();
  describe_columns(log, names, aggregation);
}

void for_each_row(const RunResult& result, const LogTree& list, const TextSink& take) {
  if (const ScoreTable& table = result.scores; list.get_binary()[0] == kScoreRows) {
    // The shortest digits that give each score back.
    for (std::int64_t row = 0; row < table.rows(); ++row)
      take(fmt::format("{} {}", table.frame(row), fmt::join(table.values(row), " ")));
    return;
  }
  if (list.get_binary()[0] == kDigestRows) {
    for (const auto& [frame, digest] : result.digests) take(sums_row(frame, {&digest, 1}));
    return;
  }
  const AggregateSums& sums = result.aggregate_sums;
  for (std::size_t row = 0; row < sums.rows(); ++row) take(sums_row(sums.frame(row), sums.sums(row)));
}

std::string sums_row(std::int64_t frame, std::span<const std::uint64_t> sums) {
  return fmt::format("{} {}", frame, fmt::join(sums, " "));
}

void check_format_version(const LogNode& parent, int newest) {
  if (const std::int64_t version = parent["format_version"].integer(1); version > newest) {
    throw malformed_log(
        fmt::format("it has format version {}, and this release of Acuity reads up to {}", version, newest));
  }
}

void read_section(const LogNode& section, RunResult& result) {
  Archive log(section);
  describe_run(log, result);
  describe_outcome(log, result);
}

std::vector<std::string> read_columns(const LogNode& parent, RunResult& result) {
  Archive log(parent);
  std::vector<std::string> names;
  describe_columns(log, names, result.aggregate_sums);
  check_columns(names.size());
  return names;
}

void read_sums(const LogNode& parent, AggregateSums& sums, const char* key, const char* item) {
  read_rows(parent.list(key, item), [&](const auto& texts, const LogNode& list) {
    std::vector<std::uint64_t> words;
    for (const std::string_view word : texts) {
      const std::optional<std::uint64_t> number = parse_exactly<std::uint64_t>(word);
      if (!number) throw list.refusal("rows of whole numbers");
      words.push_back(*number);
    }
    if (sums.words.empty() && !words.empty()) sums.width = words.size() - 1;
    if (words.size() != 1 + sums.width) throw list.refusal("rows of one length");
    const std::int64_t frame = to_frame_number(static_cast<double>(words[0]));
    if (sums.rows() > 0 && frame <= sums.frame(sums.rows() - 1)) throw list.refusal("rows of rising frames");
    sums.add(frame, std::span(words).subspan(1));
  });
}

void read_aggregates(const LogNode& parent, RunResult& result) {
  for (const auto& [name, value] : parent["aggregate_metrics"].members())
    result.aggregates.push_back({std::string(name), value.number()});
  check_columns(result.aggregates.size());
}

RunResult read_whole_log(const LogNode& root, ScoreCollector& scores) {
  RunResult result{.rounded = true};
  read_aggregates(root, result);
  const LogNode section = root["acuity"];
  if (section) {
    check_format_version(section, kLogFormatVersion);
    read_section(section, result);
  }
  const LogNode piece = section["piece"];
  const std::vector<std::string> columns = read_columns(piece, result);
  // Subsampling may leave a piece without frames, and so without any other word of its scores.
  for (std::size_t i = 0; i < columns.size() && !scores.has_frames(); ++i) scores.column_of(columns[i]);
  result.scores = scores.table(columns);
  if (piece) restore_bits(piece, result);
  read_sums(piece, result.aggregate_sums);
  AggregateSums digests;
  read_sums(piece, digests, "pictures", "picture");
  for (std::size_t row = 0; row < digests.rows() && digests.width == 1; ++row)
    result.digests[digests.frame(row)] = digests.sums(row)[0];
  check_range(result);
  if (result.description && result.scores.metrics().empty() && !root["pooled_metrics"].members().empty())
    throw malformed_log("it has pooled scores, but lacks their frames");
  return result;
}

void check_range(const RunResult& result) {
  if (!result.description) return;
  const auto check = [range = result.description->range](std::int64_t frame) {
    if (frame >= range.first && frame < range.end) return;
    throw malformed_log(fmt::format("frame {} lies outside its range, {}:{}", frame, range.first, range.end));
  };
  if (const ScoreTable& table = result.scores; table.rows() > 0) {
    check(table.frame(0));
    check(table.frame(table.rows() - 1));
  }
  if (const AggregateSums& sums = result.aggregate_sums; sums.rows() > 0) {
    check(sums.frame(0));
    check(sums.frame(sums.rows() - 1));
  }
  check_no_frames_lost(result.scores, *result.description, !result.failure);
}

}  // namespace acuity

#include <cmath>
#include <deque>

#include "logs/archive.h"
#include "logs/escape.h"
#include "logs/jsonl_writer.h"
#include "logs/log_description.h"
#include "logs/log_formats.h"
#include "logs/log_section.h"
#include "logs/log_text.h"
#include "results/merge.h"

namespace acuity {
namespace {

constexpr int kMostEncodes = 4096;
constexpr std::size_t kMostLadderColumns = 1 << 17;

class JsonlReader {
 public:
  void read_line(const LogNode& line) {
    const std::string type = line["type"].text();
    if (type != "frame" && line["metrics"]) throw line["type"].refusal("frame in a line with metrics");
    if (type != "start" && type != "frame" && type != "end") return;  // of a later release
    if (type == "start") check_format_version(line, kJsonlFormatVersion);
    const auto index = static_cast<std::size_t>(line["encode"].integer(0, kMostEncodes));
    if (index >= encodes_.size()) encodes_.resize(index + 1);
    Encode& encode = encodes_[index];
    if (encode.ended || encode.started == (type == "start")) {
      throw malformed_log(fmt::format("a line of type '{}' is out of place", type));
    }
    columns_ -= encode.scores.columns();
    if (type == "frame") {
      collect_json_frame(line, encode.scores);
      read_marks(line, encode.result);
    } else {
      read_section(line["acuity"], encode.result);
    }
    if (type == "start") {
      encode.started = true;
      for (const std::string& name : read_columns(line, encode.result)) encode.scores.column_of(name);
    } else if (type == "end") {
      encode.ended = true;
      encode.result.fps = line["fps"].number();
      read_aggregates(line, encode.result);
    }
    if ((columns_ += encode.scores.columns()) > kMostLadderColumns)
      throw malformed_log(fmt::format("its encodes have more than {} columns together", kMostLadderColumns));
    read_sums(line, encode.result.aggregate_sums);
  }

  std::vector<RunResult> finish() {
    std::vector<RunResult> results;
    for (Encode& encode : encodes_) {
      RunResult& result = results.emplace_back(std::move(encode.result));
      result.scores = encode.scores.table();
      if (!encode.ended) result.failure = kUnfinished;
      if (!encode.ended && result.description && result.scores.rows() > 0) {
        result.description->range.end = result.scores.frame(result.scores.rows() - 1) + 1;
      }
      check_range(result);
    }
    return results;
  }

 private:
  static void read_marks(const LogNode& line, RunResult& result) {
    if (!line["digest"] && !line["faults"]) return;
    FrameMarks marks;
    Archive log(line);
    describe(log, marks);
    if (marks.digest) result.digests[line["frameNum"].integer()] = *marks.digest;
    for (const PairingFault& fault : marks.faults) {
      if (result.description) add_fault(result.description->pairing.faults, fault, 0, kMostFrames);
    }
  }

  struct Encode {
    RunResult result;
    ScoreCollector scores;
    bool started = false;
    bool ended = false;
  };
  std::deque<Encode> encodes_;
  std::size_t columns_ = 0;
};

}  // namespace

JsonlLines::JsonlLines(int encode, const RunResult& result) : encode_(encode) {
  RunResult unfinished{.format = result.format,
                       .device = result.device,
                       .metrics_on_cpu = result.metrics_on_cpu,
                       .warnings = result.warnings,
                       .failure = std::string(kUnfinished),
                       .description = result.description,
                       .lead_in = result.lead_in};
  if (std::optional<RunDescription>& run = unfinished.description) end_early(*run, run->range.first);
  LogTree line{{"type", "start"}, {"encode", encode}, {"format_version", kJsonlFormatVersion}};
  add_columns(line, result, false);
  line["acuity"] = section_tree(unfinished, false, false);
  start_ = json_line(line) + '\n';
  for (const ScoreTable::Metric& metric : result.scores.metrics()) keys_.push_back(json_string(metric.name));
}

void JsonlLines::add_sums(std::int64_t frame, std::span<const std::uint64_t> sums) {
  sums_.push_back(sums_row(frame, sums));
}

std::string JsonlLines::frame(std::int64_t frame, std::span<const double> scores) {
  std::string line =
      fmt::format(R"({{"type": "frame", "encode": {}, "frameNum": {}, "metrics": {{)", encode_, frame);
  std::vector<std::string> undefined;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (is_no_score(scores[i])) continue;
    fmt::format_to(std::back_inserter(line), "{}{}: {}", line.ends_with('{') ? "" : ", ", keys_[i],
                   json_number(scores[i]));
    if (!std::isfinite(scores[i])) undefined.push_back(fmt::format("{}: \"{}\"", keys_[i], scores[i]));
  }
  line += '}';
  if (!undefined.empty()) line += fmt::format(", \"undefined\": {{{}}}", fmt::join(undefined, ", "));
  FrameMarks marks{std::exchange(digest_, std::nullopt)};
  for (; !faults_.empty() && faults_.front().first() <= frame; faults_.pop_front()) {
    acuity::add_fault(marks.faults, faults_.front(), 0, frame + 1);
    if (faults_.front().end() <= frame + 1) continue;
    std::vector<PairingFault> rest;
    acuity::add_fault(rest, faults_.front(), frame + 1, kMostFrames);
    faults_.front() = rest.front();
    break;
  }
  if (marks.digest || !marks.faults.empty()) {
    LogTree tree;
    Archive log(tree, false);
    describe(log, marks);
    const std::string members = json_line(tree);
    line += ", " + members.substr(1, members.size() - 2);
  }
  return line + ending();
}

std::string JsonlLines::end(const RunResult& result) {
  LogTree line{{"type", "end"}, {"encode", encode_}, {"fps", std::round(result.fps * 100) / 100}};
  LogTree& pooled = line["pooled_metrics"] = LogTree::object();
  for (const ScoreTable::Metric& metric : result.scores.metrics()) {
    for (const auto& [method, value] : pooled_values(metric, 1))
      pooled[metric.name][std::string(method)] = value;
  }
  LogTree& aggregates = line["aggregate_metrics"] = LogTree::object();
  for (const auto& [name, value] : result.aggregates) aggregates[name] = value;
  line["acuity"] = section_tree(result, false, false);
  std::string text = json_line(line);
  text.pop_back();
  return text + ending();
}

void JsonlLines::write_frames(const RunResult& result, const TextSink& sink) {
  const AggregateSums& sums = result.aggregate_sums;
  std::size_t next = 0;
  const auto add_sums_through = [&](std::int64_t last) {
    for (; next < sums.rows() && sums.frame(next) <= last; ++next)
      add_sums(sums.frame(next), sums.sums(next));
  };
  if (result.description)
    faults_.assign(result.description->pairing.faults.begin(), result.description->pairing.faults.end());
  std::string text;
  for (std::int64_t row = 0; row < result.scores.rows(); ++row) {
    if (const auto digest = result.digests.find(result.scores.frame(row)); digest != result.digests.end())
      add_digest(digest->second);
    add_sums_through(result.scores.frame(row));
    text += frame(result.scores.frame(row), result.scores.values(row));
    if (text.size() >= 1 << 16) sink(std::exchange(text, {}));
  }
  sink(text);
  add_sums_through(FrameRange().end);
}

std::string JsonlLines::ending() {
  if (sums_.empty()) return "}\n";
  const std::vector<std::string> rows = std::exchange(sums_, {});
  return fmt::format(", \"sums\": [\"{}\"]}}\n", fmt::join(rows, "\", \""));
}

void write_jsonl(std::span<const RunResult> results, const TextSink& sink) {
  for (int encode = 0; encode < std::ssize(results); ++encode) {
    JsonlLines lines(encode, results[encode]);
    sink(lines.start());
    lines.write_frames(results[encode], sink);
    sink(lines.end(results[encode]));
  }
}

bool is_jsonl(std::string_view text) {
  const std::string_view line = take_line(text);
  try {
    // With a frame first, it has lost its start.
    TreeBuilder tree;
    if (line.find("\"encode\"") == std::string_view::npos || parse_json(line, tree)) return false;
    return tree.root()["type"].text() == "start" || tree.root()["type"].text() == "frame";
  } catch (const Error&) {
    return false;
  }
}

std::vector<RunResult> read_jsonl_log(std::string_view text) {
  JsonlReader reader;
  std::size_t room = TreeBuilder::room_for(text);
  for (std::int64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trimmed(take_line(text));
    if (line.empty()) continue;
    try {
      if (TreeBuilder tree(room); !parse_json(line, tree)) {
        reader.read_line(tree.root());
        if (tree.root()["type"].text() != "frame") room = tree.room();
        continue;
      }
    } catch (const Error& error) {
      throw malformed_log(fmt::format("line {}: {}", number, error.what()));
    }
    if (!trimmed(text).empty())
      throw malformed_log(fmt::format("line {} is not JSON: {}", number, excerpt(line)));
  }
  return reader.finish();
}

}  // namespace acuity

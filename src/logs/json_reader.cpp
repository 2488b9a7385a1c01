// JSON logs and JSON Lines.
#include <fmt/core.h>

#include <cctype>
#include <deque>

#include "logs/jsonl_writer.h"
#include "logs/log_readers.h"
#include "logs/log_section.h"
#include "logs/log_text.h"

namespace acuity {
namespace {

constexpr int kDeepestNesting = 32;
constexpr int kMostEncodes = 4096;

// Puts quotes round the bare nan and inf of older libvmaf releases and of Python, and drops the comma that
// libvmaf's C interface may write before the first frame.
std::string mend_json(std::string_view text) {
  std::string mended;
  mended.reserve(text.size());
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = at + 1;
    if (text[at] == '"') {
      while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else if (text[at] == '-' || std::isalpha(static_cast<unsigned char>(text[at])) != 0) {
      while (end < text.size() && std::isalpha(static_cast<unsigned char>(text[end])) != 0) ++end;
    } else if (text[at] == ',' && mended.ends_with('[')) {
      continue;
    }
    const std::string_view token = text.substr(at, end - at);
    const bool bare_word = token.size() >= 3 && token[0] != '"' && parse_number(token);
    mended += bare_word ? fmt::format("\"{}\"", token) : token;
  }
  return mended;
}

// Without the library's own code in front.
Error syntax_error(const LogTree::exception& error) {
  const std::string_view message = error.what();
  return malformed_log(std::string(message.substr(message.find("] ") + 2, 200)));
}

void limit_nesting(int depth) {
  if (depth > kDeepestNesting) throw malformed_log("it is nested too deeply");
}

void collect_frame(const LogNode& frame, ScoreCollector& scores) {
  scores.start_frame(frame["frameNum"].integer());
  if (!frame["metrics"]) throw frame["metrics"].refusal("an object");
  // JSON Lines say here what each null stands for.
  std::map<std::string_view, double> undefined;
  for (const auto& [name, score] : frame["undefined"].members()) undefined[name] = score.number();
  for (const auto& [name, score] : frame["metrics"].members()) {
    scores.add(name, !score && undefined.contains(name) ? undefined[name] : score.number());
  }
}

// Each frame is taken out of the tree as soon as it is whole, since a film's would not fit in memory.
RunResult parse_json_log(std::string_view text) {
  ScoreCollector scores;
  bool in_frames = false;
  const LogTree tree =
      LogTree::parse(text, [&](int depth, LogTree::parse_event_t event, const LogTree& part) {
        limit_nesting(depth);
        if (depth == 1 && event == LogTree::parse_event_t::key) in_frames = part == "frames";
        if (!in_frames || depth != 2 || event != LogTree::parse_event_t::object_end) return true;
        collect_frame(LogNode(part, "frames"), scores);
        return false;
      });
  const LogNode root(tree);
  if (!root["frames"] || !root["frames"].items().empty()) throw root["frames"].refusal("a list of objects");
  return read_whole_log(root, scores);
}

LogTree parse_line(std::string_view line) {
  return LogTree::parse(
      line, [](int depth, LogTree::parse_event_t, const LogTree&) { return limit_nesting(depth), true; });
}

class JsonlReader {
 public:
  void read_line(const LogNode& line) {
    const std::string type = line["type"].text();
    if (type != "frame" && line["metrics"]) throw line["type"].refusal("frame in a line with metrics");
    if (type != "start" && type != "frame" && type != "end") return;  // of a later release
    if (type == "start") check_format_version(line["format_version"], kJsonlFormatVersion);
    const auto index = static_cast<std::size_t>(line["encode"].integer(0, kMostEncodes));
    if (index >= encodes_.size()) encodes_.resize(index + 1);
    Encode& encode = encodes_[index];
    if (encode.ended || encode.started == (type == "start")) {
      throw malformed_log(fmt::format("a line of type '{}' is out of place", type));
    }
    if (type == "frame") {
      collect_frame(line, encode.scores);
    } else {
      read_section(line["acuity"], encode.result);
    }
    if (type == "start") {
      encode.started = true;
      for (const std::string& name : read_columns(line, encode.result)) encode.scores.column_of(name);
    } else if (type == "end") {
      encode.ended = true;
      encode.result.fps = line["fps"].number();
      read_aggregates(line["aggregate_metrics"], encode.result);
    }
    read_sums(line["sums"], encode.result.aggregate_sums);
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
  struct Encode {
    RunResult result;
    ScoreCollector scores;
    bool started = false;
    bool ended = false;
  };
  std::deque<Encode> encodes_;
};

}  // namespace

RunResult read_json_log(std::string_view text) {
  try {
    return parse_json_log(text);
  } catch (const LogTree::exception&) {
    try {
      return parse_json_log(mend_json(text));
    } catch (const LogTree::exception& error) {
      throw syntax_error(error);
    }
  }
}

bool is_jsonl(std::string_view text) {
  const std::string_view line = take_line(text);
  if (line.find("\"start\"") == std::string_view::npos) return false;
  try {
    const LogTree tree = parse_line(line);
    return tree.contains("type") && tree["type"] == "start";
  } catch (const LogTree::exception&) {
    return false;
  }
}

std::vector<RunResult> read_jsonl_log(std::string_view text) {
  JsonlReader reader;
  for (std::int64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trimmed(take_line(text));
    try {
      if (!line.empty()) reader.read_line(LogNode(parse_line(line), "the line"));
    } catch (const LogTree::exception&) {
      if (!trimmed(text).empty())
        throw malformed_log(fmt::format("line {} is not JSON: {}", number, excerpt(line)));
    } catch (const Error& error) {
      throw malformed_log(fmt::format("line {}: {}", number, error.what()));
    }
  }
  return reader.finish();
}

}  // namespace acuity

#include <cctype>
#include <cmath>

#include "acuity/version.h"
#include "logs/archive.h"
#include "logs/escape.h"
#include "logs/log_description.h"
#include "logs/log_formats.h"
#include "logs/log_section.h"
#include "logs/log_text.h"

namespace acuity {
namespace {

// The library's dump() knows neither the log's precision nor its layout, in which a part with only plain
// values takes one line. `indent` starts a line at the tree's depth; without one, all is on one line.
void print_json(LogWriter& out, const LogTree& tree, const std::string& indent) {
  if (tree.is_string()) return out.print("{}", json_string(tree.get_ref<const std::string&>()));
  if (tree.is_number_float()) return out.print("{}", out.score(tree.get<double>()));
  if (tree.is_primitive() && !tree.is_binary()) return out.print("{}", tree.dump());
  const auto is_nested = [](const LogTree& part) { return part.is_structured() || part.is_binary(); };
  const bool lines =
      !indent.empty() && (tree.is_binary() || std::any_of(tree.begin(), tree.end(), is_nested));
  const std::string inner = lines ? indent + "  " : "";
  bool first = true;
  const auto separate = [&](bool new_line) {
    out.print("{}{}", first ? "" : new_line ? "," : ", ", new_line ? inner : "");
    first = false;
  };
  out.print("{}", tree.is_object() ? '{' : '[');
  if (tree.is_binary()) {
    for_each_row(out.result(), tree,
                 [&](std::string_view row) { separate(lines), out.print("\"{}\"", row); });
  } else {
    bool after_score = false;
    for (auto part = tree.begin(); part != tree.end(); ++part) {
      const bool is_score = part->is_number_float();
      separate(!(std::exchange(after_score, is_score) && is_score) && lines);
      if (tree.is_object()) out.print("{}: ", json_string(part.key()));
      print_json(out, *part, inner);
    }
  }
  out.print("{}{}", lines && !first ? indent : "", tree.is_object() ? '}' : ']');
}

std::string json_members(void (*describe_part)(Archive&, RunResult&), const RunResult& result) {
  LogTree tree = LogTree::object();
  Archive log(tree, false);
  describe_part(log, const_cast<RunResult&>(result));
  const std::string text = json_line(tree);
  return text.substr(1, text.size() - 2);
}

struct JsonEvents {
  bool add(LogTree value) { return tree.add(std::move(next_key), std::move(value)), true; }
  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(const std::string& value) { return add(value); }
  bool binary(const LogTree::binary_t& /*value*/) { return false; }
  bool key(const std::string& name) { return next_key = name, true; }
  bool start_object(std::size_t /*size*/) { return tree.open(std::move(next_key), false), true; }
  bool start_array(std::size_t /*size*/) { return tree.open(std::move(next_key), true), true; }
  bool end_object() { return tree.close(), true; }
  bool end_array() { return end_object(); }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const std::exception& error) {
    const std::string_view message = error.what();
    problem = message.substr(message.find("] ") + 2, 200);  // without the library's own code in front
    return false;
  }

  TreeBuilder& tree;
  std::string next_key;
  std::optional<std::string> problem;
};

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

}  // namespace

std::string json_number(double value) {
  if (!std::isfinite(value)) return "null";
  // With a point even where it is whole, so that -0 keeps its sign and typed readers see one type.
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string json_line(const LogTree& tree) {
  std::string line;
  const RunResult no_rows;
  LogWriter out(
      no_rows, LogFormat::json, [](std::string& text, double score) { text += json_number(score); },
      [&line](std::string_view text) { line += text; });
  print_json(out, tree, "");
  out.flush();
  return line;
}

std::string description_as_json(const RunResult& result) {
  return result.description ? json_members(describe_run, result) + ", " : "";
}

std::string outcome_as_json(const RunResult& result) { return json_members(describe_outcome, result); }

void write_json_log(LogWriter& out) {
  const RunResult& result = out.result();
  const ScoreTable& table = result.scores;
  out.print("{{\n  \"version\": \"{}\",\n  \"fps\": {},\n  \"frames\": [", kLibvmafVersion,
            std::isfinite(result.fps) ? fmt::format("{:.2f}", result.fps) : "null");
  const auto labels = out.labels([](auto name) { return fmt::format("\n        {}: ", json_string(name)); });
  for (std::int64_t row = 0; row < out.rows(); ++row) {
    out.print("{}\n    {{\n      \"frameNum\": {},\n      \"metrics\": {{", row == 0 ? "" : ",",
              table.frame(row));
    out.print_row(row, labels, ",");
    out.print("\n      }}\n    }}");
  }
  out.print("\n  ],\n  \"pooled_metrics\": {{");
  std::string_view comma;
  for (const ScoreTable::Metric& metric : table.metrics()) {
    out.print("{}\n    {}: {{", std::exchange(comma, ","), json_string(metric.name));
    std::string_view inner_comma;
    for (const auto& [method, value] : pooled_values(metric, table.rows()))
      out.print("{}\n      \"{}\": {}", std::exchange(inner_comma, ","), method, out.score(value));
    out.print("\n    }}");
  }
  out.print("\n  }},\n  \"aggregate_metrics\": {{");
  comma = "";
  for (const auto& [name, value] : result.aggregates)
    out.print("{}\n    {}: {}", std::exchange(comma, ","), json_string(name), out.score(value));
  out.print("\n  }},\n  \"acuity\": ");
  print_json(out, section_tree(result, false), "\n  ");
  out.print("\n}}\n");
}

std::optional<std::string> parse_json(std::string_view text, TreeBuilder& tree) {
  JsonEvents events{tree};
  LogTree::sax_parse(text, &events);
  return events.problem;
}

void collect_json_frame(const LogNode& frame, ScoreCollector& scores) {
  scores.start_frame(frame["frameNum"].integer());
  if (!frame["metrics"]) throw frame["metrics"].refusal("an object");
  // JSON Lines say here what each null stands for.
  std::map<std::string_view, double> undefined;
  for (const auto& [name, score] : frame["undefined"].members()) undefined[name] = score.number();
  for (const auto& [name, score] : frame["metrics"].members()) {
    scores.add(name, !score && undefined.contains(name) ? undefined[name] : score.number());
  }
}

RunResult read_json_log(std::string_view text) {
  for (std::string mended;; text = mended = mend_json(text)) {
    ScoreCollector scores;
    TreeBuilder tree(TreeBuilder::room_for(text),
                     [&](std::string_view, const LogNode& frame) { collect_json_frame(frame, scores); });
    if (const std::optional<std::string> problem = parse_json(text, tree)) {
      if (mended.empty()) continue;
      throw malformed_log(*problem);
    }
    const LogNode root = tree.root();
    if (!root["frames"] || !root.list("frames", "").empty())
      throw root["frames"].refusal("a list of objects");
    RunResult result = read_whole_log(root, scores);
    result.fps = root["fps"].number();
    return result;
  }
}

}  // namespace acuity

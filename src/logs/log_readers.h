// One reader for each format. They take UTF-8, and throw malformed_log().
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "logs/log_tree.h"
#include "logs/log_writer.h"
#include "results/run_result.h"

namespace acuity {

[[nodiscard]] bool is_jsonl(std::string_view text);
// One result for each encode, in its place: one that the file lacks has only a failure. A torn last line is
// left out.
[[nodiscard]] std::vector<RunResult> read_jsonl_log(std::string_view text);

[[nodiscard]] RunResult read_json_log(std::string_view text);
[[nodiscard]] RunResult read_xml_log(std::string_view text);
[[nodiscard]] RunResult read_csv_log(std::string_view text);

// What JSON Lines share with JSON logs.
// Returns what is wrong with the syntax, if anything.
[[nodiscard]] std::optional<std::string> parse_json(std::string_view text, TreeBuilder& tree);
void collect_json_frame(const LogNode& frame, ScoreCollector& scores);

// Scores keep every bit.
[[nodiscard]] std::string json_number(double value);
[[nodiscard]] std::string json_line(const LogTree& tree);

}  // namespace acuity

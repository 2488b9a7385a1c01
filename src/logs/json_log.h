// What JSON Lines share with JSON logs.
#pragma once

#include "logs/log_tree.h"
#include "logs/log_writer.h"

namespace acuity {

// Returns what is wrong with the syntax, if anything.
[[nodiscard]] std::optional<std::string> parse_json(std::string_view text, TreeBuilder& tree);
void collect_json_frame(const LogNode& frame, ScoreCollector& scores);

// Scores keep every bit.
[[nodiscard]] std::string json_number(double value);
[[nodiscard]] std::string json_line(const LogTree& tree);

}  // namespace acuity

// Reads the `acuity` section of a log. XML is brought into the shape of the JSON first.
#pragma once

#include <nlohmann/json.hpp>

#include "logs/score_collector.h"
#include "results/run_result.h"

namespace acuity {

using LogTree = nlohmann::ordered_json;

// A part of a log that may be missing. Numbers and flags may be text, as they are in XML. A value of the
// wrong kind throws malformed_log(), with its key.
class LogNode {
 public:
  explicit LogNode(const LogTree& tree, std::string_view key = "the top") : tree_(&tree), key_(key) {}

  explicit operator bool() const { return !tree_->is_null(); }
  [[nodiscard]] LogNode operator[](const char* key) const;
  // These four are empty, or false, for a missing part.
  [[nodiscard]] std::vector<LogNode> items() const;
  [[nodiscard]] std::vector<std::pair<std::string_view, LogNode>> members() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool flag() const;
  // NaN for a missing part.
  [[nodiscard]] double number() const;
  // The part must be there.
  [[nodiscard]] std::int64_t integer(std::int64_t least = 0, std::int64_t most = kMostFrames) const;
  // The place of the text among `words`.
  [[nodiscard]] int choice(std::initializer_list<std::string_view> words) const;

  [[nodiscard]] Error refusal(std::string_view wanted) const;

 private:
  const LogTree* tree_;
  std::string_view key_;
};

// Throws malformed_log() for the version of a later release.
void check_format_version(const LogNode& version, int newest);

// All but the scores and what goes with them.
void read_section(const LogNode& section, RunResult& result);

// Reads `aggregation`, and returns `columns`.
[[nodiscard]] std::vector<std::string> read_columns(const LogNode& parent, RunResult& result);
void read_sums(const LogNode& rows, AggregateSums& sums);
void read_aggregates(const LogNode& values, RunResult& result);

// What remains of a JSON or XML log once its frames are collected.
[[nodiscard]] RunResult read_whole_log(const LogNode& root, ScoreCollector& scores);

// Throws malformed_log() if the result has scores or sums outside the range that it claims.
void check_range(const RunResult& result);

}  // namespace acuity

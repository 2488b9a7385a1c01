// The `acuity` section of a log as a whole: the schema's parts, the statistics, and the piece.
#pragma once

#include "logs/log.h"
#include "logs/log_tree.h"

namespace acuity {

// The parts that JSON Lines have too are those without `whole_log`.
[[nodiscard]] LogTree section_tree(const RunResult& result, bool xml, bool whole_log = true);
void add_columns(LogTree& tree, const RunResult& result, bool xml);

// A piece's rows are made only while they are written: its tree has a binary value in place of each list.
void for_each_row(const RunResult& result, const LogTree& list, const TextSink& take);

// The frame's number and its sums, with spaces between. It is text, since many readers of JSON round
// integers above 2^53.
[[nodiscard]] std::string sums_row(std::int64_t frame, std::span<const std::uint64_t> sums);

// Throws malformed_log() for the version of a later release.
void check_format_version(const LogNode& parent, int newest);

// All but the scores and what goes with them.
void read_section(const LogNode& section, RunResult& result);

// Reads `aggregation`, and returns `columns`.
[[nodiscard]] std::vector<std::string> read_columns(const LogNode& parent, RunResult& result);
void read_sums(const LogNode& parent, AggregateSums& sums, const char* key = "sums",
               const char* item = "sum");
void read_aggregates(const LogNode& parent, RunResult& result);

// What remains of a JSON or XML log once its frames are collected.
[[nodiscard]] RunResult read_whole_log(const LogNode& root, ScoreCollector& scores);

// Throws malformed_log() if the result lacks frames of the range that it claims, or has any outside it.
void check_range(const RunResult& result);

}  // namespace acuity

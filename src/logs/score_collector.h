// Gathers the scores of a saved log, whose frames and metrics may stand in any order.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "results/score_table.h"

namespace acuity {

// Above any clip's length, and far enough from overflow for sums of frame numbers.
inline constexpr std::int64_t kMostFrames = std::int64_t{1} << 40;

// Throws malformed_log() for more than 4096 scores in a frame.
void check_columns(std::size_t count);

// Throws malformed_log() unless it is a whole number from 0 to kMostFrames.
[[nodiscard]] std::int64_t to_frame_number(double number);

// Throws malformed_log() for a metric or a frame that stands twice.
class ScoreCollector {
 public:
  // Gives a metric its place in the order, if it has none yet.
  std::size_t column_of(std::string_view metric);

  // Does nothing unless there is a metric `from` and none `to`.
  void rename(const std::string& from, const std::string& to);

  [[nodiscard]] std::size_t columns() const { return names_.size(); }
  void start_frame(std::int64_t frame);
  [[nodiscard]] bool has_frames() const { return !rows_.empty(); }
  // To the frame that was started last.
  void add(std::string_view metric, double score);

  // The metrics that `order` names come first.
  [[nodiscard]] ScoreTable table(const std::vector<std::string>& order = {}) const;

 private:
  struct Row {
    std::int64_t frame;
    std::size_t first_cell;
  };

  std::vector<std::string> names_;
  std::map<std::string, std::size_t, std::less<>> columns_;
  std::vector<Row> rows_;
  std::int64_t highest_frame_ = 0;
  std::vector<std::pair<std::size_t, double>> cells_;  // column and score
};

}  // namespace acuity

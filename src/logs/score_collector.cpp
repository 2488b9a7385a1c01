#include "logs/score_collector.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "logs/log_text.h"

namespace acuity {

void check_columns(std::size_t count) {
  constexpr std::size_t kMostColumns = 4096;
  if (count > kMostColumns) throw malformed_log(fmt::format("it has more than {} columns", kMostColumns));
}

std::int64_t to_frame_number(double number) {
  if (!(number >= 0 && number <= static_cast<double>(kMostFrames)) || number != std::trunc(number)) {
    throw malformed_log(fmt::format("{} is no frame number", number));
  }
  return static_cast<std::int64_t>(number);
}

std::size_t ScoreCollector::column_of(std::string_view metric) {
  // Frames nearly always repeat one order.
  const std::size_t likely = rows_.empty() ? 0 : cells_.size() - rows_.back().first_cell;
  if (likely < names_.size() && names_[likely] == metric) return likely;
  const auto [entry, added] = columns_.emplace(metric, names_.size());
  if (added) names_.emplace_back(metric);
  check_columns(names_.size());
  return entry->second;
}

void ScoreCollector::rename(const std::string& from, const std::string& to) {
  const auto entry = columns_.find(from);
  if (entry == columns_.end() || !columns_.emplace(to, entry->second).second) return;
  names_[entry->second] = to;
  columns_.erase(entry);
}

void ScoreCollector::start_frame(std::int64_t frame) {
  // Frames are distinct, so there cannot be more of them than numbers up to the highest. That keeps a short
  // row from standing millions of times.
  highest_frame_ = std::max(highest_frame_, frame);
  rows_.push_back({frame, cells_.size()});
  if (std::ssize(rows_) > highest_frame_ + 1) (void)table();  // which names the frame that stands twice
}

void ScoreCollector::add(std::string_view metric, double score) {
  // A NaN's payload could be mistaken for kNoScore.
  cells_.emplace_back(column_of(metric), std::isnan(score) ? std::copysign(double{NAN}, score) : score);
}

ScoreTable ScoreCollector::table(const std::vector<std::string>& order) const {
  // Otherwise a small file whose frames each name other metrics would need a huge table.
  if (rows_.size() * names_.size() > 4 * cells_.size() + (1 << 23)) {
    throw malformed_log("its frames have hardly any metrics in common");
  }
  std::vector<std::string> names;
  std::vector<std::size_t> places(names_.size(), names_.size());
  for (const auto* list : {&order, &names_}) {
    for (const std::string& name : *list) {
      const auto entry = columns_.find(name);
      if (entry == columns_.end() || places[entry->second] < names_.size()) continue;
      places[entry->second] = names.size();
      names.push_back(name);
    }
  }

  std::vector<std::size_t> sorted(rows_.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::sort(sorted, {}, [this](std::size_t row) { return rows_[row].frame; });
  ScoreTable table(names, true);
  std::vector<double> values;
  for (const std::size_t row : sorted) {
    const std::int64_t frame = rows_[row].frame;
    if (table.rows() > 0 && table.frame(table.rows() - 1) == frame) {
      throw malformed_log(fmt::format("it has frame {} twice", frame));
    }
    values.assign(names.size(), kNoScore);
    const std::size_t end = row + 1 < rows_.size() ? rows_[row + 1].first_cell : cells_.size();
    for (std::size_t cell = rows_[row].first_cell; cell < end; ++cell) {
      const auto& [column, score] = cells_[cell];
      if (!is_no_score(values[places[column]])) {
        throw malformed_log(fmt::format("frame {} has {} twice", frame, excerpt(names_[column])));
      }
      values[places[column]] = score;
    }
    table.add(frame, values);
  }
  return table;
}

}  // namespace acuity

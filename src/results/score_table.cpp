#include "results/score_table.h"

#include <cmath>
#include <iterator>

#include "acuity/error.h"

namespace acuity {
namespace {

constexpr std::int64_t kChunkRows = 4096;

}  // namespace

ScoreTable::ScoreTable(const std::vector<std::string>& names, bool keep_rows) : keep_rows_(keep_rows) {
  for (const std::string& name : names) metrics_.push_back({.name = name});
}

void ScoreTable::keep_columns(std::span<const std::size_t> columns) {
  for (const std::size_t column : columns) kept_columns_[column];
}

void ScoreTable::add(std::int64_t frame, std::span<const double> values) {
  if (keep_rows_) {
    if (rows_ % kChunkRows == 0) chunks_.emplace_back().reserve(kChunkRows * metrics_.size());
    chunks_.back().insert(chunks_.back().end(), values.begin(), values.end());
  }
  for (auto& [column, scores] : kept_columns_) scores.push_back(values[column]);
  for (std::size_t i = 0; i < metrics_.size(); ++i) {
    if (is_no_score(values[i])) continue;
    metrics_[i].pool.add(values[i]);
    if (!std::isfinite(values[i])) ++metrics_[i].undefined;
  }
  if (rows_ == 1) frame_step_ = frame - this->frame(0);
  if (rows_ == 0 || frame != this->frame(rows_)) run_starts_[rows_] = frame;
  ++rows_;
}

std::int64_t ScoreTable::frame(std::int64_t row) const {
  if (run_starts_.empty()) return 0;
  const auto& [first_row, first_frame] = *std::prev(run_starts_.upper_bound(row));
  return first_frame + (row - first_row) * frame_step_;
}

std::vector<std::string> ScoreTable::names() const {
  std::vector<std::string> all;
  all.reserve(metrics_.size());
  for (const Metric& metric : metrics_) all.push_back(metric.name);
  return all;
}

std::int64_t ScoreTable::row_at(std::int64_t frame) const {
  std::int64_t low = 0;
  for (std::int64_t high = rows_; low < high;) {
    const std::int64_t middle = low + (high - low) / 2;
    this->frame(middle) < frame ? low = middle + 1 : high = middle;
  }
  return low;
}

std::vector<double> ScoreTable::column(std::size_t column) const {
  if (!keeps(column))
    throw Error(ErrorKind::usage, "the scores of " + metrics_.at(column).name + " were not kept");
  if (!keep_rows_) return kept_columns_.at(column);
  std::vector<double> scores;
  scores.reserve(static_cast<std::size_t>(rows_));
  for (std::int64_t row = 0; row < rows_; ++row) scores.push_back(values(row)[column]);
  return scores;
}

std::span<const double> ScoreTable::values(std::int64_t row) const {
  const std::span<const double> chunk = chunks_.at(static_cast<std::size_t>(row / kChunkRows));
  return chunk.subspan(static_cast<std::size_t>(row % kChunkRows) * metrics_.size(), metrics_.size());
}

}  // namespace acuity

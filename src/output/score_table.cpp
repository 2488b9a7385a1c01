#include "output/score_table.h"

#include <cmath>
#include <iterator>

namespace acuity {
namespace {

constexpr std::int64_t kChunkRows = 4096;

}  // namespace

ScoreTable::ScoreTable(const std::vector<std::string>& names, bool keep_rows) : keep_rows_(keep_rows) {
  for (const std::string& name : names) metrics_.push_back({.name = name});
}

void ScoreTable::add(std::int64_t frame, std::span<const double> values) {
  if (keep_rows_) {
    if (rows_ % kChunkRows == 0) chunks_.emplace_back().reserve(kChunkRows * metrics_.size());
    chunks_.back().insert(chunks_.back().end(), values.begin(), values.end());
  }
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

std::span<const double> ScoreTable::values(std::int64_t row) const {
  const std::span<const double> chunk = chunks_.at(static_cast<std::size_t>(row / kChunkRows));
  return chunk.subspan(static_cast<std::size_t>(row % kChunkRows) * metrics_.size(), metrics_.size());
}

}  // namespace acuity

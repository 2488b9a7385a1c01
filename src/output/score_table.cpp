#include "output/score_table.h"

#include <cmath>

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
    metrics_[i].pool.add(values[i]);
    if (!std::isfinite(values[i])) ++metrics_[i].undefined;
  }
  if (rows_ == 0) first_frame_ = frame;
  if (rows_ == 1) frame_step_ = frame - first_frame_;
  ++rows_;
}

std::span<const double> ScoreTable::values(std::int64_t row) const {
  const std::span<const double> chunk = chunks_.at(static_cast<std::size_t>(row / kChunkRows));
  return chunk.subspan(static_cast<std::size_t>(row % kChunkRows) * metrics_.size(), metrics_.size());
}

}  // namespace acuity

// Collects one encode's scores as they become final.
#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/pooling.h"

namespace acuity {

// Stands in a row for a score that the frame lacks. No arithmetic gives this NaN.
inline constexpr std::uint64_t kNoScoreBits = 0x7ffc'0000'0000'0001;
inline constexpr double kNoScore = std::bit_cast<double>(kNoScoreBits);

[[nodiscard]] inline bool is_no_score(double value) {
  return std::bit_cast<std::uint64_t>(value) == kNoScoreBits;
}

class ScoreTable {
 public:
  struct Metric {
    std::string name;
    RunningPool pool;
    std::int64_t undefined = 0;  // values that are NaN or infinite
  };

  ScoreTable() = default;
  // Without `keep_rows` it only pools, in constant memory. With it, a score takes 8 bytes.
  ScoreTable(const std::vector<std::string>& names, bool keep_rows);

  // For a table that keeps no rows, before its first frame: keep the scores of these columns.
  void keep_columns(std::span<const std::size_t> columns);
  [[nodiscard]] bool keeps(std::size_t column) const { return keep_rows_ || kept_columns_.contains(column); }

  // Frame numbers must rise. They take memory only where their spacing changes.
  void add(std::int64_t frame, std::span<const double> values);

  [[nodiscard]] const std::vector<Metric>& metrics() const { return metrics_; }
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t frame(std::int64_t row) const;
  // The first row whose frame is not before `frame`, or rows().
  [[nodiscard]] std::int64_t row_at(std::int64_t frame) const;
  // A score for each row. Throws ErrorKind::usage unless the column is kept.
  [[nodiscard]] std::vector<double> column(std::size_t column) const;
  // Needs `keep_rows`.
  [[nodiscard]] std::span<const double> values(std::int64_t row) const;

 private:
  std::vector<Metric> metrics_;
  bool keep_rows_ = false;
  std::vector<std::vector<double>> chunks_;  // of a fixed size, so that growing never copies scores
  std::map<std::size_t, std::vector<double>> kept_columns_;
  std::int64_t rows_ = 0;
  std::map<std::int64_t, std::int64_t> run_starts_;  // row to frame, where a run of even steps starts
  std::int64_t frame_step_ = 1;
};

}  // namespace acuity

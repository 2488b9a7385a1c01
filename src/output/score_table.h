// Collects one encode's scores as they become final.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/pooling.h"

namespace acuity {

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

  // Frame numbers must be evenly spaced, since only the first two are stored.
  void add(std::int64_t frame, std::span<const double> values);

  [[nodiscard]] const std::vector<Metric>& metrics() const { return metrics_; }
  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t frame(std::int64_t row) const { return first_frame_ + row * frame_step_; }
  // Needs `keep_rows`.
  [[nodiscard]] std::span<const double> values(std::int64_t row) const;

 private:
  std::vector<Metric> metrics_;
  bool keep_rows_ = false;
  std::vector<std::vector<double>> chunks_;  // of a fixed size, so that growing never copies scores
  std::int64_t rows_ = 0;
  std::int64_t first_frame_ = 0;
  std::int64_t frame_step_ = 1;
};

}  // namespace acuity

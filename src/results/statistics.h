// What a mean hides: percentiles, spread, and the worst frames and stretches. NaN takes no part in any of
// them, and infinity takes its place in the order. Tables must have kept the scores that are asked for.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "metrics/better.h"
#include "results/score_table.h"

namespace acuity {

// The scores of one metric in rising order. Every figure is NaN if there are none.
class Distribution {
 public:
  explicit Distribution(std::vector<double> scores);

  // Interpolates between the two nearest ranks, as NumPy does by default. Throws ErrorKind::usage unless
  // `percent` is 0 to 100.
  [[nodiscard]] double percentile(double percent) const;
  [[nodiscard]] double median() const { return percentile(50); }
  // Of the population: the squares are divided by their number.
  [[nodiscard]] double stddev() const;

 private:
  std::vector<double> sorted_;
};

// `models` names the models' scores. Without any, as for libvmaf's logs, they are told by their names.
[[nodiscard]] Better better_way(std::string_view metric, std::span<const std::string> models);

// The columns by which people judge an encode: the models' scores, then the metrics' headlines.
[[nodiscard]] std::vector<std::size_t> headline_columns(const ScoreTable& table,
                                                        std::span<const std::string> models);

struct Stretch {
  std::int64_t first = 0;
  std::int64_t end = 0;  // excluded
  double score = 0;      // the mean of its scored frames
};

struct WorstRequest {
  Better better = Better::higher;
  int count = 0;
  double frames = 1;  // the length of a stretch; it is cut to the clip, and to 1000 scored frames
  double apart = 0;   // the least distance between the starts of two, in frames; they never overlap
};

// The worst first, and the earlier of two equal ones.
[[nodiscard]] std::vector<Stretch> find_worst(const ScoreTable& table, std::size_t column,
                                              const WorstRequest& request);

// The frames of a second, or 25 if `frame_rate` is 0 for unknown.
[[nodiscard]] double stretch_frames(double frame_rate);

// "01:02:03.456", from the start of the clip. Empty if `frame_rate` is 0.
[[nodiscard]] std::string time_code(std::int64_t frame, double frame_rate);

struct StatisticsRequest {
  std::vector<double> percentiles{1, 5};
  int worst = 5;          // how many frames and stretches
  double frame_rate = 0;  // of a reference that tells none
};

struct MetricStatistics {
  std::string name;
  double median = 0;
  double stddev = 0;
  std::vector<std::pair<double, double>> percentiles;  // percent and score
  std::vector<Stretch> worst_frames;
  std::vector<Stretch> worst_stretches;  // of a second each
};

struct Statistics {
  double frame_rate = 0;                  // 0 if it is not known
  std::vector<MetricStatistics> metrics;  // the headline columns first
};

// "p1", "p0.1".
[[nodiscard]] std::string percentile_name(double percent);

// With Better::neither there is nothing worst.
[[nodiscard]] MetricStatistics statistics_of(const ScoreTable& table, std::size_t column, Better better,
                                             double frame_rate, const StatisticsRequest& request);

}  // namespace acuity

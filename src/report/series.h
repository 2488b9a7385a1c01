// The scores of an encode's frames, as the page holds them. With a `stride` over 1, each stands for so many
// rows, and is the worst of them.
#pragma once

#include "report/page_data.h"
#include "results/statistics.h"

namespace acuity::report {

// The frames' numbers, as runs of even steps.
[[nodiscard]] Json frame_runs(const ScoreTable& table, std::int64_t stride);

// With its figures, which come from all the scores.
[[nodiscard]] Json series_data(const ScoreTable& table, std::size_t column, Better better, double frame_rate,
                               StatisticsRequest request, std::int64_t stride);

// Neighbours of the worst frame would only show it again.
[[nodiscard]] std::vector<Stretch> distinct_worst_frames(const ScoreTable& table, std::size_t column,
                                                         Better better, int count, double frame_rate);

}  // namespace acuity::report

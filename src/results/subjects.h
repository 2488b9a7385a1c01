// One figure of a run as people name it: "vmaf", "vmaf.p1", "apsnr_y", or "psnr" for psnr_y.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "results/run_result.h"

namespace acuity {

struct Subject {
  std::string name;                   // with the score's name as in logs
  std::optional<std::size_t> column;  // none for an aggregate
  std::string pooling;                // empty for clip_value()
  Better better = Better::neither;
};

// An empty text is the first headline score, or the first that is better the `preferred` way. The result
// needs its names, and no scores yet. Throws ErrorKind::usage, with what would be right.
[[nodiscard]] Subject find_subject(std::string_view text, const RunResult& result,
                                   Better preferred = Better::neither);

// What stands for the whole clip under a name: the aggregate, or else the column's mean, or else NaN. One
// frame without error makes XPSNR's mean infinite, and leaves its aggregate as it should be.
[[nodiscard]] double clip_value(const RunResult& result, std::string_view name);

// NaN if any frame's score is. The table must have kept the column. `frame_rate` is 0 if it is not known.
[[nodiscard]] double value_of(const Subject& subject, const RunResult& result, double frame_rate);

// The metric that gives a column of a log. Empty for others, such as a model's score.
[[nodiscard]] std::string_view metric_of_column(std::string_view column);

// The metric that people mean by a word: its name, also without "float_", or one of its scores. Empty if
// none.
[[nodiscard]] std::string_view metric_meant_by(std::string_view word);

// All but those that are only there because a model reads them.
[[nodiscard]] std::vector<std::size_t> requested_columns(const RunResult& result);

}  // namespace acuity

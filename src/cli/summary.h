// What the command prints when it has scored its clips.
#pragma once

#include <span>
#include <string>

#include "acuity/model.h"
#include "rates/rates.h"
#include "results/number.h"
#include "results/run_result.h"
#include "results/run_statistics.h"

namespace acuity {

struct SummaryStyle {
  Precision precision;
  bool features = false;      // also the means of the metrics that were asked for, and the aggregates
  bool model_inputs = false;  // and with them, of those that only a model reads
  bool details = true;        // also the conversions, the pairing, the frame count, the speed and the device
  bool findings = true;       // the defects, and with the details the corrections too
  std::string statistics;     // lines that follow the scores
};

// `models` are those whose scores the result holds.
[[nodiscard]] std::string summarise(const RunResult& result, std::span<const Model> models,
                                    const SummaryStyle& style);

// A table with a row for each encode, and then the remarks on each under its name.
[[nodiscard]] std::string summarise_ladder(std::span<const RunResult> results,
                                           std::span<const std::string> names, std::span<const Model> models,
                                           const SummaryStyle& style);

// A table of each set's encodes with their hull, where its sizes cross over, and a table of the BD-rates.
[[nodiscard]] std::string summarise_rates(const RateComparison& rates, Precision precision);

// A line for each crossover of the set by that score.
[[nodiscard]] std::string crossover_lines(const RateComparison& rates, const std::string& set,
                                          std::size_t score);

// For each headline metric a line on its spread, and for the first one `worst` frames and stretches.
[[nodiscard]] std::string statistics_lines(const RunResult& result, int worst, Precision precision);

// The same for a ladder, as a table for the first headline metric.
[[nodiscard]] std::string statistics_table(std::span<const RunResult> results,
                                           std::span<const std::string> names, Precision precision);

}  // namespace acuity

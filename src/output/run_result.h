// All that logs and the summary tell of a run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "acuity/scorer.h"
#include "output/score_table.h"

namespace acuity {

struct RunResult {
  Format format;
  ScoreTable scores;
  std::vector<Aggregate> aggregates;
  double fps = 0;  // pairs read per second of wall time
  DeviceInfo device;
  std::vector<std::string> metrics_on_cpu;  // in a GPU run
  std::vector<std::string> warnings;
  std::optional<std::string> failure;  // why the run is incomplete
};

}  // namespace acuity

// What a command line asks for.
#pragma once

#include <optional>
#include <string>

#include "logs/log.h"
#include "results/threshold.h"
#include "run/comparison.h"

namespace acuity {

enum class Action { score, help, version, list_devices, list_features, list_models };

struct LogRequest {
  std::optional<std::string> path;  // none for standard output; see paths_for_encodes()
  LogFormat format = LogFormat::xml;
};

struct OutputPath {
  std::optional<std::string> path;  // none for standard output
};

struct ResultRequest {
  StatisticsRequest statistics;
  bool statistics_asked = false;  // they show in the summary even if it is quiet
  int worst_in_summary = 1;
  std::vector<Threshold> thresholds;
  std::optional<OutputPath> report;
  int pictures = 3;
  std::optional<OutputPath> jsonl;
  bool resume = false;
};

struct Request {
  Action action = Action::score;
  ComparisonRequest comparison;
  std::optional<LogRequest> log;
  ResultRequest results;
  Precision precision;
  bool quiet = false;
};

}  // namespace acuity

// What a command line asks for.
#pragma once

#include <optional>
#include <string>

#include "comparison/comparison.h"
#include "output/log.h"

namespace acuity {

enum class Action { score, help, version, list_devices, list_features, list_models };

struct LogRequest {
  std::optional<std::string> path;  // none for standard output; see paths_for_encodes()
  LogFormat format = LogFormat::xml;
};

struct Request {
  Action action = Action::score;
  ComparisonRequest comparison;
  std::optional<LogRequest> log;
  Precision precision;
  bool quiet = false;
};

}  // namespace acuity

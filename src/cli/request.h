// What a command line asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "acuity/scorer.h"
#include "input/input_pair.h"
#include "output/log.h"

namespace acuity {

enum class Action { score, help, version, list_devices, list_features, list_models };

struct ModelRequest {
  std::string version;  // wins over the path
  std::string path;
  ModelSettings settings;
};

struct LogRequest {
  std::optional<std::string> path;  // none for standard output
  LogFormat format = LogFormat::xml;
};

struct Request {
  Action action = Action::score;
  bool as_libvmaf = false;  // the program was called as `vmaf`
  PairRequest inputs;
  std::vector<ModelRequest> models;
  Settings settings;  // without the models, which are not loaded yet
  std::optional<LogRequest> log;
  Precision precision;
  bool quiet = false;
  std::vector<std::string> warnings;
};

}  // namespace acuity

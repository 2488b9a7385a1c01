// What a command line or a call from Python asks for.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "logs/log.h"
#include "run/comparison.h"

namespace acuity {

enum class Action { score, help, version, list_devices, list_features, list_models };

struct LogRequest {
  std::optional<std::string> path;  // none for standard output
  LogFormat format = LogFormat::xml;
  std::vector<std::optional<std::string>> paths;  // for each encode, from place_outputs()
};

struct OutputPath {
  std::optional<std::string> path;  // none for standard output
};

struct ResultRequest {
  bool statistics_asked = false;  // they show in the summary even if it is quiet
  int worst_in_summary = 1;
  std::optional<OutputPath> report;
  int pictures = 3;
  std::optional<OutputPath> jsonl;
  bool resume = false;
  bool overwrite = false;  // start the JSON Lines afresh, although they hold an unfinished run
};

struct Request {
  Action action = Action::score;
  ComparisonRequest comparison;
  std::optional<LogRequest> log;
  ResultRequest results;
  Precision precision;
  bool quiet = false;
};

// A request, and the flags whose meaning depends on others and is settled once all are read.
struct Draft {
  Request request;
  std::vector<std::string> files;  // the arguments that belong to no flag
  std::optional<std::string> reference;
  std::vector<std::string> distorted;  // a run takes the last
  std::int64_t distorted_skipped = 0;
  std::optional<int> distorted_stream;
  std::optional<Align> align;
  bool as_is = false;
  std::optional<FrameRange> range;
  bool has_percentiles = false;
  std::optional<int> width;
  std::optional<int> height;
  std::array<std::optional<int>, 2> own_widths;  // of the reference, and of each encode
  std::array<std::optional<int>, 2> own_heights;
  std::optional<Chroma> chroma;
  std::optional<int> bits;
  std::optional<std::string> output;
  std::optional<LogFormat> log_format;
  std::map<Backend, int> named_devices;  // by flags such as --vulkan_device
  std::set<Backend> forbidden_backends;
  bool gpu_masked = false;
};

// All that a run needs. Like its parts below, it throws ErrorKind::usage.
void settle_run(Draft& draft);

void settle_inputs(Draft& draft);
// From -w, -h, -p and -b. It is a part of settle_inputs().
void settle_raw_format(Draft& draft);
void settle_backend(Draft& draft);
// Which outputs there are, and which scores a run must keep for them. place_outputs() follows.
void settle_outputs(Draft& draft);

}  // namespace acuity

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
  bool makes_folders = false;                     // since the encodes' own folders name them
};

struct OutputPath {
  std::optional<std::string> path;  // none for standard output
};

struct ResultRequest {
  bool statistics_asked = false;  // they show in the summary even if it is quiet
  int worst_in_summary = 1;
  std::optional<OutputPath> report;
  std::optional<int> pictures;
  std::optional<OutputPath> summary;     // CSV, with a row for each encode
  std::optional<OutputPath> rates_json;  // of `acuity bdrate`
  std::vector<std::string> printed;      // scores whose bare values stand in for the summary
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

// What only a search for a CRF takes.
struct SearchOptions {
  std::vector<Threshold> targets;    // each is a floor, or a ceiling if its score is better when lower
  std::vector<std::string> encoder;  // FFmpeg's output options
  std::string ffmpeg = "ffmpeg";
  std::string crf_option;  // this and the range are the encoder's own by default
  std::optional<double> crf_min;
  std::optional<double> crf_max;
  double crf_step = 1;
  std::optional<double> sample_seconds;
  bool verify = false;
  std::optional<std::string> keep;   // the verified encode's name
  std::optional<std::string> cache;  // a folder, or "off"
};

struct EncodeSet {
  std::string name;
  std::vector<std::string> patterns;
};

// In seconds.
struct TimeRange {
  double first = 0;
  std::optional<double> end;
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
  std::optional<TimeRange> time_range;
  std::map<std::size_t, std::string> model_words;  // as typed, of the models that were named by one word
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
  SearchOptions search;
  std::vector<EncodeSet> sets;
  std::vector<std::string> rate_scores;  // by which the sets are compared
};

// All that a run needs. Like its parts below, it throws ErrorKind::usage.
void settle_run(Draft& draft);

void settle_inputs(Draft& draft);
// From -w, -h, -p and -b. It is a part of settle_inputs().
void settle_raw_format(Draft& draft);
void settle_backend(Draft& draft);
// Adds the metric whose score `subject` names, such as psnr for "psnr_y.p1". False if it names no metric's.
bool request_metric_for(std::string_view subject, ComparisonRequest& request);
// Which outputs there are, and which scores a run must keep for them. place_outputs() follows.
void settle_outputs(Draft& draft);

}  // namespace acuity

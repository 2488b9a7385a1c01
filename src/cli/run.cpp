#include "cli/run.h"

#include <chrono>

#include "cli/feed.h"
#include "output/log_file.h"
#include "output/summary.h"

namespace acuity {
namespace {

std::optional<LogFile> check_log(const Request& request) {
  if (!request.log) return std::nullopt;
  std::vector<std::string> inputs{request.inputs.reference.path.value_or("/dev/stdin"),
                                  request.inputs.distorted.path.value_or("/dev/stdin")};
  for (const ModelRequest& model : request.models) inputs.push_back(model.path);
  return LogFile(request.log->path, inputs);
}

// Grey video is scored as 4:2:0 with neutral chroma, which would give a metric of colour nothing to see.
// A scorer for the true format refuses such a metric, and says why.
void refuse_colour_metrics(Format format, const Settings& settings) {
  format.chroma = Chroma::grey;
  const Scorer trial(format, settings, [](const FrameScores&) {});
}

std::string message_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    return error.what();
  }
}

// Fills `result`, and returns what ended the run early.
std::exception_ptr score(const Request& request, const std::vector<Model>& models, Console& console,
                         RunResult& result) {
  const WarningSink warn = [&](const std::string& message) {
    console.warning(message);
    result.warnings.push_back(message);
  };
  for (const std::string& warning : request.warnings) warn(warning);

  InputPair inputs = open_pair(request.inputs, warn);
  result.format = inputs.reference->info().format;
  Settings settings = request.settings;
  settings.models = models;
  settings.expected_frames = inputs.expected_frames;
  if (inputs.grey && !request.as_libvmaf) refuse_colour_metrics(result.format, settings);

  Scorer scorer(result.format, std::move(settings), [&](const FrameScores& scores) {
    result.scores.add(scores.frame, scores.values);
    console.show_progress(scores.frame + 1);
  });
  std::vector<std::string> names;
  for (const Column& column : scorer.columns()) names.push_back(column.name);
  result.scores = ScoreTable(names, request.log.has_value());
  for (const std::string& warning : scorer.warnings()) warn(warning);

  if (!request.quiet) console.start_progress(inputs.expected_frames);
  const auto start = std::chrono::steady_clock::now();
  const FeedResult fed = feed(request.inputs, inputs, scorer, warn);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  console.clear_progress();

  result.fps = static_cast<double>(fed.frames) / elapsed.count();
  result.aggregates = scorer.aggregates();
  result.device = scorer.device();
  result.metrics_on_cpu = scorer.metrics_on_cpu();
  if (fed.failure) result.failure = message_of(fed.failure);
  return fed.failure;
}

std::string summary_of(const Request& request, std::span<const Model> models, const RunResult& result) {
  const bool predict = request.settings.predict;
  return summarise(result, predict ? models : std::span<const Model>(),
                   {.precision = request.precision,
                    .features = !predict || !request.settings.features.empty(),
                    .details = !request.quiet});
}

}  // namespace

std::vector<Model> load_models(const Request& request) {
  std::vector<Model> models;
  models.reserve(request.models.size());
  for (const ModelRequest& model : request.models) {
    models.push_back(model.version.empty() ? Model::from_file(model.path, model.settings)
                                           : Model::builtin(model.version, model.settings));
  }
  return models;
}

void run_scoring(const Request& request, Console& console) {
  const std::optional<LogFile> log = check_log(request);
  const std::vector<Model> models = load_models(request);
  RunResult result;
  const std::exception_ptr failure = score(request, models, console, result);
  // With nothing to log, an older log is worth more than an empty one.
  if (failure && result.scores.rows() == 0) std::rethrow_exception(failure);

  const std::string summary = summary_of(request, models, result);
  if (log && request.log) {
    try {
      log->write(
          [&](const TextSink& sink) { write_log(result, request.log->format, request.precision, sink); });
    } catch (const Error&) {
      console.note(summary);  // even if quiet: it is all that is left of the work
      if (result.failure) console.error(*result.failure);
      throw;
    }
  }
  if (!log || !request.quiet) {
    if (log && log->is_standard_output()) {
      console.note(summary);
    } else {
      Console::print(summary);
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace acuity

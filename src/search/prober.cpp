#include "search/prober.h"

#include <fmt/format.h>

#include <algorithm>

#include "acuity/version.h"
#include "core/os/machine.h"
#include "core/text.h"
#include "engine/backend_choice.h"
#include "input/address.h"
#include "results/merge.h"
#include "run/identity.h"
#include "run/inspection.h"
#include "run/models.h"
#include "search/sample.h"
#include "search/survey.h"

namespace acuity::search {
namespace {

constexpr double kDefaultFrameRate = 25;  // FFmpeg's, for raw video and images
// In seconds. Decoding all of a longer clip could take longer than its probes.
constexpr double kLongestSurvey = 1800;
constexpr int kUsualProbes = 4;

std::string replaced(std::string text, const std::string& part, const std::string& by) {
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; at += by.size())
    text.replace(at, part.size(), by);
  return text;
}

// As far as the source tells. The encode may be deeper.
Format scored_format(const SourceInfo& source, const MatchRules& rules) {
  Format format = source.format;
  if (rules.display)
    std::tie(format.width, format.height) = std::pair(rules.display->width, rules.display->height);
  format.bits = std::max(format.bits, rules.least_bits);
  if (format.chroma == Chroma::grey) format.chroma = Chroma::yuv420;
  return format;
}

RunResult outline_of(const WorkPlan& plan, const ComparisonRequest& request) {
  RunResult outline{.format = plan.format, .scores = ScoreTable(plan.column_names(), true)};
  RunDescription run;
  std::ranges::transform(request.models, std::back_inserter(run.models), record_of);
  outline.description = std::move(run);
  for (const PlannedMetric& planned : plan.metrics) {
    if (!planned.metric->has_aggregates()) continue;
    outline.aggregates = planned.metric->aggregates({.sums = std::vector<__uint128_t>(planned.needs.sums)});
  }
  return outline;
}

Measurement measurement_of(RunResult result) {
  const auto bitrate = static_cast<double>(result.description->distorted.bitrate.value_or(0));
  const std::int64_t frames = range_of(result).end;
  return {std::move(result), bitrate, frames};
}

void add_stretch(RunResult& sample, const RunResult& part, const FrameRange& stretch) {
  if (sample.scores.metrics().empty()) {
    sample = {.format = part.format,
              .scores = ScoreTable(part.scores.names(), true),
              .description = part.description,
              .aggregate_sums = {part.aggregate_sums.metric, part.aggregate_sums.width}};
  }
  // Where the frame rate varies, a stretch has more frames than were planned.
  const FrameRange counted = counted_part(range_of(part).end);
  const std::int64_t rows = sample.scores.rows();
  const std::int64_t sums = static_cast<std::int64_t>(sample.aggregate_sums.rows());
  const std::int64_t first = std::max({stretch.first, rows > 0 ? sample.scores.frame(rows - 1) + 1 : 0,
                                       sums > 0 ? sample.aggregate_sums.frame(sums - 1) + 1 : 0});
  for (std::int64_t row = part.scores.row_at(counted.first); row < part.scores.row_at(counted.end); ++row)
    sample.scores.add(first + part.scores.frame(row), part.scores.values(row));
  for (std::size_t row = 0; row < part.aggregate_sums.rows(); ++row) {
    if (const std::int64_t frame = part.aggregate_sums.frame(row);
        frame >= counted.first && frame < counted.end)
      sample.aggregate_sums.add(first + frame, part.aggregate_sums.sums(row));
  }
}

// Neither NUT nor Y4M has all of a source's tags.
void state_colour(Colour& stated, const Colour& tags) {
  if (stated.range == Range::unspecified) stated.range = tags.range;
  if (stated.matrix == Matrix::unspecified) stated.matrix = tags.matrix;
  if (stated.primaries == Primaries::unspecified) stated.primaries = tags.primaries;
  if (stated.transfer == Transfer::unspecified) stated.transfer = tags.transfer;
}

}  // namespace

Prober::Prober(const SearchRequest& request, const SearchObserver& observer, const Encoder& encoder)
    : options_(request.options),
      observer_(observer),
      encoder_(encoder),
      comparison_(request.comparison),
      settings_(load_settings(comparison_)),
      source_(probe_input(comparison_.reference, comparison_.open, false)) {
  frames_ = source_.expected_frames.value_or(0);
  if (frames_ == 0)
    frames_ = probe_input(comparison_.reference, comparison_.open, true).expected_frames.value_or(0);
  if (frames_ == 0) throw Error(ErrorKind::broken_input, source_.name + " has no frames to encode");
  const double stated_rate = comparison_.statistics.frame_rate;
  frame_rate_ = source_.rate ? source_.rate->value() : stated_rate > 0 ? stated_rate : kDefaultFrameRate;
  stretches_ = choose_stretches(frames_, frame_rate_, options_.sample_seconds);
  settings_.reference_colour = source_.colour;
  outline_ = outline_of(make_work_plan(scored_format(source_, comparison_.matching), settings_), comparison_);
  input_ = input_arguments(comparison_, source_, frame_rate_);
  if (source_.stream) stream_ = {"-map", fmt::format("0:v:{}", *source_.stream)};
}

std::string Prober::identity() const {
  const std::string stamp = stamp_of(comparison_.reference.path);
  if (stamp.empty()) return {};
  Arguments facts =
      joined({{std::string(version()), stamp, fingerprint_of(comparison_.reference.path)}, arguments(0)});
  // An option may name a file, such as a table of film grain.
  for (const std::string& argument : options_.encoder) {
    if (std::error_code ignored; std::filesystem::is_regular_file(argument, ignored))
      facts.push_back(fingerprint_of(argument));
  }
  FfmpegRun(options_.ffmpeg, {"-version"}, observer_.cancel).finish([&facts](std::string_view text) {
    facts.back() += text;
  });
  for (const ModelRecord& model : outline_.description->models) {
    if (model.sha256.empty()) return {};
    facts.push_back(model.name + ' ' + model.sha256);
  }
  for (const auto& [name, value] : record_settings(comparison_))
    facts.push_back(fmt::format("{} {}", name, value));
  const PairingRules& rules = comparison_.pairing;
  facts.push_back(fmt::format("{} {} {} {} {}", rules.inspect, static_cast<int>(rules.align),
                              static_cast<int>(rules.pair_by), settings_.subsample, comparison_.strict));
  for (const FrameRange& stretch : stretches_)
    facts.push_back(fmt::format("{}:{}", stretch.first, stretch.end));
  return fmt::format("{}", fmt::join(facts, "\n"));
}

Arguments Prober::arguments(double crf) const {
  const bool chooses = !stream_.empty() && !encoder_.has_option("-map");
  return joined(
      {input_, chooses ? joined({stream_, {"-map", "0:a?"}}) : Arguments(), encoder_.arguments(crf)});
}

void Prober::open_device() {
  if (std::exchange(has_chosen_device_, true)) return;
  Settings settings = settings_;
  settings.expected_frames = kUsualProbes * frames_;
  std::vector<std::string> warnings;
  comparison_.gpu = choose_gpu(settings, make_work_plan(outline_.format, settings),
                               settings.threads > 0 ? settings.threads : os::allowed_cores(), warnings);
  if (!comparison_.gpu) comparison_.settings.backend = Backend::cpu;
  std::ranges::copy(warnings, std::back_inserter(comparison_.warnings));
}

Prober::Progress Prober::progress_of(const std::string& step, std::int64_t before, std::int64_t total) const {
  return [=, this](std::int64_t frames) {
    if (observer_.on_progress) observer_.on_progress(step, std::min(before + frames, total), total);
  };
}

void Prober::place_stretches() {
  if (std::exchange(surveyed_, true) || stretches_.size() < 2 ||
      static_cast<double>(frames_) > kLongestSurvey * frame_rate_)
    return;
  const std::int64_t length = stretches_.front().end - stretches_.front().first;
  const std::vector<Activity> parts =
      survey_activity(options_.ffmpeg, joined({input_, stream_}), frame_rate_, length, observer_.cancel,
                      progress_of("choosing the sample", 0, frames_));
  if (parts.size() < stretches_.size()) return;
  std::ranges::transform(typical_parts(parts, stretches_.size()), stretches_.begin(),
                         [length](std::size_t part) {
                           const std::int64_t first = static_cast<std::int64_t>(part) * length;
                           return FrameRange{first, first + length};
                         });
}

Measurement Prober::measure(double crf) {
  open_device();
  place_stretches();
  const std::string step = fmt::format("crf {}", crf);
  if (stretches_.empty())
    return measurement_of(encode_and_score(crf, std::nullopt, progress_of(step, 0, frames_)));
  const std::int64_t total = std::ssize(stretches_) * (stretches_.front().end - stretches_.front().first);
  Measurement sample;
  for (const FrameRange& stretch : stretches_) {
    const Measurement part =
        measurement_of(encode_and_score(crf, stretch, progress_of(step, sample.frames, total)));
    add_stretch(sample.result, part.result, stretch);
    sample.bitrate += part.bitrate / static_cast<double>(stretches_.size());
    sample.frames += part.frames;
  }
  sample.result.aggregates = aggregates_from(sample.result.aggregate_sums, sample.result.format);
  return sample;
}

RunResult Prober::encode_and_score(double crf, const std::optional<FrameRange>& stretch,
                                   const Progress& progress) {
  const Arguments only_video{"-an", "-sn", "-dn", "-map_chapters", "-1"};
  ComparisonRequest request = comparison_;
  Arguments seek;
  std::optional<FfmpegRun> decoder;
  if (stretch) {
    // A time need not lead to the frame of that number. So the reference comes from the same seek as the
    // encode, by a second FFmpeg. Both times lie between frames, where no rounding changes the choice.
    const auto first = static_cast<double>(stretch->first);
    seek = {"-ss", fmt::format("{:.6f}", std::max(first - 0.25, 0.0) / frame_rate_), "-t",
            fmt::format("{:.6f}", (static_cast<double>(stretch->end) - first - 0.25) / frame_rate_)};
    // NUT takes any pixel format, but only Y4M tells of fields.
    const Arguments raw = source_.interlaced ? Arguments{"-strict", "-1", "-f", "yuv4mpegpipe", "pipe:1"}
                                             : Arguments{"-c:v", "rawvideo", "-f", "nut", "pipe:1"};
    decoder.emplace(options_.ffmpeg, joined({seek, input_, stream_, only_video, raw}), observer_.cancel);
    request.reference = {decoder->output_path()};
    state_colour(request.pairing.reference.colour, source_.colour);
  }
  request.open.raw_format = stretch ? std::nullopt : request.open.raw_format;
  // Matroska would refuse a tag that is meant for MP4, and on a pipe the headers that libaom gives late.
  const std::string muxer = encoder_.name() == "libaom-av1" ? "ivf" : "matroska";
  FfmpegRun encoder(options_.ffmpeg,
                    joined({seek, arguments(crf), only_video, {"-tag:v", "0", "-f", muxer, "pipe:1"}}),
                    observer_.cancel);
  RunResult result;
  try {
    result = score(std::move(request), encoder.output_path(), progress);
  } catch (const Error&) {
    encoder.throw_if_failed();
    if (decoder) decoder->throw_if_failed();
    throw;
  }
  encoder.finish();
  if (decoder) decoder->finish();
  return result;
}

Measurement Prober::measure_file(double crf, const std::string& path, const std::string& muxer) {
  open_device();
  const Progress encoding = progress_of(fmt::format("crf {}, encoding all", crf), 0, frames_);
  FfmpegRun encoder(options_.ffmpeg,
                    joined({{"-y", "-progress", "pipe:1"}, arguments(crf), {"-f", muxer, local_path(path)}}),
                    observer_.cancel);
  encoder.finish([&encoding](std::string_view report) {
    constexpr std::string_view kKey = "frame=";
    if (!report.starts_with(kKey)) return;
    report.remove_prefix(kKey.size());
    if (const auto frames = parse_exactly<std::int64_t>(report.substr(0, report.find('\n'))))
      encoding(*frames);
  });
  return measurement_of(
      score(comparison_, path, progress_of(fmt::format("crf {}, scoring all", crf), 0, frames_)));
}

RunResult Prober::score(ComparisonRequest request, const std::string& encode, const Progress& progress) {
  request.encodes = {{encode}};
  // The paths of pipes would tell the user nothing.
  const auto reworded = [&](const std::string& text) {
    const std::string name = fmt::format("'{}'", encode);
    return replaced(replaced(replaced(text, name + ": ", ""), name, "the encode"),
                    fmt::format("'{}'", request.reference.path.value_or("")), source_.name);
  };
  const ComparisonObserver observer{
      .on_warning =
          [&](const std::string& text) {
            if (observer_.on_warning) observer_.on_warning(reworded(text));
          },
      .on_progress = [&](std::int64_t frames, std::optional<std::int64_t> /*total*/) { progress(frames); },
      .cancel = observer_.cancel};
  RunResult result;
  try {
    result = std::move(compare(request, observer).results.front());
  } catch (const Error& error) {
    throw_if_cancelled(observer_.cancel);
    throw Error(error.kind(), reworded(error.what()));
  }
  throw_if_cancelled(observer_.cancel);
  if (result.failure) throw Error(result.failure_kind, reworded(*result.failure));
  return result;
}

}  // namespace acuity::search

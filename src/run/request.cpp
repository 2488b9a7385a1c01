#include "run/request.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hdr/signal.h"
#include "input/open_source.h"
#include "logs/saved_log.h"
#include "results/subjects.h"
#include "run/inspection.h"
#include "run/log_names.h"

namespace acuity {
namespace {

Error usage_error(const std::string& message) { return {ErrorKind::usage, message}; }

// None for the standard stream.
std::optional<std::string> file_path(const std::string& argument, const Request& request) {
  if (argument == "-" && !request.comparison.as_libvmaf) return std::nullopt;
  return argument;
}

// Of the models that were given as one word, the first is "vmaf" unless another is. The others take the word.
void name_models(Draft& draft) {
  std::vector<ModelRequest>& models = draft.request.comparison.models;
  for (const auto& [index, word] : draft.model_words) models[index].settings.name = word;
  const std::string usual = ModelSettings().name;
  const auto has_usual_name = [&usual](const ModelRequest& model) { return model.settings.name == usual; };
  if (draft.model_words.contains(0) && std::ranges::none_of(models, has_usual_name))
    models.front().settings.name = usual;
}

void settle_time_range(Draft& draft) {
  if (!draft.time_range) return;
  ComparisonRequest& request = draft.request.comparison;
  double rate = request.statistics.frame_rate;
  if (std::error_code ignored;
      request.reference.path && !std::filesystem::is_other(*request.reference.path, ignored)) {
    if (const auto own = probe_input(request.reference, request.open, false).rate) rate = own->value();
  }
  if (rate == 0)
    throw usage_error("--frames in seconds needs --frame_rate here: the reference is a pipe, or tells none");
  FrameRange& range = request.settings.range = {std::llround(draft.time_range->first * rate)};
  if (draft.time_range->end)
    range.end = std::max<std::int64_t>(std::llround(*draft.time_range->end * rate), range.first + 1);
}

void settle_models(ComparisonRequest& request) {
  if (request.models.empty() && request.settings.predict) {
    request.models.push_back({.version = std::string(kDefaultModel), .is_default = true});
  }
  if (request.models.empty() && request.settings.features.empty()) {
    request.warnings.emplace_back("nothing is measured: -n needs a --feature or a --model");
  }
  std::set<std::string_view> names;
  for (const ModelRequest& model : request.models) {
    if (!names.insert(model.settings.name).second) {
      throw usage_error(
          fmt::format("two models are named '{}'; tell them apart with :name=NAME", model.settings.name));
    }
  }
}

void require_colour_of_libvmaf(const Colour& colour, std::string_view side) {
  if (colour == Colour{}) return;
  if (colour.range == Range::unspecified || !hdr::unknown_parts(colour).empty()) {
    throw usage_error(fmt::format("give all of --color_range{}, {}, or none", side,
                                  hdr::unknown_parts({}, "--color_", side)));
  }
  const auto require = [side](std::string_view part, auto value,
                              std::initializer_list<decltype(value)> known) {
    if (std::ranges::count(known, value) > 0) return;
    throw usage_error(
        fmt::format("libvmaf has no --color_{}{} {}; acuity takes it", part, side, to_string(value)));
  };
  require("primaries", colour.primaries, {Primaries::bt709, Primaries::bt2020});
  require("trc", colour.transfer, {Transfer::bt709, Transfer::pq});
  require("matrix", colour.matrix, {Matrix::bt709, Matrix::bt2020, Matrix::ictcp});
}

// From flags such as --width_ref, which fall back on --width. A side with no size at all is not raw.
void settle_own_formats(Draft& draft) {
  const auto format_of = [&draft](int side, std::string_view suffix) -> std::optional<Format> {
    const std::optional<int> width = draft.own_widths.at(side) ? draft.own_widths.at(side) : draft.width;
    const std::optional<int> height = draft.own_heights.at(side) ? draft.own_heights.at(side) : draft.height;
    if (!width && !height) return std::nullopt;
    if (width && height && draft.chroma && draft.bits)
      return Format{*width, *height, *draft.bits, *draft.chroma};
    throw usage_error(fmt::format("raw video also needs{}{}{}{}",
                                  width ? "" : fmt::format(" --width{}", suffix),
                                  height ? "" : fmt::format(" --height{}", suffix),
                                  draft.chroma ? "" : " --pixel_format", draft.bits ? "" : " --bitdepth"));
  };
  ComparisonRequest& inputs = draft.request.comparison;
  inputs.reference.raw_format = format_of(0, "_ref");
  for (InputRequest& encode : inputs.encodes) encode.raw_format = format_of(1, "_dist");
}

void settle_log(Draft& draft) {
  Request& request = draft.request;
  const bool as_libvmaf = request.comparison.as_libvmaf;
  if (!draft.output) {
    if (!draft.log_format || as_libvmaf) return;
    request.comparison.warnings.emplace_back("no log is written without --output; '-o -' prints it");
  } else if (as_libvmaf) {
    request.log = {draft.output, draft.log_format.value_or(LogFormat::xml)};
  } else if (!draft.log_format && has_html_extension(*draft.output)) {
    if (request.results.report) throw usage_error("--report and --output both ask for the report");
    request.results.report = {draft.output};
  } else if (!draft.log_format && has_jsonl_extension(*draft.output)) {
    if (request.results.jsonl) throw Error(ErrorKind::usage, "--jsonl and --output both ask for JSON Lines");
    request.results.jsonl = {draft.output};
  } else {
    request.log = {*draft.output == "-" ? std::nullopt : draft.output,
                   draft.log_format.value_or(format_by_extension(*draft.output))};
  }
}

}  // namespace

void settle_inputs(Draft& draft) {
  ComparisonRequest& inputs = draft.request.comparison;
  std::span<const std::string> files = draft.files;
  if (!files.empty() && (!draft.distorted.empty() || inputs.as_libvmaf)) {
    throw usage_error(
        fmt::format("'{}' belongs to no flag{}", files.front(),
                    inputs.as_libvmaf ? "" : "; to score several encodes, list them all without -d"));
  }
  if (!draft.reference && !files.empty()) {
    draft.reference = files.front();
    files = files.subspan(1);
  }
  if (!draft.distorted.empty()) files = std::span(draft.distorted).last(1);
  if (!draft.reference) throw usage_error("the reference video is missing: give -r FILE");
  if (files.empty()) throw usage_error("the distorted video is missing: give -d FILE");
  inputs.reference.path = file_path(*draft.reference, draft.request);
  for (const std::string& file : files) {
    const std::optional<std::string> path = file_path(file, draft.request);
    // An HLS master playlist is a ladder.
    const bool may_have_variants = path && !inputs.as_libvmaf && !draft.distorted_stream;
    const std::vector<Variant> variants =
        may_have_variants ? variants_of(*path, inputs.open) : std::vector<Variant>();
    if (variants.empty()) inputs.encodes.push_back({path, draft.distorted_skipped, draft.distorted_stream});
    for (const Variant& variant : variants)
      inputs.encodes.push_back({variant.path, draft.distorted_skipped, variant.stream});
  }
  if (std::ranges::count(inputs.encodes, false,
                         [](const InputRequest& input) { return input.path.has_value(); }) +
          (inputs.reference.path ? 0 : 1) >
      1) {
    throw usage_error("only one of the videos can come from standard input");
  }
  // libvmaf has neither of these flags, so there are no numbers of its own to keep.
  inputs.matching.convert = !inputs.as_libvmaf || inputs.matching.display || inputs.matching.least_bits > 8;
  inputs.pairing.inspect = !draft.as_is && !inputs.as_libvmaf;
  inputs.pairing.align = draft.align.value_or(inputs.as_libvmaf ? Align::warn
                                              : draft.as_is     ? Align::off
                                                                : Align::follow);
  inputs.lined_up =
      !draft.align && !inputs.pairing.offset && inputs.reference.skipped_frames != draft.distorted_skipped;
  if (inputs.as_libvmaf) {
    require_colour_of_libvmaf(inputs.pairing.reference.colour, "_ref");
    require_colour_of_libvmaf(inputs.pairing.encode.colour, "_dist");
  }
  const auto is_given = [](const std::optional<int>& side) { return side.has_value(); };
  const bool has_own_sizes =
      std::ranges::any_of(draft.own_widths, is_given) || std::ranges::any_of(draft.own_heights, is_given);
  has_own_sizes ? settle_own_formats(draft) : settle_raw_format(draft);
}

void settle_raw_format(Draft& draft) {
  if (draft.width && draft.height && draft.chroma && draft.bits) {
    draft.request.comparison.open.raw_format =
        Format{*draft.width, *draft.height, *draft.bits, *draft.chroma};
  } else if (draft.width || draft.height || draft.chroma || draft.bits) {
    throw usage_error(fmt::format("raw video also needs{}{}{}{}; Y4M needs none of -w, -h, -p and -b",
                                  draft.width ? "" : " --width", draft.height ? "" : " --height",
                                  draft.chroma ? "" : " --pixel_format", draft.bits ? "" : " --bitdepth"));
  }
}

void settle_backend(Draft& draft) {
  Settings& settings = draft.request.comparison.settings;
  for (const auto& [backend, device] : draft.named_devices) {
    const std::string flag = fmt::format("--{}_device", to_string(backend));
    if (settings.backend != Backend::automatic && settings.backend != backend) {
      throw usage_error(fmt::format("{} contradicts --backend {}", flag, to_string(settings.backend)));
    }
    if (settings.device.value_or(device) != device) throw usage_error(flag + " contradicts --device");
    settings.backend = backend;
    settings.device = device;
  }
  if (draft.forbidden_backends.contains(settings.backend)) {
    throw usage_error(
        fmt::format("--no_{} forbids the back end that was asked for", to_string(settings.backend)));
  }
  if (settings.backend == Backend::automatic && (draft.gpu_masked || !draft.forbidden_backends.empty())) {
    settings.backend = Backend::cpu;
  }
}

bool request_metric_for(std::string_view subject, ComparisonRequest& request) {
  const std::string_view word = subject.substr(0, subject.find('.'));
  const auto has_that_name = [word](const ModelRequest& model) { return model.settings.name == word; };
  const std::string metric(metric_meant_by(word));
  if (metric.empty() || std::ranges::any_of(request.models, has_that_name)) return false;
  const auto is_that_metric = [&metric](const FeatureRequest& feature) {
    const std::size_t bar = feature.name.rfind('_');
    return feature.name == metric ||
           (feature.name.substr(0, bar) == metric && parse_backend(feature.name.substr(bar + 1)));
  };
  if (std::ranges::none_of(request.settings.features, is_that_metric))
    request.settings.features.push_back({metric});
  return true;
}

void settle_outputs(Draft& draft) {
  settle_log(draft);
  Request& request = draft.request;
  const ResultRequest& results = request.results;
  if (results.resume && results.overwrite) throw usage_error("--overwrite contradicts --resume");
  if ((results.resume || results.overwrite) && !(results.jsonl && results.jsonl->path)) {
    throw usage_error(
        fmt::format("--{} needs --jsonl with a file's name", results.resume ? "resume" : "overwrite"));
  }
  ComparisonRequest& comparison = request.comparison;
  comparison.keep_rows = request.log || results.report || !comparison.checks.thresholds.empty() ||
                         !results.printed.empty() || !draft.rate_scores.empty();
  // A stream alone runs in constant memory, however long it lasts.
  comparison.keep_headlines =
      results.statistics_asked || !(results.jsonl || request.quiet || comparison.as_libvmaf);
}

void settle_run(Draft& draft) {
  settle_inputs(draft);
  settle_time_range(draft);
  name_models(draft);
  for (const auto* subjects : {&draft.request.results.printed, &draft.rate_scores}) {
    for (const std::string& subject : *subjects) request_metric_for(subject, draft.request.comparison);
  }
  settle_models(draft.request.comparison);
  settle_backend(draft);
  settle_outputs(draft);
  std::vector<std::string> encodes;
  for (const InputRequest& encode : draft.request.comparison.encodes)
    encodes.push_back(encode.path.value_or("stdin"));
  place_outputs(draft.request, encodes);
}

}  // namespace acuity

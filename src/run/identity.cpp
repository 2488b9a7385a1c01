#include "run/identity.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

#include "core/os/file.h"
#include "core/sha256.h"
#include "input/open_source.h"
#include "input/pairing/timeline.h"
#include "run/flags.h"

namespace acuity {
namespace {

// As on the command line, where a back end's suffix changes no score.
std::string feature_string(const FeatureRequest& feature) {
  std::string text = feature.name;
  if (const std::size_t bar = text.rfind('_');
      bar != std::string::npos && parse_backend(text.substr(bar + 1))) {
    text.resize(bar);
  }
  char separator = '=';
  for (const auto& [name, value] : feature.options)
    text += fmt::format("{}{}={}", std::exchange(separator, ':'), name, value);
  return text;
}

std::string options_string(const ModelSettings& model) {
  std::string text = fmt::format("{}{}{}", model.disable_clip ? ":disable_clip" : "",
                                 model.enable_transform ? ":enable_transform" : "",
                                 model.disable_transform ? ":disable_transform" : "");
  for (const auto& [metric, options] : model.overloads) {
    for (const auto& [name, value] : options) text += fmt::format(":{}.{}={}", metric, name, value);
  }
  return text;
}

// Empty unless all are regular files.
std::vector<os::FileStatus> statuses_of(const std::optional<std::string>& path) {
  std::vector<std::string> files = path ? local_files_of(*path) : std::vector<std::string>();
  if (std::error_code ignored; path && std::filesystem::exists(*path, ignored)) files.push_back(*path);
  std::vector<os::FileStatus> statuses;
  for (const std::string& file : files) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return {};
    statuses.push_back(os::status_of(file).value_or(os::FileStatus()));
  }
  return statuses;
}

void record_reading(const StatedReading& stated, std::string_view side, SettingsRecord& record) {
  if (const std::optional<Area>& crop = stated.crop)
    record[fmt::format("crop_{}", side)] =
        fmt::format("{}:{}:{}:{}", crop->width, crop->height, crop->left, crop->top);
  const auto& [range, matrix, primaries, transfer] = stated.colour;
  for (const auto& [name, value] : {std::pair{"range", to_string(range)},
                                    {"matrix", to_string(matrix)},
                                    {"primaries", to_string(primaries)},
                                    {"trc", to_string(transfer)}}) {
    if (!value.empty()) record[fmt::format("color_{}_{}", name, side)] = value;
  }
}

}  // namespace

std::string fingerprint_of(const std::optional<std::string>& path) {
  constexpr std::uintmax_t kBlocks = 16;
  constexpr std::uintmax_t kBlockBytes = 4096;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path.value_or(""), error);
  if (error || !path) return {};
  std::ifstream file(std::filesystem::path(*path), std::ios::binary);
  std::string samples = std::to_string(size);
  std::string block(std::min(size, kBlockBytes), '\0');
  for (std::uintmax_t i = 0; i < kBlocks; ++i) {
    file.seekg(static_cast<std::streamoff>((size - block.size()) * i / (kBlocks - 1)));
    if (!file.read(block.data(), std::ssize(block))) return {};
    samples += block;
  }
  return sha256(samples).substr(0, 32);
}

std::string stamp_of(const std::optional<std::string>& path) {
  std::string facts;
  for (const os::FileStatus& status : statuses_of(path))
    facts += fmt::format("{} {} {} ", status.identity.second, status.size, status.changed);
  return facts.empty() ? "" : sha256(facts).substr(0, 16);
}

bool is_untouched_since(const std::optional<std::string>& path, const std::string& log) {
  const std::vector<os::FileStatus> statuses = statuses_of(path);
  const std::optional<os::FileStatus> written = os::status_of(log);
  return written && !statuses.empty() &&
         std::ranges::max(statuses, {}, &os::FileStatus::changed).changed <= written->modified;
}

SettingsRecord record_settings(const ComparisonRequest& request) {
  SettingsRecord record;
  std::vector<std::string> features;
  std::ranges::transform(request.settings.features, std::back_inserter(features), feature_string);
  if (!features.empty()) record["features"] = fmt::format("{}", fmt::join(features, " "));
  std::vector<std::string> models;
  for (const ModelRequest& model : request.models) {
    if (const std::string options = options_string(model.settings); !options.empty()) {
      models.push_back(fmt::format("name={}{}", model.settings.name, options));
    }
  }
  if (!models.empty()) record["model_options"] = fmt::format("{}", fmt::join(models, " "));
  if (!request.settings.predict) record["no_prediction"] = "true";
  if (request.frame_limit) record["frame_cnt"] = std::to_string(*request.frame_limit);

  const MatchRules& rules = request.matching;
  if (!rules.convert) record["as_stored"] = "true";
  if (rules.match_depths) record["match_depths"] = "true";
  if (rules.display) record["display"] = fmt::format("{}x{}", rules.display->width, rules.display->height);
  if (rules.least_bits != MatchRules().least_bits)
    record["score_bitdepth"] = std::to_string(rules.least_bits);
  if (rules.scaler != MatchRules().scaler) record["scaler"] = rules.scaler;

  const PairingRules& pairing = request.pairing;
  if (pairing.offset)
    record["offset"] = fmt::format("{}{}", pairing.offset->amount, pairing.offset->in_seconds ? "s" : "");
  if (pairing.sync_window != PairingRules().sync_window)
    record["sync_window"] = fmt::format("{}", pairing.sync_window);
  if (pairing.deinterlace)
    record["deinterlace"] = kDeinterlaceNames.at(static_cast<std::size_t>(*pairing.deinterlace));
  record_reading(pairing.reference, "ref", record);
  record_reading(pairing.encode, "dist", record);
  return record;
}

ComparisonRequest request_to_match(const RunDescription& run) {
  // The settings that concern pictures have the names and the forms of their flags.
  Draft draft;
  for (const Flag* flag : flags_for(kFiles)) {
    const auto setting = run.settings.find(std::string(flag->name));
    if (setting != run.settings.end() && flag->takes_value() && flag->name != "frame_cnt")
      apply_flag(*flag, setting->second, draft);
  }
  // Only a fingerprint shows that a path in a log still is, and ever was, the video that was scored.
  const auto known = [](const SourceInfo& input, const std::string& fingerprint) {
    return fingerprint.empty() ? std::nullopt : input.path;
  };
  ComparisonRequest request = std::move(draft.request.comparison);
  request.reference = {known(run.reference, run.reference_fingerprint), run.reference_skipped,
                       run.reference.stream};
  request.encodes = {
      {known(run.distorted, run.distorted_fingerprint), run.distorted_skipped, run.distorted.stream}};
  request.pairing.inspect = run.inspected.value_or(false);
  request.pairing.pair_by =
      run.pairing.by_time                                                                 ? PairBy::time
      : run.pairing.align == Align::follow && !rates_differ(run.reference, run.distorted) ? PairBy::automatic
                                                                                          : PairBy::frame;
  request.pairing.align = run.pairing.align;
  request.as_libvmaf = true;  // a raw file that is cut short still has its whole frames
  if (run.reference.container == "raw") request.reference.raw_format = run.reference.format;
  if (run.distorted.container == "raw") request.encodes[0].raw_format = run.distorted.format;
  request.matching.convert = !run.settings.contains("as_stored");
  request.matching.match_depths = run.settings.contains("match_depths");
  return request;
}

}  // namespace acuity

#include "run/identity.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>

#include "core/sha256.h"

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

}  // namespace

std::string fingerprint_of(const std::optional<std::string>& path) {
  constexpr std::uintmax_t kBlocks = 16;
  constexpr std::uintmax_t kBlockBytes = 4096;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path.value_or(""), error);
  if (error || !path) return {};
  std::ifstream file(*path, std::ios::binary);
  std::string samples = std::to_string(size);
  std::string block(std::min(size, kBlockBytes), '\0');
  for (std::uintmax_t i = 0; i < kBlocks; ++i) {
    file.seekg(static_cast<std::streamoff>((size - block.size()) * i / (kBlocks - 1)));
    if (!file.read(block.data(), std::ssize(block))) return {};
    samples += block;
  }
  return sha256(samples).substr(0, 32);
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
  return record;
}

ComparisonRequest request_to_match(const RunDescription& run) {
  const auto setting = [&run](const char* name) {
    return run.settings.contains(name) ? run.settings.at(name) : "";
  };
  const auto number = [](const std::string& text, long least, long most) {
    return static_cast<int>(std::clamp(std::strtol(text.c_str(), nullptr, 10), least, most));
  };
  // Only a fingerprint shows that a path in a log still is, and ever was, the video that was scored.
  const auto known = [](const SourceInfo& input, const std::string& fingerprint) {
    return fingerprint.empty() ? std::nullopt : input.path;
  };
  ComparisonRequest request{
      .reference = {known(run.reference, run.reference_fingerprint), run.reference_skipped},
      .encodes = {{known(run.distorted, run.distorted_fingerprint), run.distorted_skipped}},
      .pair_by = run.pairing.by_time ? PairBy::time : PairBy::frame,
      .align = run.pairing.align,
      .as_libvmaf = true};  // a raw file that is cut short still has its whole frames
  for (const SourceInfo* input : {&run.reference, &run.distorted}) {
    if (input->container == "raw") request.open.raw_format = input->format;
  }
  MatchRules& rules = request.matching;
  rules.convert = setting("as_stored").empty();
  rules.match_depths = !setting("match_depths").empty();
  rules.least_bits = number(setting("score_bitdepth"), 8, 16);
  if (std::ranges::count(kScalers, setting("scaler")) > 0) rules.scaler = setting("scaler");
  if (const std::string size = setting("display"); !size.empty()) {
    rules.display = {number(size, 1, kMaxSide), number(size.substr(size.find('x') + 1), 1, kMaxSide)};
  }
  return request;
}

}  // namespace acuity

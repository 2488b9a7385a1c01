#include "run/shorthand.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include "core/os/places.h"
#include "core/text.h"
#include "input/address.h"
#include "results/subjects.h"
#include "run/request_strings.h"

namespace acuity {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kShortModelNames{{
    {"vmaf", kDefaultModel},
    {"v0", kDefaultModel},
    {"neg", "vmaf_v0.6.1neg"},
    {"4k", "vmaf_4k_v0.6.1"},
    {"4k_neg", "vmaf_4k_v0.6.1neg"},
    {"v1", "vmaf_v1.0.16_3d0h"},
    {"v1_4k", "vmaf_v1.0.16_1d5h_2160"},
}};

// A word that is none of these stays, for the message that there is no such model.
std::string version_meant_by(const std::string& word) {
  if (word == kDefaultModel) return word;
  const std::string lower = lower_case(word);
  for (const auto& [name, version] : kShortModelNames) {
    if (lower == name || lower == fmt::format("vmaf_{}", name)) return std::string(version);
  }
  for (const BuiltinModelInfo& model : list_models()) {
    if (model.version == "vmaf_" + lower) return model.version;
  }
  return word;
}

bool is_there(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

std::vector<std::string> items_between_commas(const std::string& text) {
  std::vector<std::string> items;
  std::istringstream stream(text + ',');
  for (std::string item; std::getline(stream, item, ',');) items.emplace_back(trimmed(item));
  return items;
}

// A file's own name may look like a pattern or a list.
std::vector<std::string> files_matching(const std::string& pattern) {
  if (is_there(pattern) || !scheme_of(pattern).empty()) return {pattern};
  std::vector<std::string> files = os::paths_matching(pattern);
  if (!files.empty()) return files;
  if (pattern.find(',') == std::string::npos)
    throw Error(ErrorKind::input, fmt::format("no file matches '{}'", pattern));
  for (const std::string& item : items_between_commas(pattern))
    std::ranges::copy(files_matching(item), std::back_inserter(files));
  return files;
}

}  // namespace

void add_model(const std::string& text, Draft& draft) {
  ComparisonRequest& request = draft.request.comparison;
  const std::string word = text.substr(0, find_separating_colon(text));
  const bool is_switch = word.starts_with("enable_") || word.starts_with("disable_");
  const bool bare = !request.as_libvmaf && !word.empty() && !is_switch && word.find('=') == std::string::npos;
  const bool is_file = std::filesystem::path(word).has_parent_path() || extension_of(word) == "json";
  ModelRequest model =
      parse_model_string(!bare ? text : (is_file ? "path=" : "version=") + text, request.warnings);
  if (!request.as_libvmaf && !model.version.empty()) model.version = version_meant_by(model.version);
  if (bare && text.find(":name=") == std::string::npos)
    draft.model_words[request.models.size()] = is_file ? std::filesystem::path(word).stem().string() : word;
  request.models.push_back(std::move(model));
}

void add_features(const std::string& text, Draft& draft) {
  ComparisonRequest& request = draft.request.comparison;
  const bool is_list = !request.as_libvmaf && text.find('=') == std::string::npos;
  for (const std::string& item : is_list ? items_between_commas(text) : std::vector{text}) {
    FeatureRequest feature = parse_feature_string(item);
    if (const std::string_view metric = metric_meant_by(feature.name); !request.as_libvmaf && !metric.empty())
      feature.name = metric;
    request.settings.features.push_back(std::move(feature));
  }
}

void add_set(const std::string& text, Draft& draft) {
  const std::size_t equals = text.find('=');
  const bool named =
      equals != std::string::npos && !std::filesystem::path(text.substr(0, equals)).has_parent_path();
  const std::string pattern = named ? text.substr(equals + 1) : text;
  const std::string name = named ? text.substr(0, equals)
                                 : std::filesystem::path(redacted(text)).parent_path().filename().string();
  if (name.empty() || pattern.empty())
    throw Error(ErrorKind::usage, "it must be NAME=FILES, such as x264='x264/*.mp4'");
  auto set = std::ranges::find(draft.sets, name, &EncodeSet::name);
  if (set == draft.sets.end()) set = draft.sets.insert(set, {name});
  set->patterns.push_back(pattern);
}

std::vector<std::string> files_of(const EncodeSet& set) {
  std::vector<std::string> files;
  for (const std::string& pattern : set.patterns) {
    for (const std::string& file : files_matching(pattern)) {
      if (std::ranges::count(files, file) == 0) files.push_back(file);
    }
  }
  return files;
}

}  // namespace acuity

#include "run/log_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "core/os/file.h"
#include "input/address.h"

namespace acuity {
namespace {

constexpr std::string_view kNameMark = "{name}";
constexpr std::string_view kFolderMark = "{dir}";

struct EncodeName {
  std::array<std::string, 3> forms;  // from the shortest to one that no other encode has
  std::string folder_name;
  std::string folder_path;
};

EncodeName name_of(const std::string& encode, std::size_t index) {
  // A query is no part of a name, and may hold slashes and dots of its own.
  const std::string shown = redacted(encode);
  const bool is_local = scheme_of(shown).empty();
  const std::filesystem::path path = is_local ? shown : shown.substr(0, shown.find_first_of("?#"));
  std::error_code ignored;
  const std::string folder = (is_local ? std::filesystem::absolute(path, ignored).lexically_normal() : path)
                                 .parent_path()
                                 .filename()
                                 .string();
  return {
      {path.stem().string(), path.filename().string(), fmt::format("{}-{}", index + 1, path.stem().string())},
      folder,
      !is_local                ? folder
      : path.has_parent_path() ? path.parent_path().string()
                               : "."};
}

// In one pass, since a name may itself hold a mark.
std::string filled(std::string_view pattern, const EncodeName& name, std::size_t form) {
  std::string path;
  for (std::size_t at = 0; at < pattern.size();) {
    const std::string_view rest = pattern.substr(at);
    if (rest.starts_with(kNameMark)) {
      path += name.forms.at(form);
      at += kNameMark.size();
    } else if (rest.starts_with(kFolderMark)) {
      path += at == 0 && std::filesystem::path(rest.substr(kFolderMark.size())).has_root_directory()
                  ? name.folder_path
                  : name.folder_name;
      at += kFolderMark.size();
    } else {
      path += pattern[at++];
    }
  }
  return path;
}

// With the shortest form of the names that gives each its own. None if none does.
std::vector<std::optional<std::string>> distinct_paths(std::string_view pattern,
                                                       std::span<const EncodeName> names) {
  for (std::size_t form = 0; form < EncodeName().forms.size(); ++form) {
    std::vector<std::optional<std::string>> paths;
    for (const EncodeName& name : names) paths.emplace_back(filled(pattern, name, form));
    if (std::set(paths.begin(), paths.end()).size() == paths.size()) return paths;
  }
  return {};
}

void name_logs(LogRequest& log, std::span<const EncodeName> names) {
  if (!log.path && names.size() > 1) {
    throw Error(ErrorKind::usage,
                "several encodes need a log each; give --output a file name, such as '{name}.json'");
  }
  if (!log.path) return log.paths.assign(1, std::nullopt);
  std::string pattern = *log.path;
  log.makes_folders = pattern.find(kFolderMark) != std::string::npos;
  if (distinct_paths(pattern, names).empty())
    pattern.insert(pattern.size() - std::filesystem::path(pattern).extension().string().size(), ".{name}");
  log.paths = distinct_paths(pattern, names);
}

// For an output that takes all encodes.
void name_output(OutputPath& output, std::string_view kind, std::span<const EncodeName> names) {
  if (!output.path) return;
  const std::string pattern = *output.path;
  const std::string_view mark = pattern.find(kNameMark) != std::string::npos ? kNameMark : kFolderMark;
  output.path = filled(pattern, names.front(), 0);
  const auto differs = [&](const EncodeName& name) {
    return filled(pattern, name, 2) != filled(pattern, names.front(), 2);
  };
  if (std::ranges::any_of(names, differs)) {
    throw Error(ErrorKind::usage, fmt::format("one {} takes all {} encodes, so its name '{}' cannot hold {}",
                                              kind, names.size(), pattern, mark));
  }
}

}  // namespace

void place_outputs(Request& request, std::span<const std::string> encodes) {
  std::vector<EncodeName> names;
  for (const std::string& encode : encodes) names.push_back(name_of(encode, names.size()));
  std::vector<std::optional<std::string>> paths;
  if (request.log) {
    name_logs(*request.log, names);
    paths = request.log->paths;
  }
  const auto add = [&](std::optional<OutputPath>& output, std::string_view kind) {
    if (!output) return;
    name_output(*output, kind, names);
    paths.push_back(output->path);
  };
  add(request.results.jsonl, "JSON Lines file");
  add(request.results.report, "report");
  add(request.results.summary, "summary");
  add(request.results.rates_json, "summary");
  if (!request.results.printed.empty()) paths.emplace_back();

  std::set<std::filesystem::path> places;
  for (const std::optional<std::string>& path : paths) {
    const std::filesystem::path place = os::place_of(path.value_or(std::string(os::kStandardOutputPath)));
    if ((path && place == os::place_of(os::kNullDevicePath)) || places.insert(place).second) continue;
    throw Error(ErrorKind::usage, fmt::format("two outputs would go to {}",
                                              path ? fmt::format("'{}'", *path) : "standard output"));
  }
}

}  // namespace acuity

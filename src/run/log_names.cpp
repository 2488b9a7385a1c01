#include "run/log_names.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "core/os/file.h"
#include "input/address.h"

namespace acuity {
namespace {

constexpr std::string_view kNameMark = "{name}";
constexpr int kMostLinks = 40;  // Linux's own limit

std::vector<std::string> distinct_names(std::span<const std::string> encodes) {
  std::vector<std::string> stems;
  std::vector<std::string> files;
  std::vector<std::string> numbered;
  for (const std::string& encode : encodes) {
    // A query is no part of a name, and may hold slashes and dots of its own.
    const std::string shown = redacted(encode);
    const std::filesystem::path path =
        scheme_of(shown).empty() ? shown : shown.substr(0, shown.find_first_of("?#"));
    stems.push_back(path.stem());
    files.push_back(path.filename());
    numbered.push_back(fmt::format("{}-{}", numbered.size() + 1, stems.back()));
  }
  for (const std::vector<std::string>* names : {&stems, &files}) {
    if (std::set(names->begin(), names->end()).size() == names->size()) return *names;
  }
  return numbered;
}

std::string with_name(std::string path, const std::string& name) {
  for (std::size_t at = 0; (at = path.find(kNameMark, at)) != std::string::npos; at += name.size())
    path.replace(at, kNameMark.size(), name);
  return path;
}

void name_logs(LogRequest& log, std::span<const std::string> names) {
  if (!log.path && names.size() > 1) {
    throw Error(ErrorKind::usage,
                "several encodes need a log each; give --output a file name, such as '{name}.json'");
  }
  if (!log.path) return log.paths.assign(1, std::nullopt);
  std::string pattern = *log.path;
  if (names.size() > 1 && pattern.find(kNameMark) == std::string::npos)
    pattern.insert(pattern.size() - std::filesystem::path(pattern).extension().native().size(), ".{name}");
  for (const std::string& name : names) log.paths.emplace_back(with_name(pattern, name));
}

// For an output that takes all encodes.
void name_output(OutputPath& output, std::string_view kind, std::span<const std::string> names) {
  if (!output.path || output.path->find(kNameMark) == std::string::npos) return;
  if (names.size() != 1) {
    throw Error(ErrorKind::usage, fmt::format("one {} takes all {} encodes, so its name '{}' cannot hold {}",
                                              kind, names.size(), *output.path, kNameMark));
  }
  output.path = with_name(*output.path, names.front());
}

// The same for all ways to one file, also through a link whose target does not exist yet.
std::filesystem::path place_of(const std::string& path) {
  std::error_code ignored;
  std::filesystem::path place = std::filesystem::absolute(path, ignored);
  for (int links = 0; links < kMostLinks && std::filesystem::is_symlink(place, ignored); ++links)
    place = std::filesystem::canonical(place.parent_path(), ignored) /
            std::filesystem::read_symlink(place, ignored);
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(place, ignored);
  return canonical.empty() ? place : canonical;
}

}  // namespace

void place_outputs(Request& request, std::span<const std::string> encodes) {
  const std::vector<std::string> names = distinct_names(encodes);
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

  std::set<std::filesystem::path> places;
  for (const std::optional<std::string>& path : paths) {
    const std::filesystem::path place = place_of(path.value_or(std::string(os::kStandardOutputPath)));
    if ((path && place == os::kNullDevicePath) || places.insert(place).second) continue;
    throw Error(ErrorKind::usage, fmt::format("two outputs would go to {}",
                                              path ? fmt::format("'{}'", *path) : "standard output"));
  }
}

}  // namespace acuity

#include "run/log_names.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

namespace acuity {
namespace {

constexpr std::string_view kNameMark = "{name}";

std::vector<std::string> distinct_names(std::span<const InputRequest> encodes) {
  std::vector<std::string> stems;
  std::vector<std::string> files;
  std::vector<std::string> numbered;
  for (const InputRequest& encode : encodes) {
    const std::filesystem::path path = encode.path.value_or("stdin");
    stems.push_back(path.stem());
    files.push_back(path.filename());
    numbered.push_back(fmt::format("{}-{}", numbered.size() + 1, stems.back()));
  }
  for (const std::vector<std::string>* names : {&stems, &files}) {
    if (std::set(names->begin(), names->end()).size() == names->size()) return *names;
  }
  return numbered;
}

}  // namespace

std::vector<std::string> paths_for_encodes(const std::string& pattern,
                                           std::span<const InputRequest> encodes) {
  if (encodes.size() == 1) return {pattern};
  const std::size_t mark = pattern.rfind(kNameMark);
  const std::size_t extension = pattern.size() - std::filesystem::path(pattern).extension().native().size();
  std::vector<std::string> paths;
  for (const std::string& name : distinct_names(encodes)) {
    std::string path = pattern;
    paths.push_back(mark != std::string::npos ? path.replace(mark, kNameMark.size(), name)
                                              : path.insert(extension, '.' + name));
  }
  return paths;
}

}  // namespace acuity

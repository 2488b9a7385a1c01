#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <optional>
#include <utility>

#include "acuity/error.h"
#include "input/playlist.h"

namespace acuity {
namespace {

struct ImagePattern {
  std::filesystem::path folder;
  std::string prefix;
  std::string suffix;
  int digits = 0;  // at least

  [[nodiscard]] std::string name(std::int64_t number) const {
    return fmt::format("{}{:0>{}}{}", prefix, number, std::max(digits, 1), suffix);
  }
  [[nodiscard]] std::string path(std::int64_t number) const { return (folder / name(number)).string(); }
};

// As in FFmpeg, %4d pads with zeros too, and %% is a percent sign.
std::optional<ImagePattern> parse_pattern(const std::filesystem::path& path) {
  constexpr int kMostDigits = 18;
  const std::string name = path.filename().string();
  ImagePattern pattern{.folder = path.parent_path()};
  bool numbered = false;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '%') {
      int digits = 0;
      const char* const end = std::from_chars(&name[at + 1], name.data() + name.size(), digits).ptr;
      if (*end == 'd' && digits >= 0 && digits <= kMostDigits) {
        if (std::exchange(numbered, true)) return std::nullopt;
        pattern.digits = digits;
        at = end - name.data();
        continue;
      }
      if (name[at + 1] == '%') ++at;
    }
    (numbered ? pattern.suffix : pattern.prefix) += name[at];
  }
  return numbered ? std::optional(pattern) : std::nullopt;
}

// Sorted.
std::vector<std::int64_t> numbers_present(const ImagePattern& pattern) {
  std::vector<std::int64_t> numbers;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(pattern.folder / ".", ignored)) {
    const std::string name = entry.path().filename().string();
    const std::size_t fixed = pattern.prefix.size() + pattern.suffix.size();
    if (name.size() <= fixed) continue;
    std::int64_t number = -1;
    const char* const digits = &name[pattern.prefix.size()];
    std::from_chars(digits, digits + (name.size() - fixed), number);
    if (number >= 0 && name == pattern.name(number) && entry.is_regular_file(ignored))
      numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::vector<std::string> paths_of(const ImagePattern& pattern, const std::vector<std::int64_t>& numbers) {
  std::vector<std::string> paths;
  paths.reserve(numbers.size());
  for (const std::int64_t number : numbers) paths.push_back(pattern.path(number));
  return paths;
}

}  // namespace

bool is_image_pattern(const std::string& path) {
  std::error_code ignored;
  return parse_pattern(path) && !std::filesystem::exists(path, ignored);
}

std::vector<std::string> files_matching(const std::string& pattern) {
  const std::optional<ImagePattern> parsed = parse_pattern(pattern);
  return parsed ? paths_of(*parsed, numbers_present(*parsed)) : std::vector<std::string>();
}

std::vector<std::string> image_sequence(const std::string& pattern) {
  const std::optional<ImagePattern> parsed = parse_pattern(pattern);
  const std::vector<std::int64_t> numbers = parsed ? numbers_present(*parsed) : std::vector<std::int64_t>();
  if (!parsed || numbers.empty()) {
    throw Error(ErrorKind::input, fmt::format("cannot open '{}': no file matches this pattern", pattern));
  }
  const auto gap = std::ranges::adjacent_find(numbers, [](auto one, auto next) { return next - one != 1; });
  if (gap != numbers.end()) {
    throw Error(ErrorKind::input,
                fmt::format("the images of '{}' have a gap: '{}' is missing, and the next is '{}'", pattern,
                            parsed->path(gap[0] + 1), parsed->path(gap[1])));
  }
  return paths_of(*parsed, numbers);
}

}  // namespace acuity

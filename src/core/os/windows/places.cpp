#include "core/os/places.h"

#include "core/os/windows/system.h"
// After windows.h.
#include <shlwapi.h>

#include <algorithm>
#include <utility>

namespace acuity::os {

std::vector<std::string> paths_matching(const std::string& pattern) {
  namespace fs = std::filesystem;
  const fs::path whole = pattern;
  std::error_code ignored;
  std::vector<fs::path> found{whole.root_path()};
  for (const fs::path& part : whole.relative_path()) {
    const bool is_plain = part.native().find_first_of(L"*?") == std::wstring::npos;
    for (const fs::path& folder : std::exchange(found, {})) {
      if (is_plain) {
        found.push_back(folder / part);
        continue;
      }
      for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        const fs::path name = entry.path().filename();
        const bool hidden = name.native().starts_with(L'.') && !part.native().starts_with(L'.');
        if (!hidden && PathMatchSpecW(name.c_str(), part.c_str()) != FALSE) found.push_back(folder / name);
      }
    }
  }
  std::vector<std::string> paths;
  const bool has_backslashes = pattern.find('\\') != std::string::npos;
  for (const fs::path& path : found) {
    if (fs::exists(path, ignored)) paths.push_back(has_backslashes ? path.string() : path.generic_string());
  }
  std::ranges::sort(paths);
  return paths;
}

std::string program_name(const std::filesystem::path& path) {
  const std::filesystem::path name = folded(path.filename());
  return (name.extension() == ".exe" ? name.stem() : name).string();
}

std::optional<std::filesystem::path> cache_folder() { return variable(L"LOCALAPPDATA"); }

}  // namespace acuity::os

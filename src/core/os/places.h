// Where files are found.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace acuity::os {

// In order, by the shell's *, ?, [], {} and ~. On Windows, by * and ?.
[[nodiscard]] std::vector<std::string> paths_matching(const std::string& pattern);

// What a program that was started by this path is called: on Windows, in lower case and without .exe.
[[nodiscard]] std::string program_name(const std::filesystem::path& path);

// The user's, for all programs. None for a user without a home.
[[nodiscard]] std::optional<std::filesystem::path> cache_folder();

}  // namespace acuity::os

// The man page and the shell completions, from the tables of flags and subcommands.
#pragma once

#include <string>
#include <vector>

#include "cli/subcommands.h"

namespace acuity::manual {

// "-r" and "--reference", as far as the flag has them.
inline std::vector<std::string> spellings(const Flag& flag) {
  std::vector<std::string> names;
  if (flag.letter != 0) names.push_back({'-', flag.letter});
  if (!flag.name.empty()) names.push_back("--" + std::string(flag.name));
  return names;
}

// Puts `before` in front of each of `letters`.
inline std::string escaped(std::string_view text, std::string_view letters, std::string_view before = "\\") {
  std::string result;
  for (const char letter : text) {
    if (letters.find(letter) != std::string_view::npos) result += before;
    result += letter;
  }
  return result;
}

[[nodiscard]] std::string man_page();
[[nodiscard]] std::string bash_completion();
[[nodiscard]] std::string zsh_completion();
[[nodiscard]] std::string fish_completion();

}  // namespace acuity::manual

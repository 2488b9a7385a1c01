// The command's interface, as the man page and the completions need it.
#pragma once

#include <string>
#include <vector>

#include "run/flags.h"

namespace acuity::manual {

struct Subcommand {
  std::string name;
  std::string summary;
  std::string help;                // all that its --help prints
  std::vector<const Flag*> flags;  // those that the help names
};

[[nodiscard]] std::vector<const Flag*> all_flags();
[[nodiscard]] std::vector<Subcommand> subcommands();

// "-r" and "--reference", as far as the flag has them.
[[nodiscard]] std::vector<std::string> spellings(const Flag& flag);
[[nodiscard]] std::string help_in_one_line(const Flag& flag);
[[nodiscard]] bool takes_file(const Flag& flag);
// Values worth offering; none for numbers and files.
[[nodiscard]] std::vector<std::string> choices(const Flag& flag);

// Puts `before` in front of each of `letters`.
[[nodiscard]] std::string escaped(std::string_view text, std::string_view letters,
                                  std::string_view before = "\\");

[[nodiscard]] std::string man_page();
[[nodiscard]] std::string bash_completion();
[[nodiscard]] std::string zsh_completion();
[[nodiscard]] std::string fish_completion();

}  // namespace acuity::manual

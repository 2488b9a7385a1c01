// The table of subcommands. Dispatch, every --help, the man page and the completions follow from it.
#pragma once

#include <map>

#include "cli/delivery.h"
#include "run/flags.h"

namespace acuity {

struct Subcommand {
  std::string_view name;
  unsigned use = kRun;  // chooses its flags
  Ending (*run)(Draft& draft, Console& console) = nullptr;
  std::vector<std::string_view> synopsis;  // what may follow its name
  std::string_view summary;
  std::string_view description;
  std::map<std::string_view, std::string_view> own_help;  // of flags that mean something else than in a run
  std::vector<std::string_view> examples;                 // what may follow its name
};

struct ExitCode {
  std::string_view codes;
  std::string_view cause;
};

[[nodiscard]] std::span<const ExitCode> exit_codes();

// What the program does without a subcommand. It has no name.
[[nodiscard]] const Subcommand& scoring_command();
[[nodiscard]] std::span<const Subcommand> subcommands();

// Each reports the failures of single encodes and outputs, and throws what stops them all.
[[nodiscard]] Ending run_scoring(Draft& draft, Console& console);
[[nodiscard]] Ending run_search_command(Draft& draft, Console& console);
[[nodiscard]] Ending run_bdrate_command(Draft& draft, Console& console);
[[nodiscard]] Ending run_merge_command(Draft& draft, Console& console);
[[nodiscard]] Ending run_report_command(Draft& draft, Console& console);
[[nodiscard]] Ending run_check_command(Draft& draft, Console& console);

// What the flag means to this command, in one line.
[[nodiscard]] std::string flag_help(const Flag& flag, const Subcommand& command);

// The forms of a call, and how to get help.
[[nodiscard]] std::string usage_text(std::string_view program, const Subcommand& command);

// The forms of a call, and every flag.
[[nodiscard]] std::string help_text(std::string_view program, const Subcommand& command = scoring_command());

}  // namespace acuity

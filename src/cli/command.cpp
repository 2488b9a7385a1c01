#include "cli/command.h"

#include <fmt/core.h>

#include <filesystem>
#include <new>

#include "acuity/version.h"
#include "cli/check_command.h"
#include "cli/command_line.h"
#include "cli/console.h"
#include "cli/listings.h"
#include "cli/run.h"
#include "cli/saved_logs.h"

namespace acuity {
namespace {

// libvmaf's exit codes.
constexpr int kBadUsage = 1;
constexpr int kCannotScore = 234;
constexpr int kCannotSetUp = 255;
// Acuity's own. 2 is taken by `acuity check`.
constexpr int kBelowThreshold = 3;

int exit_code(ErrorKind kind) {
  if (kind == ErrorKind::usage) return kBadUsage;
  return kind == ErrorKind::broken_input || kind == ErrorKind::unsupported ? kCannotScore : kCannotSetUp;
}

int exit_code(const Ending& ending) {
  if (ending.failure) return exit_code(*ending.failure);
  return ending.below_threshold ? kBelowThreshold : 0;
}

// Returns the exit code.
int perform(const Request& request, std::string_view program, Console& console) {
  switch (request.action) {
    case Action::score:
      return exit_code(run_scoring(request, console));
    case Action::help:
      Console::print(help_text(program));
      break;
    case Action::version:
      console.note(request.comparison.as_libvmaf
                       ? fmt::format("{}\n", kLibvmafVersion)
                       : fmt::format("acuity {} (scores as libvmaf {})\n", version(), kLibvmafVersion));
      break;
    case Action::list_devices:
      Console::print(describe_backends(list_backends()));
      break;
    case Action::list_features:
      Console::print(describe_features(list_features()));
      break;
    case Action::list_models:
      Console::print(describe_models(list_models()));
      break;
  }
  return 0;
}

}  // namespace

int run_command(const std::vector<std::string>& arguments) {
  const bool as_libvmaf = !arguments.empty() && std::filesystem::path(arguments[0]).filename() == "vmaf";
  const std::string program = as_libvmaf ? "vmaf" : "acuity";
  Console console(program);
  std::string subcommand;
  try {
    const auto flags = std::span(arguments).subspan(arguments.empty() ? 0 : 1);
    const std::string word = as_libvmaf || flags.empty() ? "" : flags[0];
    if (word == "check") return run_check_command(flags.subspan(1), console);
    if (word == "merge" || word == "report") {
      subcommand = word;
      return exit_code((word == "merge" ? run_merge_command : run_report_command)(flags.subspan(1), console));
    }
    return perform(parse_command_line(flags, as_libvmaf), program, console);
  } catch (const Error& error) {
    console.error(error.what());
    if (error.kind() == ErrorKind::usage && !subcommand.empty()) {
      console.note(fmt::format("\n'acuity {} --help' lists the options.\n", subcommand));
    } else if (error.kind() == ErrorKind::usage) {
      console.note(fmt::format("\n{}", as_libvmaf ? help_text(program) : usage_text(program)));
    }
    return exit_code(error.kind());
  } catch (const std::bad_alloc&) {
    console.error("out of memory");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  return kCannotSetUp;
}

}  // namespace acuity

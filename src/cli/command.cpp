#include "cli/command.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <new>

#include "acuity/version.h"
#include "cli/command_line.h"
#include "cli/console.h"
#include "cli/subcommands.h"
#include "core/os/mapping.h"
#include "core/os/places.h"
#include "core/text.h"
#include "input/address.h"

namespace acuity {
namespace {

// libvmaf's exit codes.
constexpr int kBadUsage = 1;
constexpr int kCannotScore = 234;
constexpr int kCannotSetUp = 255;
// Acuity's own.
constexpr int kCheckFailed = 2;
constexpr int kBelowThreshold = 3;

int exit_code(ErrorKind kind) {
  if (kind == ErrorKind::usage) return kBadUsage;
  return kind == ErrorKind::broken_input || kind == ErrorKind::unsupported ? kCannotScore : kCannotSetUp;
}

int exit_code(const Ending& ending) {
  if (ending.failure) return exit_code(*ending.failure);
  if (ending.check_failed) return kCheckFailed;
  return ending.below_threshold ? kBelowThreshold : 0;
}

std::string describe_backends(std::span<const BackendInfo> backends) {
  std::string text;
  for (const BackendInfo& backend : backends) {
    const std::string_view name = to_string(backend.backend);
    if (backend.devices.empty()) text += fmt::format("{:7} -  {}\n", name, printable(backend.problem));
    for (const DeviceInfo& device : backend.devices) {
      text += fmt::format("{:7} {}  {}", name, device.index, printable(device.name));
      if (device.software) text += " (software: used only when asked for)";
      if (!device.problem.empty()) text += fmt::format(" (cannot be used: {})", printable(device.problem));
      text += '\n';
    }
  }
  return text;
}

std::string describe_features(std::span<const FeatureInfo> features) {
  std::string text;
  for (const FeatureInfo& feature : features) {
    text += fmt::format("{}{} ({}): {}\n", text.empty() ? "" : "\n", feature.name,
                        feature.runs_on_gpu ? "CPU and GPU" : "CPU only", feature.summary);
    for (const OptionInfo& option : feature.options) {
      text += fmt::format("  {} ({}{}{}; default {})\n", option.name, option.type,
                          option.allowed.empty() ? "" : ": ", option.allowed,
                          option.default_value.empty() ? "none" : option.default_value);
      if (!option.help.empty()) text += fmt::format("      {}\n", option.help);
    }
  }
  return text;
}

std::string describe_models(std::span<const BuiltinModelInfo> models) {
  std::size_t width = 0;
  for (const BuiltinModelInfo& model : models) width = std::max(width, model.version.size());
  std::string text;
  for (const BuiltinModelInfo& model : models) {
    text += fmt::format("{:{}}  {}{}\n", model.version, width, model.summary,
                        model.available ? "" : " (not installed)");
  }
  return text;
}

// Returns the exit code.
int perform(const Subcommand& command, Draft draft, std::string_view program, Console& console) {
  const Request& request = draft.request;
  switch (request.action) {
    case Action::score:
      return exit_code(command.run(draft, console));
    case Action::help:
      Console::print(help_text(program, command));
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

std::span<const ExitCode> exit_codes() {
  static constexpr std::array<ExitCode, 7> kCodes{{
      {"0", "success, also with warnings"},
      {"1", "a mistake in the command line"},
      {"2", "acuity check has failed"},
      {"3", "a floor or ceiling is missed, or a target is out of reach"},
      {"130, 143", "interrupted"},
      {"234", "an input has no frames, is damaged or cannot be measured"},
      {"255", "any other failure: of an input, model, device, encoder or output"},
  }};
  return kCodes;
}

int run_command(const std::vector<std::string>& arguments, std::shared_ptr<void>* remains) {
  const bool as_libvmaf = !arguments.empty() && os::program_name(arguments[0]) == "vmaf";
  const std::string program = as_libvmaf ? "vmaf" : "acuity";
  os::allow_mappings();
  Console console(program);
  auto rest = std::span(arguments).subspan(arguments.empty() ? 0 : 1);
  const Subcommand* command = &scoring_command();
  for (const Subcommand& named : subcommands()) {
    if (!as_libvmaf && !rest.empty() && rest.front() == named.name) command = &named;
  }
  if (!command->name.empty()) rest = rest.subspan(1);
  try {
    Draft draft = read_arguments(rest, command->use, as_libvmaf);
    if (command == &scoring_command()) draft.request.comparison.remains = remains;
    return perform(*command, std::move(draft), program, console);
  } catch (const Error& error) {
    console.error(redacted(error.what()));  // it may quote any argument
    if (error.kind() == ErrorKind::usage)
      console.note('\n' + (as_libvmaf ? help_text(program) : usage_text(program, *command)));
    return exit_code(error.kind());
  } catch (const std::bad_alloc&) {
    console.error("out of memory");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  return kCannotSetUp;
}

}  // namespace acuity

#include "cli/check_command.h"

#include "cli/check/check.h"
#include "cli/check/report.h"
#include "cli/command_line.h"

namespace acuity {
namespace {

constexpr int kCheckFailed = 2;
// The frames are held in memory, so that pipes too can be scored many times.
constexpr int kCheckedFrames = 10;

constexpr std::array<std::string_view, 14> kCheckFlags{
    "reference", "distorted", "width",         "height",     "pixel_format", "bitdepth", "frame_cnt",
    "backend",   "device",    "vulkan_device", "hip_device", "sycl_device",  "json",     "help"};

constexpr std::string_view kCheckHelp = R"(Usage: acuity check [options] [-r REFERENCE -d DISTORTED]
Runs every GPU metric five times on every device, and compares with the CPU.
Without a pair of videos it generates pictures that reach every kernel.

  -r FILE -d FILE             check on this pair; raw video needs -w, -h, -p and -b
      --frame_cnt N           on its first N frames (default 10)
      --backend NAME          only the devices of cuda, vulkan, hip or sycl
      --device N              only this device; see acuity --list_devices
      --json                  print the report as JSON
      --help                  print this text

The exit code is 0 if all scores have the CPU's bits. It is 2 if one differs, if
a device fails, or if there is no device.
)";

}  // namespace

int run_check_command(std::span<const std::string> arguments, Console& console) {
  const Draft draft = parse_some_flags(arguments, kCheckFlags);
  const ComparisonRequest& request = draft.request.comparison;
  if (draft.request.action == Action::help) {
    Console::print(kCheckHelp);
    return 0;
  }
  if (request.settings.backend == Backend::cpu) {
    throw Error(ErrorKind::usage, "the check compares devices with the CPU, so --backend must name another");
  }

  check::Scope scope{.backend = request.settings.backend, .device = request.settings.device};
  if (draft.reference) {
    const WarningSink warn = [&console](const std::string& text) { console.warning(text); };
    MatchedPair inputs(request, warn);
    scope.samples.push_back(check::read_sample(inputs, request.frame_limit.value_or(kCheckedFrames)));
  }
  const check::Report report = check::run(std::move(scope));
  Console::print(draft.log_format ? check::as_json(report) : check::as_table(report));
  return report.passed() ? 0 : kCheckFailed;
}

}  // namespace acuity

// `acuity check`: compares every device with the CPU.
#include "cli/check/check.h"
#include "cli/subcommands.h"

namespace acuity {
namespace {

// The frames are held in memory, so that pipes too can be scored many times.
constexpr int kCheckedFrames = 10;

}  // namespace

Ending run_check_command(Draft& draft, Console& console) {
  const ComparisonRequest& request = draft.request.comparison;
  if (!draft.files.empty()) throw Error(ErrorKind::usage, "'" + draft.files.front() + "' belongs to no flag");
  if (draft.reference || !draft.distorted.empty() || draft.width || draft.height || draft.chroma ||
      draft.bits || request.frame_limit) {
    settle_inputs(draft);
  }
  settle_backend(draft);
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
  return {.check_failed = !report.passed()};
}

}  // namespace acuity

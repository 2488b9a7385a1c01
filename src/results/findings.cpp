#include "results/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "results/pairing_text.h"

namespace acuity {
namespace {

constexpr std::string_view kStrictMark = " (an error under --strict)";
constexpr std::string_view kOutOfStep = " is out of step: ";
constexpr std::string_view kOtherPictures = " does not show all of the reference: ";

// Where the pairs stay as given, nothing that shifts them is harmless.
FindingCode code_of(const PairingFault& fault, Align align) {
  const bool corrected = align == Align::follow;
  switch (fault.kind) {
    case PairingFault::Kind::dropped:
      return fault.reference_frame == 0 ? FindingCode::late : FindingCode::dropped;
    case PairingFault::Kind::repeated:
      return FindingCode::repeated;
    case PairingFault::Kind::extra:
      return fault.reference_frame == 0 && corrected ? FindingCode::leader : FindingCode::repeated;
    case PairingFault::Kind::leader:
      return corrected ? FindingCode::leader : FindingCode::repeated;
    case PairingFault::Kind::reference_leader:
      return corrected ? FindingCode::leader : FindingCode::late;
    case PairingFault::Kind::retimed:
    case PairingFault::Kind::skipped:
      return corrected ? FindingCode::rate : FindingCode::dropped;
    case PairingFault::Kind::frozen:
      return FindingCode::frozen;
    case PairingFault::Kind::unrelated:
      break;
  }
  return FindingCode::unrelated;
}

FrameRange missing_end(const RunDescription& run) {
  return {run.range.end, std::max(run.range.end, run.reference_frames.value_or(0))};
}

std::optional<std::string> warning_of_faults(const RunDescription& run) {
  const Pairing& pairing = run.pairing;
  const auto counts = [&](const PairingFault& fault) {
    const FindingCode code = code_of(fault, pairing.align);
    return is_defect(code) && std::ranges::count(run.allowed, to_string(code)) == 0;
  };
  const auto first = std::ranges::find_if(pairing.faults, counts);
  if (first == pairing.faults.end()) return std::nullopt;
  const auto more = std::ranges::count_if(pairing.faults, counts) - 1;
  const std::string faults =
      to_string(*first) + (more == 0 ? "" : fmt::format(", and {} more fault{}", more, more == 1 ? "" : "s"));
  const auto keeps_time = [](const PairingFault& fault) {
    return fault.kind == PairingFault::Kind::frozen || fault.kind == PairingFault::Kind::unrelated;
  };
  if (std::ranges::all_of(pairing.faults, keeps_time))
    return fmt::format("{}{}{}", run.distorted.name, kOtherPictures, faults);
  if (pairing.align == Align::follow)
    return fmt::format("{}{}{}. The right frames are compared", run.distorted.name, kOutOfStep, faults);
  return fmt::format("{}{}{}. Wrong frames are compared; --align auto pairs the right ones",
                     run.distorted.name, kOutOfStep, faults);
}

}  // namespace

std::vector<Finding> findings_of(const RunResult& result) {
  if (!result.description) return {};
  const RunDescription& run = *result.description;
  std::vector<Finding> findings;
  for (const auto& [code, text] : run.observations) findings.push_back({code, run.range, text});
  // A variable rate skips frames all the time, so that is one finding.
  Finding skips{FindingCode::rate, {0, 0}};
  std::int64_t skipped = 0;
  for (const PairingFault& fault : run.pairing.faults) {
    const FindingCode code = code_of(fault, run.pairing.align);
    if (code == FindingCode::rate && fault.kind == PairingFault::Kind::skipped) {
      skips.frames = {skipped == 0 ? fault.first() : skips.frames.first, fault.end()};
      skipped += fault.count;
    } else {
      findings.push_back({code,
                          {fault.first(), fault.covers_reference_frames() ? fault.end() : fault.first()},
                          to_string(fault)});
    }
  }
  skips.text = fmt::format("the encode's time stamps pass over {} of the reference's frames", skipped);
  if (skipped > 0) findings.push_back(skips);
  if (run.ends_early) {
    findings.push_back(
        {FindingCode::short_encode, missing_end(run),
         fmt::format("the encode ends after {} {}", run.range.end,
                     run.reference_frames ? fmt::format("of the reference's {} frames", *run.reference_frames)
                                          : "frames, before the reference")});
  }
  return findings;
}

Coverage coverage_of(const RunResult& result) {
  Coverage coverage{result.scores.rows(), result.scores.rows()};
  if (!result.description) return coverage;
  const RunDescription& run = *result.description;
  const bool has_rates = run.pairing.by_time && run.reference.rate && run.distorted.rate;
  const double share =
      has_rates ? std::min(run.distorted.rate->value() / run.reference.rate->value(), 1.0) : 1;
  const auto expect = [&](std::int64_t first, std::int64_t end) {
    const auto sampled_before = [&run](std::int64_t frame) {
      return (frame + run.subsample - 1) / run.subsample;
    };
    coverage.expected +=
        std::llround(std::ceil(share * static_cast<double>(sampled_before(end) - sampled_before(first))));
  };
  for (const PairingFault& fault : run.pairing.faults) {
    if (fault.kind == PairingFault::Kind::dropped && run.pairing.align == Align::follow)
      expect(fault.first(), fault.end());
  }
  if (run.ends_early) expect(run.range.end, missing_end(run).end);
  return coverage;
}

bool is_about_faults(const std::string& warning) {
  return warning.find(kOutOfStep) != std::string::npos || warning.find(kOtherPictures) != std::string::npos;
}

Error strict_failure(const std::string& warning) {
  return {ErrorKind::input, warning + std::string(kStrictMark)};
}

bool has_only_failed_strictly(const RunResult& result) {
  return result.failure && result.failure->ends_with(kStrictMark);
}

void settle_warnings(RunResult& result) {
  if (!result.description) return;
  std::erase_if(result.warnings, is_about_faults);
  if (const std::optional<std::string> warning = warning_of_faults(*result.description))
    result.warnings.push_back(*warning);
  if (has_only_failed_strictly(result)) result.failure.reset();
  if (result.description->strict && !result.failure && !result.warnings.empty()) {
    result.failure = strict_failure(result.warnings.front()).what();
    result.failure_kind = ErrorKind::input;
  }
}

}  // namespace acuity

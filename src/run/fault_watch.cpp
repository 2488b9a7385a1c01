#include "run/fault_watch.h"

#include <fmt/core.h>

#include "results/pairing_text.h"

namespace acuity {
namespace {

// Pairs that are left as they are drift apart with each fault, and the signatures between them pile up.
constexpr std::size_t kMostCheckedFaults = 200;
constexpr std::int64_t kLongestForeignRun = 24;  // frames; a shorter one may be an overlay or a broken scene

}  // namespace

FaultWatch::FaultWatch(Ladder& ladder, LadderRung& rung, std::int64_t first_frame)
    : ladder_(ladder), rung_(rung) {
  const Pairing& pairing = rung.result.description->pairing;
  if (pairing.align == Align::warn) checker_.emplace(first_frame, pairing.by_time);
}

void FaultWatch::add_reference(const Signature& signature) { checker_->add_reference(signature); }

void FaultWatch::add_partner(std::int64_t encode_frame, const Signature& signature) {
  checker_->add_encode(encode_frame, checker_->reference_end() - 1, signature);
  check();
}

void FaultWatch::check() {
  while (!gave_up_ && checker_->decide()) gave_up_ = checker_->faults().size() >= kMostCheckedFaults;
}

void FaultWatch::finish() {
  if (checker_) {
    checker_->end_reference();
    checker_->end_encode();
    check();
  }
  const Aligner* const aligner = checker_ ? &*checker_ : rung_.finder->aligner();
  if (aligner == nullptr) return;
  const std::string& name = rung_.frames->info().name;
  if (const auto [first, count] = aligner->longest_foreign_run(); count > kLongestForeignRun) {
    ladder_.warn(&rung_,
                 fmt::format("frames {} to {} of {} look like no reference frame within {} of their place; "
                             "it may be another video, cropped, or further out of step",
                             first, first + count - 1, name, Aligner::kReach));
  }

  Pairing& pairing = rung_.result.description->pairing;
  pairing.faults = aligner->faults();
  if (pairing.faults.empty()) return;
  const std::size_t more = pairing.faults.size() - 1;
  const std::string faults = to_string(pairing.faults.front()) +
                             (more == 0 ? ""
                                        : fmt::format(", and {}{} more fault{}", gave_up_ ? "at least " : "",
                                                      more, more == 1 ? "" : "s"));
  ladder_.warn(
      &rung_,
      checker_ ? fmt::format(
                     "{} is out of step: {}. Wrong frames are compared; --align auto pairs the right ones{}",
                     name, faults, pairing.by_time ? ", or --pair_by frame if a rate is mislabelled" : "")
               : fmt::format("{} is out of step: {}. The scores leave this out", name, faults));
}

}  // namespace acuity

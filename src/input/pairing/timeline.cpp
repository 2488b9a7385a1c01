#include "input/pairing/timeline.h"

#include <algorithm>
#include <cmath>

namespace acuity {
namespace {

// A longer gap is more likely a clock that was set. If frames are missing there, the pictures show it.
constexpr double kLongestGap = 300;  // in reference frames

double period_of(const Track& track) { return 1 / track.frames().info().rate.value_or(Fraction{}).value(); }

}  // namespace

bool rates_differ(const SourceInfo& a, const SourceInfo& b) {
  constexpr double kTolerance = 0.002;
  return a.rate && b.rate && std::abs(a.rate->value() / b.rate->value() - 1) > kTolerance;
}

Timeline::Timeline(Track& reference, Track& encode, bool by_time)
    : reference_(reference),
      encode_(encode),
      by_time_(by_time && reference.frames().info().rate && encode.frames().info().rate),
      changes_rate_(by_time_ && rates_differ(reference.frames().info(), encode.frames().info())),
      reference_period_(period_of(reference)),
      encode_period_(period_of(encode)) {}

double Timeline::position_of(std::int64_t encode_frame, double time) const {
  return by_time_ ? time / reference_period_ : static_cast<double>(encode_frame);
}

double Timeline::reference_time(std::int64_t frame) const {
  for (std::int64_t known = frame; known >= 0 && known > frame - 2 * static_cast<std::int64_t>(kLongestGap);
       --known) {
    if (const Signature* const signature = reference_.at(known))
      return signature->time + static_cast<double>(frame - known) * reference_period_;
  }
  return static_cast<double>(frame) * reference_period_;
}

Proposal Timeline::starting_at(const Pair& pair) const {
  const Signature* const encoded = by_time_ ? encode_.at(pair.encode) : nullptr;
  Proposal proposal{pair, encoded != nullptr ? reference_time(pair.reference) - encoded->time : 0};
  // FFmpeg's fps filter shows the last frame before the middle of each new one. Until the pictures tell of
  // another phase, that is the likeliest.
  if (const double half = usual_step() / 2; changes_rate_ && pair.encode == 0) {
    proposal.lead += (half - std::ceil(half - 1e-6) + 0.5) * reference_period_ - 2 * kTimeTie;
  }
  return proposal;
}

std::optional<Proposal> Timeline::after(const Proposal& last) const {
  const Pair next{last.pair.reference + 1, last.pair.encode + 1};
  const Signature* const encoded = encode_.at(next.encode);
  if (encoded == nullptr) return std::nullopt;
  const Signature* const before = encode_.at(last.pair.encode);
  if (!by_time_ || before == nullptr) return starting_at(next);

  const double interval = encoded->time - before->time;
  const double reference_interval =
      std::max(reference_time(next.reference) - reference_time(last.pair.reference), 1e-9);
  const bool in_rhythm = std::abs(interval - reference_interval) < 2 * kTimeTie + 0.1 * reference_period_;
  if ((in_rhythm && !changes_rate_) || interval > kLongestGap * reference_period_) return starting_at(next);

  Proposal proposal{{last.pair.reference, next.encode}, last.lead};
  std::int64_t& nearest = proposal.pair.reference;
  const double due = encoded->time + last.lead + kTimeTie;
  const auto longest = last.pair.reference + static_cast<std::int64_t>(kLongestGap);
  while (nearest < longest && reference_time(nearest) + reference_time(nearest + 1) <= 2 * due) ++nearest;
  const double ratio = std::min(interval / reference_interval, kLongestGap);
  const std::int64_t step = nearest - last.pair.reference;
  proposal.least_step = ratio < 1 || step == 0 ? 0 : 1;
  // Halving a rate may also slip by one frame, as from 59.94 to 30.
  proposal.most_step = std::max<std::int64_t>({step, 1, std::llround(std::ceil(ratio - 0.002))}) +
                       (changes_rate_ && ratio > 1.5 ? 1 : 0);
  proposal.after_gap = interval > (changes_rate_ ? 2.5 : 1.5) * encode_period_;
  return proposal;
}

Proposal Timeline::rounded_to(Proposal proposal, std::int64_t reference_frame) const {
  if (reference_frame == proposal.pair.reference) return proposal;
  proposal.pair.reference = reference_frame;
  const double exact = starting_at(proposal.pair).lead;
  const double slack = changes_rate_ ? std::max(0.45 * reference_period_ - kTimeTie, 0.0) : 0;
  proposal.lead = std::clamp(proposal.lead, exact - slack, exact + slack);
  return proposal;
}

}  // namespace acuity

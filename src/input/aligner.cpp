#include "input/aligner.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace acuity {
namespace {

// Costs are natural logarithms of a ratio of distances: a frame's to a partner, over that to its nearest.
constexpr float kHarmlessRatio = 3;  // what coding noise and lagging blocks explain
constexpr float kFaultCost = 1.5F;   // for each jump, and each run of frames without a partner
// These only choose among ways that are otherwise equal. Over the whole look-ahead they stay below a fault.
constexpr float kHarmlessWeight = 0.01F;
constexpr float kSurplusCost = 0.002F;
constexpr float kUnrelatedCost = 0.006F;  // for pairing a frame that looks like none

// Pictures further apart are unrelated, and none of them is nearer than another. It is a correlation of 0.85.
constexpr float kUnrelated = 0.3F * Signature::kSpread * Signature::kSpread;
constexpr float kForeign = Signature::kSpread * Signature::kSpread;  // a correlation of 0.5
constexpr float kRoundingLevels = 0.2F;  // in 8-bit steps: differences of means that any encode may have
constexpr float kErasedLevels = 2;       // what a flat frame may have lost besides

// The distance that means nothing. Coding erases a faint picture, as in a fade, which then looks like the
// flattest reference frame. The cube confines that allowance to frames with a spread of a few steps.
float coding_noise(const Signature& encoded) {
  const float flatness = encoded.flatness();
  const float noise = (kRoundingLevels + kErasedLevels * flatness * flatness * flatness) * encoded.level;
  return noise * noise;
}

float cost_of(float ratio) {
  return kHarmlessWeight * std::log(std::min(ratio, kHarmlessRatio)) +
         std::log(std::max(ratio / kHarmlessRatio, 1.0F));
}

// The cheapest way to a state, and the partner that it gives the first frame.
struct Way {
  float cost = std::numeric_limits<float>::infinity();
  std::int64_t first_partner = 0;

  void consider(const Way& other, float added) {
    if (other.cost + added < cost) *this = {other.cost + added, other.first_partner};
  }
};

}  // namespace

Aligner::Aligner(std::int64_t first_reference_frame, bool by_time)
    : by_time_(by_time), first_held_(first_reference_frame), last_partner_(first_reference_frame - 1) {}

void Aligner::add_encode(std::int64_t frame, std::int64_t expected_partner, const Signature& signature) {
  waiting_.push_back({frame, expected_partner, signature});
  fill_look_ahead();
}

bool Aligner::look_ahead_is_full() const {
  return !pending_.empty() && pending_.back().expected - pending_.front().expected >= kLookAhead;
}

void Aligner::fill_look_ahead() {
  for (; !waiting_.empty() && !look_ahead_is_full(); waiting_.pop_front())
    pending_.push_back(std::move(waiting_.front()));
}

bool Aligner::wants_encode() const { return !encode_ended_ && !look_ahead_is_full(); }

bool Aligner::wants_reference() const {
  return !reference_ended_ && !pending_.empty() && reference_end() <= in_step(pending_.back()) + kReach;
}

void Aligner::compare(Pending& pending) const {
  if (pending.distances.empty()) {
    pending.first_compared = first_held_;
    pending.nearest = std::numeric_limits<float>::infinity();
  }
  const float noise = coding_noise(pending.signature);
  const std::int64_t end = std::min(reference_end(), in_step(pending) + kReach + 1);
  for (std::int64_t frame = pending.first_compared + std::ssize(pending.distances); frame < end; ++frame) {
    const float apart = distance(pending.signature, references_[frame - first_held_]);
    pending.distances.push_back(std::min(apart + noise, kUnrelated));
    pending.foreign = pending.foreign && apart > kForeign;
    pending.nearest = std::min(pending.nearest, pending.distances.back());
  }
}

// A frame beyond those compared stands in for the outermost: the encode may start earlier or end later.
float Aligner::excess(const Pending& pending, std::int64_t reference) {
  const std::int64_t index =
      std::clamp<std::int64_t>(reference - pending.first_compared, 0, std::ssize(pending.distances) - 1);
  return pending.distances[index] / pending.nearest;
}

// Spares nearly all frames the search: no way with a fault can be cheaper than this one.
bool Aligner::step_is_plausible() const {
  float cost = 0;
  for (const Pending& pending : pending_) {
    const float ratio = excess(pending, in_step(pending));
    if (ratio > 1) cost += cost_of(ratio);
  }
  return cost <= kFaultCost;
}

// Dynamic programming over the pending frames. A state is the last reference frame used, and whether the
// last encode frame was left over. Returns last_partner_ if the first frame is.
std::int64_t Aligner::cheapest_partner() const {
  const auto states = static_cast<std::size_t>(in_step(pending_.back()) + kReach + 1 - last_partner_);
  std::vector<Way> paired(states);
  std::vector<Way> surplus(states);
  (in_surplus_ ? surplus : paired)[0].cost = 0;
  std::int64_t previous = last_partner_;
  for (const Pending& pending : pending_) {
    const auto step = static_cast<std::size_t>(in_step(pending) - previous);
    previous = in_step(pending);
    const std::int64_t jump_end = pending.first_compared + std::ssize(pending.distances);
    std::vector<Way> next_paired(states);
    std::vector<Way> next_surplus(states);
    Way any_before;
    for (std::size_t state = 0; state < states; ++state) {
      const std::int64_t reference = last_partner_ + static_cast<std::int64_t>(state);
      if (state >= step && (reference < jump_end || jump_end == reference_end())) {
        next_paired[state].consider(paired[state - step], 0);
        next_paired[state].consider(surplus[state - step], 0);
      }
      if (reference < jump_end) next_paired[state].consider(any_before, kFaultCost);
      next_surplus[state].consider(surplus[state], kSurplusCost);
      // Of a first frame that is doubled, the second copy is the one too many.
      next_surplus[state].consider(paired[state],
                                   kFaultCost + (state == 0 && !has_paired_ ? 2 : 1) * kSurplusCost);
      any_before.consider(paired[state], 0);
      any_before.consider(surplus[state], 0);

      const float cost = cost_of(excess(pending, reference));
      if (pending.nearest >= kUnrelated) next_paired[state].cost += kUnrelatedCost;
      for (Way* way : {&next_paired[state], &next_surplus[state]}) {
        way->cost += cost;
        if (&pending == &pending_.front()) way->first_partner = reference;
      }
    }
    paired = std::move(next_paired);
    surplus = std::move(next_surplus);
  }
  Way best;
  for (const std::vector<Way>* ways : {&paired, &surplus}) {
    for (const Way& way : *ways) best.consider(way, 0);
  }
  return best.first_partner;
}

void Aligner::record(const Pending& pending, std::int64_t partner) {
  using Kind = PairingFault::Kind;
  const std::int64_t jump = partner - in_step(pending);
  if (partner == last_partner_) {
    const bool repeats =
        has_paired_ && pending.nearest < kUnrelated && excess(pending, partner) <= kHarmlessRatio;
    const Kind kind = repeats ? Kind::repeated : Kind::extra;
    if (in_surplus_ && faults_.back().kind == kind) {
      ++faults_.back().count;
    } else {
      faults_.push_back({kind, repeats ? partner : partner + 1, pending.frame});
    }
  } else if (jump != 0) {
    faults_.push_back(by_time_ ? PairingFault{Kind::retimed, partner, pending.frame, std::abs(jump)}
                               : PairingFault{Kind::dropped, last_partner_ + 1, pending.frame, jump});
  }
}

std::optional<Aligner::Decision> Aligner::decide() {
  if (pending_.empty() || references_.empty() || wants_encode() || wants_reference()) return std::nullopt;
  for (Pending& pending : pending_) compare(pending);
  const Pending& first = pending_.front();
  const std::int64_t partner = step_is_plausible() ? in_step(first) : cheapest_partner();
  if (partner >= reference_end() || last_partner_ + 1 == reference_end()) return std::nullopt;

  record(first, partner);
  in_surplus_ = partner == last_partner_;
  has_paired_ = has_paired_ || !in_surplus_;
  const bool foreign = !in_surplus_ && first.foreign;
  foreign_ = {foreign_.count > 0 ? foreign_.first : first.frame, foreign ? foreign_.count + 1 : 0};
  if (foreign_.count > longest_foreign_.count) longest_foreign_ = foreign_;
  offset_ = partner - first.expected;
  last_partner_ = partner;
  const Decision decision{first.frame, in_surplus_ ? std::nullopt : std::optional(partner)};
  pending_.pop_front();
  fill_look_ahead();
  for (; first_held_ < last_partner_; ++first_held_) references_.pop_front();
  return decision;
}

}  // namespace acuity

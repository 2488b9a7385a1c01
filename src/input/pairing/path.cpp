#include "input/pairing/path.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace acuity {
namespace {

constexpr std::int64_t kPathReach = 32;  // the most frames that a path may drop

// Costs are natural logarithms of distances, so only ratios count.
constexpr float kFaultCost = 1.5F;     // for each jump, and each run of frames that hold a picture
constexpr float kRoundingCost = 0.2F;  // for another step that a change of rate allows
constexpr float kOpeningCost = 0.3F;
constexpr Reluctance kRoundingReluctance{1.1F, 1.3F};
constexpr float kHoldCost = 0.002F;  // only chooses among ways that are otherwise equal
constexpr float kNever = std::numeric_limits<float>::infinity();

// The cheapest way to a state, and the state before. State 2 n has reached reference frame n of those in
// reach, and 2 n + 1 is holding it.
struct Way {
  float cost = kNever;
  std::size_t from = 0;

  void consider(float other_cost, std::size_t state) {
    if (other_cost < cost) *this = {other_cost, state};
  }
};

std::vector<Way> step_on(const std::vector<Way>& before, const Proposal& proposal, std::int64_t step,
                         float jump_cost) {
  std::vector<Way> ways(before.size());
  Way any_before;
  for (std::int64_t frame = 0; frame < std::ssize(before) / 2; ++frame) {
    const auto state = static_cast<std::size_t>(2 * frame);
    for (std::int64_t taken = proposal.least_step; taken <= std::min(proposal.most_step, frame); ++taken) {
      for (const std::size_t holding : {0, 1}) {
        const std::size_t from = state - 2 * static_cast<std::size_t>(taken) + holding;
        ways[state + (taken == 0 ? holding : 0)].consider(
            before[from].cost + (taken == step ? 0 : kRoundingCost), from);
      }
    }
    ways[state].consider(any_before.cost + jump_cost, any_before.from);
    ways[state + 1].consider(before[state + 1].cost + kHoldCost, state + 1);
    ways[state + 1].consider(before[state].cost + kFaultCost, state);
    for (const std::size_t from : {state, state + 1}) any_before.consider(before[from].cost, from);
  }
  return ways;
}

}  // namespace

std::optional<float> Distances::of(const Pair& pair) {
  std::unordered_map<std::int64_t, float>& row = known_[pair.encode];
  if (const auto known = row.find(pair.reference); known != row.end()) return known->second;
  const Signature* const encoded = timeline_.encode().at(pair.encode);
  const Signature* const reference = timeline_.reference().at(pair.reference);
  if (encoded == nullptr || reference == nullptr) return std::nullopt;
  return row[pair.reference] = distance(*encoded, *reference) + encoded->noise;
}

// A starved encode erases a faint picture, and in a fade makes blocks of it.
bool Distances::is_foreign(const Pair& pair) {
  constexpr float kFaintLevel = 1.0F / (24 * 24);  // at a spread of 24 steps
  constexpr float kFading = 0.05F;                 // the change of variance in a frame
  const std::optional<float> apart = of(pair);
  if (!apart) return false;
  const Signature& encoded = *timeline_.encode().at(pair.encode);
  if (*apart - 1.5F * encoded.noise <= kForeign) return false;
  const Signature* const reference = timeline_.reference().at(pair.reference);
  if (reference == nullptr || reference->level <= kFaintLevel) return true;
  if (encoded.is_flat) return false;
  const float level = reference->level;
  const Signature* const next = timeline_.reference().at(pair.reference + 1);
  return next == nullptr || std::abs(next->level / level - 1) < kFading;
}

float Distances::sharpness(const Pair& pair) {
  const float own = of(pair).value_or(kForeign);
  float sum = 0;
  float count = 0;
  // No short loop has all of these for whole periods.
  for (const int shift : {3, 5, 8}) {
    if (const std::optional<float> other = of({pair.reference + shift, pair.encode})) {
      sum += *other;
      ++count;
    }
  }
  return count > 0 && own < kUnlike ? sum / count / own : 1;
}

Path cheapest_path(const Timeline& timeline, Distances& distances, const Proposal& first,
                   std::int64_t last_shown, const Reluctance& reluctance) {
  Path path;
  for (std::optional<Proposal> next = first; next;
       next = path.proposed.size() < kPathFrames ? timeline.after(*next) : std::nullopt) {
    path.proposed.push_back(*next);
  }
  const std::int64_t reach_end = path.proposed.back().pair.reference + kPathReach + 1;
  std::int64_t end = last_shown + 1;
  while (end < reach_end && timeline.reference().at(end) != nullptr) ++end;

  // Frames beyond the reference's ends look like its outermost, since the encode may start earlier or end
  // later.
  std::vector<std::vector<Way>> ways(1,
                                     std::vector<Way>(2 * static_cast<std::size_t>(reach_end - last_shown)));
  ways[0][0].cost = 0;
  std::int64_t proposed_before = last_shown;
  for (const Proposal& proposal : path.proposed) {
    std::vector<Way> next = step_on(ways.back(), proposal, proposal.pair.reference - proposed_before,
                                    reluctance.at_opening && ways.size() == 1 ? kOpeningCost : kFaultCost);
    proposed_before = proposal.pair.reference;
    const float ahead = std::log(proposal.is_regular() ? reluctance.ahead : kRoundingReluctance.ahead);
    const float behind = std::log(proposal.is_regular() ? reluctance.behind : kRoundingReluctance.behind);
    for (std::size_t state = 0; state < next.size(); state += 2) {
      const std::int64_t frame = last_shown + static_cast<std::int64_t>(state / 2);
      const float apart =
          distances.of({std::max<std::int64_t>(std::min(frame, end - 1), 0), proposal.pair.encode})
              .value_or(kUnlike);
      const std::int64_t off = frame - proposal.pair.reference;
      float cost = std::log(std::min(apart, kUnlike)) + (off > 0 ? ahead : off < 0 ? behind : 0);
      if (frame < 0) cost = kNever;
      next[state].cost += cost;
      next[state + 1].cost += cost;
    }
    ways.push_back(std::move(next));
  }

  const auto best = std::ranges::min_element(ways.back(), {}, &Way::cost);
  path.cost = best->cost;
  path.shown.resize(path.proposed.size());
  auto state = static_cast<std::size_t>(best - ways.back().begin());
  for (std::size_t index = path.shown.size(); index > 0; state = ways[index--][state].from) {
    path.shown[index - 1] = last_shown + static_cast<std::int64_t>(state / 2);
  }
  return path;
}

}  // namespace acuity

#include "input/pairing/far_search.h"

#include <algorithm>
#include <cmath>
#include <deque>

namespace acuity {
namespace {

constexpr int kRunFrames = 8;        // of the encode, which must all fit
constexpr float kSharpRun = 2.5F;    // how many times further a true run is from those a few frames off
constexpr float kEqualRuns = 1.5F;   // runs within this ratio are equally good, as in a loop
constexpr float kStillMatch = 0.1F;  // the distance within which a still scene counts as found
constexpr int kNearlyInStep = 4;     // in frames; so small a shift is left to the path

// The frames of one clip that have been searched.
struct Searched {
  Track& track;
  std::int64_t first;
  std::deque<CoarseSignature> frames;
  bool ended = false;
  bool out_of_reach = false;

  // A clip without a rate counts as a fast one.
  [[nodiscard]] double rate() const { return track.frames().info().rate.value_or(Fraction{60, 1}).value(); }

  void extend(double seconds) {
    constexpr double kMostFrames = 20'000;  // the work grows with the square
    const double wanted = std::min(seconds * rate(), kMostFrames) + 3 * kRunFrames;
    while (!ended && static_cast<double>(frames.size()) < wanted) {
      const std::optional<CoarseSignature> next = track.glance_at(first + std::ssize(frames));
      next ? frames.push_back(*next) : void(ended = true);
      out_of_reach = ended && track.is_out_of_reach();
    }
  }
};

// Frames count from the start of the search.
class FarSearch {
 public:
  FarSearch(const Timeline& timeline, const Pair& from)
      : timeline_(timeline),
        reference_{timeline.reference(), from.reference},
        encode_{timeline.encode(), from.encode} {
    if (from.reference > 0) held_ = timeline.reference().glance_at(from.reference - 1);
  }

  FarMatch run(double seconds, bool lost) {
    std::optional<Pair> found;
    for (double radius = 2;; radius *= 1.5) {
      reference_.extend(std::min(radius, seconds));
      encode_.extend(std::min(radius, seconds));
      found = first_sharp_run();
      if (found || radius >= seconds || (reference_.ended && encode_.ended)) break;
    }
    if (!found && lost) found = first_still_run_;
    if (!found) return {.out_of_reach = reference_.out_of_reach || encode_.out_of_reach};
    const bool in_step = std::abs(found->reference - steps(0, found->encode)) <= kNearlyInStep;
    const Pair start = traced_back(*found);
    return {Pair{reference_.first + start.reference, encode_.first + start.encode}, in_step};
  }

 private:
  // The reference frames from one frame of the encode to another.
  [[nodiscard]] std::int64_t steps(std::int64_t from, std::int64_t to) const {
    const auto position = [this](std::int64_t frame) {
      return timeline_.position_of(frame, encode_.frames[frame].time);
    };
    return std::llround(std::clamp(position(to) - position(from), -1e9, 1e9));
  }

  [[nodiscard]] float apart(const Pair& pair) const {
    if (pair.reference < 0 || pair.reference >= std::ssize(reference_.frames)) return 2;
    const CoarseSignature& encoded = encode_.frames[pair.encode];
    return distance(encoded, reference_.frames[pair.reference]) + encoded.noise;
  }

  // To each reference frame. A change of rate may round to either neighbour.
  [[nodiscard]] std::vector<float> row_of(std::int64_t encode_frame) const {
    std::vector<float> row(reference_.frames.size());
    for (std::int64_t frame = 0; frame < std::ssize(row); ++frame) row[frame] = apart({frame, encode_frame});
    for (std::size_t frame = 0; timeline_.changes_rate() && frame + 1 < row.size(); ++frame)
      row[frame] = std::min(row[frame], row[frame + 1]);
    return row;
  }

  std::optional<Pair> first_sharp_run() {
    first_still_run_.reset();
    std::deque<std::vector<float>> rows;
    for (std::int64_t first = 0; first + kRunFrames <= std::ssize(encode_.frames);
         ++first, rows.pop_front()) {
      while (std::ssize(rows) < kRunFrames) rows.push_back(row_of(first + std::ssize(rows)));
      const std::int64_t starts = std::ssize(reference_.frames) - steps(first, first + kRunFrames - 1);
      if (starts <= 0 || encode_.frames[first].is_flat) continue;
      std::vector<float> runs(static_cast<std::size_t>(starts));
      for (int k = 0; k < kRunFrames; ++k) {
        const float* const row = rows[k].data() + steps(first, first + k);
        for (std::size_t start = 0; start < runs.size(); ++start) runs[start] += row[start] / kRunFrames;
      }
      const std::int64_t start = best_start(runs, steps(0, first));
      if (!begins_at({start, first}, runs[start])) continue;
      if (runs[start] < kUnlike && is_sharp(runs, start)) return Pair{start, first};
      if (runs[start] < kStillMatch && !first_still_run_) first_still_run_ = {start, first};
    }
    return std::nullopt;
  }

  // To the last frame that was paired.
  [[nodiscard]] float apart_from_held(std::int64_t encode_frame) const {
    const CoarseSignature& encoded = encode_.frames[encode_frame];
    return held_ ? distance(encoded, *held_) + encoded.noise : 2;
  }

  // A held picture also fits the frames just after it fairly well, and so does a run that begins too early.
  [[nodiscard]] bool begins_at(const Pair& pair, float run) const {
    const float own = apart(pair);
    const std::int64_t last = pair.encode + kRunFrames - 1;
    const float own_last = apart({pair.reference + steps(pair.encode, last), last});
    return own <= 2 * run && own <= 1.05F * apart_from_held(pair.encode) &&
           own_last <= kEqualRuns * apart({pair.reference, last});
  }

  // Of equally good runs, one that is in step, and else the first. Behind a leader nothing is in step.
  [[nodiscard]] std::int64_t best_start(const std::vector<float>& runs, std::int64_t in_step) const {
    const float good = kEqualRuns * std::ranges::min(runs);
    const bool may_be_in_step = encode_.first > 0 || apart({0, 0}) < kForeign;
    if (may_be_in_step && in_step < std::ssize(runs) && runs[in_step] <= good) return in_step;
    std::int64_t start = std::ranges::find_if(runs, [good](float run) { return run <= good; }) - runs.begin();
    while (start + 1 < std::ssize(runs) && runs[start + 1] < 0.95F * runs[start]) ++start;
    return start;
  }

  // On both sides, or it may only be the slope towards a match that lies further on.
  [[nodiscard]] bool is_sharp(const std::vector<float>& runs, std::int64_t start) const {
    const std::int64_t unit = std::max<std::int64_t>(std::llround(reference_.rate() / encode_.rate()), 1);
    int sides = 0;
    for (const int side : {-1, 1}) {
      float furthest = 0;
      for (const int shift : {3, 7, 12}) {
        const std::int64_t other = start + side * shift * (timeline_.changes_rate() ? unit : 1);
        if (other >= 0 && other < std::ssize(runs)) furthest = std::max(furthest, runs[other]);
      }
      if (furthest == 0 && (side < 0 || reference_.ended)) continue;
      if (furthest < kSharpRun * runs[start]) return false;
      ++sides;
    }
    return sides > 0;
  }

  // Back to where the run begins, past frames that were dropped or repeated on the way.
  [[nodiscard]] Pair traced_back(Pair pair) const {
    for (float level = apart(pair); pair.encode > 0 && pair.reference > 0;) {
      Pair before{std::max<std::int64_t>(pair.reference - steps(pair.encode - 1, pair.encode), 0),
                  pair.encode - 1};
      for (const std::int64_t other : {before.reference - 1, before.reference + 1}) {
        if (other < pair.reference && 2 * apart({other, before.encode}) < apart(before))
          before.reference = other;
      }
      const float own = apart(before);
      const bool flat = encode_.frames[before.encode].is_flat && reference_.frames[before.reference].is_flat;
      const float elsewhere =
          std::min(apart_from_held(before.encode), apart({steps(0, before.encode), before.encode}));
      if (own > 1.1F * elsewhere || (!flat && own > std::max(kUnlike, 2 * level))) break;
      pair = before;
      level = own;
    }
    return pair;
  }

  const Timeline& timeline_;
  Searched reference_;
  Searched encode_;
  std::optional<CoarseSignature> held_;
  std::optional<Pair> first_still_run_;
};

}  // namespace

FarMatch search_far(const Timeline& timeline, const Pair& from, double seconds, bool lost) {
  return FarSearch(timeline, from).run(seconds, lost);
}

bool is_leader(Track& track, std::int64_t first, std::int64_t end) {
  std::optional<CoarseSignature> last = track.glance_at(first);
  std::int64_t moving = 0;
  for (std::int64_t frame = first + 1; last && frame <= end; ++frame) {
    const std::optional<CoarseSignature> next = track.glance_at(frame);
    if (!next) return false;
    const float change = distance(*last, *next);
    if (frame == end)
      return last->is_flat || (change > kForeign && end - first > 1 && 5 * moving < end - first);
    // A slate's clock and its noise change less than a step of luma.
    if (change > next->level && !next->is_flat && 5 * ++moving > end - first) return false;
    last = next;
  }
  return false;
}

}  // namespace acuity

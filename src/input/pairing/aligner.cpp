#include "input/pairing/aligner.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "input/pairing/far_search.h"

namespace acuity {
namespace {

using FaultKind = PairingFault::Kind;

constexpr std::size_t kRecentPairs = 4;
constexpr std::size_t kTellingPairs = 8;  // that show whether a path fits
constexpr std::int64_t kLeastFrames = 5;  // a shorter clip has too little evidence to leave the proposals
constexpr std::int64_t kNowhere = std::numeric_limits<std::int64_t>::max();
constexpr float kSharp = 2.5F;        // see Distances::sharpness()
constexpr float kSuddenRise = 2;      // of the distance, beyond what the kinds of frames explain
constexpr float kFaithfulLevels = 2;  // squared steps of luma; no other frame of a moving scene is so near
constexpr float kVisibleFreeze = 4;   // how many times further a frozen frame is from its partner

float median_of(std::vector<float> values) {
  if (values.empty()) return kForeign;
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

}  // namespace

// Clips of other lengths must part somewhere, so less evidence does for a shift that evens them out.
Reluctance Aligner::reluctance() const {
  const std::optional<std::int64_t> reference = timeline_.reference().frames().expected_frames();
  const std::optional<std::int64_t> encode = timeline_.encode().frames().expected_frames();
  const std::int64_t surplus = reference && encode && !timeline_.changes_rate()
                                   ? (*encode - last_.pair.encode) - (*reference - last_.pair.reference)
                                   : 0;
  return {surplus < 0 ? 1.06F : 1.2F, surplus > 0 ? 1.15F : 1.6F, last_.pair.encode < 0};
}

float Aligner::usual_distance() const { return recent_.empty() ? 0 : std::ranges::max(recent_); }

// Spares nearly all frames the path, and so the second reading of a file.
bool Aligner::is_plausible(const Proposal& proposal) {
  const auto [reference, encode] = proposal.pair;
  const std::optional<float> own = distances_.of(proposal.pair);
  if (!own || distances_.is_foreign(proposal.pair)) return false;
  const Reluctance needed = proposal.is_regular() ? reluctance() : Reluctance{1.2F, 1.3F};
  for (std::int64_t other = std::max(std::min(last_.pair.reference, reference - 1), std::int64_t{0});
       other <= reference + 2; ++other) {
    const float apart = distances_.of({other, encode}).value_or(*own);
    if (apart * (other > reference ? needed.ahead : needed.behind) < *own) return false;
  }
  // After a long drop no neighbour is nearer, but the encode has changed more than the reference.
  Track& references = timeline_.reference();
  const Signature* const before = references.at(recent_.empty() ? reference + 1 : last_.pair.reference);
  const float change = before != nullptr ? distance(*before, *references.at(reference)) : 0;
  const Signature& encoded = *timeline_.encode().at(encode);
  return *own <= kSuddenRise * usual_distance() || *own < std::min(change / 3, kUnlike / 3) ||
         *own < encoded.noise + kFaithfulLevels / 2 * encoded.level;
}

// Whether the first pairs from `from` on are true ones, and not only the best within reach.
bool Aligner::fits(const Path& path, std::size_t from) {
  std::vector<float> distances;
  std::vector<float> sharpness;
  float faithful = 0;
  for (std::size_t i = from; i < std::min(from + kTellingPairs, path.shown.size()); ++i) {
    const std::optional<float> apart = distances_.of(path.pair(i));
    if (!apart) break;
    distances.push_back(*apart);
    sharpness.push_back(distances_.sharpness(path.pair(i)));
    const Signature& encoded = *timeline_.encode().at(path.pair(i).encode);
    faithful = std::max(faithful, encoded.noise + kFaithfulLevels * encoded.level);
  }
  if (distances.empty()) return false;
  const float usual = median_of(distances);
  return usual < kForeign &&
         (usual <= std::max(faithful, kSuddenRise * usual_distance()) || median_of(sharpness) >= kSharp);
}

// A starved encode falls behind too, but then goes on moving less than the reference.
bool Aligner::keeps_pace(const Path& path, std::size_t from) {
  const std::size_t last = std::min(from + kTellingPairs, path.shown.size()) - 1;
  const Pair first = path.pair(from);
  if (distances_.sharpness(first) >= kSharp && distances_.sharpness(path.pair(last)) >= kSharp) return true;
  Track& references = timeline_.reference();
  const Signature* const start = references.at(first.reference);
  const Signature* const end = references.at(first.reference + path.proposed[last].pair.reference -
                                             path.proposed[from].pair.reference);
  const float motion =
      distance(*timeline_.encode().at(first.encode), *timeline_.encode().at(path.pair(last).encode));
  return start == nullptr || end == nullptr || 2 * motion >= distance(*start, *end);
}

// Of the frames that the path leaves on its first reference frame, the first good likeness is its partner.
Aligner::Opening Aligner::opening_on(const Path& path) {
  const auto apart = [&](std::size_t i) { return distances_.of(path.pair(i)).value_or(2); };
  std::size_t first = 0;
  for (; first + 1 < path.shown.size(); ++first) {
    float best = apart(first);
    for (std::size_t i = first + 1; i < path.shown.size() && path.shown[i] == path.shown[first]; ++i)
      best = std::min(best, apart(i));
    if (apart(first) <= kSuddenRise * best && !distances_.is_foreign(path.pair(first))) break;
  }
  std::vector<float> distances;
  for (std::size_t i = first; i < std::min(first + kTellingPairs, path.shown.size()); ++i)
    distances.push_back(apart(i));
  const bool in_step = path.pair(first) == path.proposed[first].pair;
  const bool enough = first + kLeastFrames / 2 < path.shown.size() && apart(first + kLeastFrames / 2) < 2;
  return {in_step || !enough ? path.proposed.front().pair : path.pair(first), median_of(distances),
          enough && fits(path, first)};
}

Aligner::Opening Aligner::find_opening(bool far) {
  const Proposal first = timeline_.starting_at({0, 0});
  const std::optional<float> own = distances_.of(first.pair);
  if (!own) return {};
  if (is_plausible(first) && !timeline_.encode().at(0)->is_flat) return {first.pair, *own, true};
  if (timeline_.reference().at(kLeastFrames - 1) == nullptr) return {first.pair, *own, true};

  Opening opening = opening_on(cheapest_path(timeline_, distances_, first, -1, reluctance()));
  if (opening.certain || !far) return opening;
  const bool lost = opening.distance > kUnlike;
  const FarMatch match = search_far(timeline_, first.pair, window_, lost);
  opening.out_of_reach = match.out_of_reach && opening.distance > kForeign;
  if (!match.pair || (match.in_step && !lost)) return opening;
  const Pair pair = refined(*match.pair, 0);
  // The clips may well begin in step, and part later.
  const bool starts_as_well =
      *own <= kSuddenRise * distances_.of(pair).value_or(2) && !timeline_.encode().at(0)->is_flat;
  if (starts_as_well || (pair.reference > 0 && pair.encode > 0 && (match.in_step || !lost)))
    return {first.pair, opening.distance, true};
  return {pair, distances_.of(pair).value_or(kForeign), true};
}

float Aligner::cost_from(const Pair& opening) {
  return cheapest_path(timeline_, distances_, timeline_.starting_at(opening), opening.reference - 1,
                       reluctance())
      .cost;
}

// The far search looks at coarse signatures, and lets a change of rate round either way.
Pair Aligner::refined(const Pair& rough, std::int64_t least_reference) {
  constexpr std::int64_t kRoughness = 3;
  const Proposal first =
      timeline_.starting_at({std::max(rough.reference - kRoughness, least_reference), rough.encode});
  const Path path = cheapest_path(timeline_, distances_, first, first.pair.reference - 1, {1, 1, true});
  const Pair pair = opening_on(path).pair;
  const bool sharper = pair.encode != rough.encode ||
                       1.2F * distances_.of(pair).value_or(2) < distances_.of(rough).value_or(2);
  return sharper && pair.encode <= rough.encode + kRoughness ? pair : rough;
}

void Aligner::start_at(const Pair& opening) {
  if (opening.encode > 0) faults_.push_back({FaultKind::extra, 0, 0, opening.encode});
  // A lower rate may pass over the first frames as over any.
  const auto rounding = std::llround(timeline_.usual_step() - 0.51);
  if (opening.reference > (timeline_.changes_rate() ? rounding : 0)) {
    const bool leader = is_leader(timeline_.reference(), 0, opening.reference);
    faults_.push_back(
        {leader ? FaultKind::reference_leader : FaultKind::dropped, 0, opening.encode, opening.reference});
  }
  last_.pair = {opening.reference - 1, opening.encode - 1};
  ended_ = !distances_.of(opening);
  if (!ended_) accept(timeline_.starting_at(opening), true);
}

std::optional<Pair> Aligner::next() {
  while (decided_.empty() && !ended_) ended_ = !decide();
  if (decided_.empty()) return std::nullopt;
  const Pair pair = decided_.front();
  decided_.pop_front();
  return pair;
}

void Aligner::forget() {
  timeline_.reference().forget_before(last_.pair.reference - 1);
  timeline_.encode().forget_before(last_.pair.encode);
  distances_.forget_before(last_.pair.encode);
}

// False at the end.
bool Aligner::decide() {
  const std::optional<Proposal> proposal = timeline_.after(last_);
  if (!proposal || timeline_.reference().at(last_.pair.reference + 1) == nullptr) return false;
  if (!is_plausible(*proposal) &&
      timeline_.reference().at(std::max(last_.pair.reference, kLeastFrames - 1)) != nullptr)
    return look_closer(*proposal);
  if (!distances_.of(proposal->pair)) return false;
  note_gap(*proposal);
  accept(*proposal, true);
  return true;
}

bool Aligner::look_closer(const Proposal& proposal) {
  const Path path = cheapest_path(timeline_, distances_, proposal, last_.pair.reference, reluctance());
  const auto held = static_cast<std::size_t>(std::ranges::count(path.shown, last_.pair.reference));
  const bool goes_on = path.shown.size() == kPathFrames;
  const bool settled =
      held + kTellingPairs / 2 <= path.shown.size() ? fits(path, held) : !goes_on && held < path.shown.size();
  if (!settled && path.shown.size() >= kTellingPairs && proposal.pair.encode >= searched_end_) {
    const bool lost = distances_.is_foreign(proposal.pair) || held == path.shown.size();
    const FarMatch match =
        search_far(timeline_, {last_.pair.reference + 1, proposal.pair.encode}, window_, lost);
    if (match.pair && (!match.in_step || held + kTellingPairs / 2 > path.shown.size()))
      return resume_at(refined(*match.pair, last_.pair.reference + 1));
    out_of_reach_ = match.out_of_reach && distances_.is_foreign(proposal.pair);
    if (out_of_reach_) return false;
    const double rate = timeline_.encode().frames().info().rate.value_or(Fraction{60, 1}).value();
    searched_end_ = match.pair ? match.pair->encode + kTellingPairs
                               : proposal.pair.encode + std::llround(std::min(window_ * rate / 2, 1e6));
  }
  const std::int64_t step = path.shown[0] - last_.pair.reference;
  const bool rounded = step >= proposal.least_step && step <= proposal.most_step;
  const bool falls_behind = held < path.shown.size() && path.shown[held] < path.proposed[held].pair.reference;
  if (!rounded && held > 0 && (held == path.shown.size() || (falls_behind && !keeps_pace(path, held)))) {
    return resume_at({kNowhere, path.pair(held - 1).encode + 1});
  }
  if (!rounded || (held > 2 && held < path.shown.size() &&
                   path.proposed[held - 1].pair.reference > last_.pair.reference + 1))
    return resume_at(path.pair(held));
  const Proposal taken = timeline_.rounded_to(proposal, path.shown[0]);
  if (!distances_.of(taken.pair)) return false;
  note_gap(taken);
  accept(taken, true);
  return true;
}

// The frames before `target` show nothing that follows the last pair. As far as the reference has frames for
// them, time has run on: a viewer sees them, so they are scored. Only the rest has shifted the timeline.
bool Aligner::resume_at(const Pair& target) {
  const Pair held = last_.pair;
  bool visible = false;
  bool only_held = true;
  std::optional<Proposal> proposal = timeline_.after(last_);
  const std::size_t first_fault = faults_.size();
  for (; proposal && proposal->pair.encode < target.encode && proposal->pair.reference < target.reference;
       proposal = timeline_.after(last_)) {
    const std::optional<float> own = distances_.of(proposal->pair);
    if (!own) return false;
    const float to_held = distances_.of({held.reference, proposal->pair.encode}).value_or(kForeign);
    only_held = only_held && to_held < kUnlike;
    visible = visible || *own > kVisibleFreeze * to_held;
    accept(*proposal, false);
  }
  if (only_held && visible && last_.pair.reference > held.reference) {
    faults_.resize(first_fault);  // a held picture may be foreign to later frames
    faults_.push_back(
        {FaultKind::frozen, held.reference + 1, held.encode + 1, last_.pair.reference - held.reference});
  }
  if (!proposal) return false;
  if (target.reference == kNowhere) return true;
  if (!distances_.of(target)) return false;

  if (const std::int64_t surplus = target.encode - proposal->pair.encode; surplus > 0) {
    const bool repeats =
        distances_.of({held.reference, target.encode - 1}).value_or(kForeign) < kUnlike && last_.pair == held;
    const FaultKind kind = !seen_picture_ ? FaultKind::leader
                           : repeats      ? FaultKind::repeated
                                          : FaultKind::extra;
    faults_.push_back(
        {kind, last_.pair.reference + (kind == FaultKind::repeated ? 0 : 1), proposal->pair.encode, surplus});
  } else if (target.reference - last_.pair.reference > proposal->most_step) {
    const std::int64_t first = last_.pair.reference + 1;
    const bool leader = !seen_picture_ && is_leader(timeline_.reference(), first, target.reference);
    faults_.push_back({leader ? FaultKind::reference_leader : FaultKind::dropped, first, target.encode,
                       target.reference - first});
  }
  accept(timeline_.starting_at(target), true);
  return true;
}

// Where time stamps pass over reference frames, and the rates do not explain it.
void Aligner::note_gap(const Proposal& proposal) {
  const std::int64_t first = last_.pair.reference + 1;
  const std::int64_t count = proposal.pair.reference - first;
  if (count <= 0 || (timeline_.changes_rate() && !proposal.after_gap)) return;
  // An encoder may leave out frames that only repeat the one before.
  const Signature& shown = *timeline_.reference().at(last_.pair.reference);
  const bool lost =
      proposal.after_gap && distance(shown, *timeline_.reference().at(first + count - 1)) > shown.level;
  faults_.push_back({lost ? FaultKind::dropped : FaultKind::skipped, first, proposal.pair.encode, count});
}

void Aligner::accept(const Proposal& proposal, bool as_matched) {
  const Pair pair = proposal.pair;
  const float own = distances_.of(pair).value_or(kForeign);
  const bool foreign = distances_.is_foreign(pair);
  if (const std::int64_t step = pair.reference - last_.pair.reference; step > 0) {
    decided_.push_back(pair);
    const std::int64_t count = step <= proposal.most_step && timeline_.changes_rate() ? step : 1;
    if (foreign) faults_.push_back({FaultKind::unrelated, pair.reference + 1 - count, pair.encode, count});
  }
  if (as_matched && !foreign) {
    recent_.push_back(own);
    if (recent_.size() > kRecentPairs) recent_.pop_front();
    seen_picture_ = seen_picture_ || !timeline_.reference().at(pair.reference)->is_flat;
    if (searched_end_ > 0 && distances_.of({pair.reference + 1, pair.encode}) > kSharp * own)
      searched_end_ = 0;
  }
  last_ = proposal;
}

// The encode's frame for this one, if a run of them is far nearer than under any other lead of the reference.
std::optional<Pair> Aligner::unique_pair(std::int64_t reference_frame, std::int64_t least_lead,
                                         std::int64_t most_lead) {
  constexpr float kUnique = 3;
  constexpr auto kRun = static_cast<std::int64_t>(kTellingPairs);
  // Both clips are read forwards.
  for (std::int64_t frame = reference_frame - kRun; frame <= reference_frame; ++frame)
    (void)timeline_.reference().at(frame);
  for (std::int64_t frame = reference_frame - kRun - most_lead; frame <= reference_frame - least_lead;
       ++frame)
    (void)timeline_.encode().at(frame);
  std::optional<Pair> found;
  for (std::int64_t frame = reference_frame - kRun; frame <= reference_frame; ++frame) {
    std::vector<std::pair<float, std::int64_t>> leads;
    for (std::int64_t lead = least_lead; lead <= most_lead; ++lead)
      leads.emplace_back(distances_.of({frame, frame - lead}).value_or(2), lead);
    std::ranges::sort(leads);
    const Pair pair{frame, frame - leads[0].second};
    if (leads[1].first < kUnique * leads[0].first || leads[0].first > kUnlike ||
        (found && pair.encode != found->encode + 1))
      return std::nullopt;
    found = pair;
  }
  return found;
}

std::optional<Pair> Aligner::skip_towards(std::int64_t reference_frame) {
  constexpr std::int64_t kMargin = 8;  // round the leads that are likely
  constexpr std::int64_t kWidestLeads = 256;
  constexpr std::int64_t kShortestSkip = 64;
  const FrameQueue& reference = timeline_.reference().frames();
  const FrameQueue& encode = timeline_.encode().frames();
  const std::optional<std::int64_t> reference_frames = reference.expected_frames();
  const std::optional<std::int64_t> encode_frames = encode.expected_frames();
  if (timeline_.changes_rate() || reference.is_pipe() || encode.is_pipe() || !reference_frames ||
      !encode_frames)
    return std::nullopt;

  // The lead lies between what it is here and what the lengths say. A short encode keeps the first.
  const std::int64_t lead = last_.pair.reference - last_.pair.encode;
  std::int64_t last_lead = *reference_frames - *encode_frames;
  if (std::abs(last_lead - lead) > kWidestLeads) last_lead = lead;
  for (std::int64_t back = 2; reference_frame - back > last_.pair.reference + kShortestSkip; back *= 6) {
    const std::optional<Pair> pair = unique_pair(reference_frame - back, std::min(lead, last_lead) - kMargin,
                                                 std::max(lead, last_lead) + kMargin);
    if (!pair) continue;
    for (auto before = static_cast<std::int64_t>(kRecentPairs) - 1; before >= 0; --before)
      accept(timeline_.starting_at({pair->reference - before, pair->encode - before}), true);
    decided_.clear();
    faults_.clear();
    searched_end_ = 0;
    forget();
    return pair;
  }
  return std::nullopt;
}

bool Aligner::encode_goes_on() {
  // A change of rate may add up to one frame of the slower clip.
  const double step = timeline_.usual_step();
  const std::int64_t slack = timeline_.changes_rate() ? std::llround(std::ceil(std::min(1 / step, 30.0))) : 0;
  return timeline_.encode().at(last_.pair.encode + 1 + slack) != nullptr;
}

std::int64_t Aligner::covered_end() const {
  const double step = timeline_.usual_step();
  return last_.pair.reference +
         (timeline_.changes_rate() ? std::llround(std::ceil(std::min(2 * step, 1e6))) + 1 : 1);
}

}  // namespace acuity

#include "input/pairing/partner_finder.h"

#include <fmt/core.h>

#include <cmath>

namespace acuity {

PartnerFinder::PartnerFinder(FrameQueue& reference, FrameQueue& encode, const PairingRules& rules,
                             bool by_time, std::unique_ptr<Trial> trial)
    : reference_(reference),
      encode_(encode),
      follows_(rules.align == Align::follow),
      by_time_(follows_ ? trial->timeline().changes_rate() || rules.pair_by == PairBy::time : by_time),
      opening_(stated_opening(reference.info(), encode.info(), rules)),
      next_encode_(opening_.encode),
      reference_step_(1 / reference.info().rate.value_or(Fraction{}).value()) {
  if (rules.align == Align::off) return;
  trial_ = std::move(trial);
  aligner_.emplace(trial_->timeline(), rules.sync_window);
  aligner_->start_at(trial_->opening().pair);
  // Pairs that start where the user says are not out of step.
  if (!follows_ && rules.offset) aligner_->faults().clear();
}

std::int64_t PartnerFinder::skip_towards(std::int64_t reference_frame) {
  if (reference_frame <= next_frame_ || (by_time_ && !follows_)) return next_frame_;
  if (!aligner_) return reference_frame;
  const std::optional<Pair> last = aligner_->skip_towards(reference_frame);
  if (!last) return next_frame_;
  shown_ = last;
  return next_frame_ = last->reference + 1;
}

PartnerFinder::Partner PartnerFinder::find(std::int64_t reference_frame, std::vector<PairingFault>& faults) {
  if (reference_frame < next_frame_) return {};  // another encode needs it
  next_frame_ = reference_frame + 1;
  if (follows_) {
    follow_to(reference_frame, faults);
    return shown_partner(reference_frame);
  }
  Partner partner = given_partner(reference_frame);
  if (aligner_ && !partner.ended) watch(reference_frame, partner, faults);
  return partner;
}

void PartnerFinder::follow_to(std::int64_t reference_frame, std::vector<PairingFault>& faults) {
  while (shown_ && shown_->reference < reference_frame) {
    if (follows_) encode_.drop_before(shown_->encode + 1);
    aligner_->forget();
    shown_ = aligner_->next();
  }
  std::deque<PairingFault>& found = aligner_->faults();
  for (const PairingFault& fault : found) {
    if (fault.first() > reference_frame) break;
    add_fault(faults, fault, reference_frame, reference_frame + 1);
  }
  while (!found.empty() && found.front().end() <= reference_frame + 1) found.pop_front();
}

PartnerFinder::Partner PartnerFinder::shown_partner(std::int64_t reference_frame) {
  if (!shown_) {
    if (aligner_->is_out_of_reach()) throw out_of_reach(reference_, encode_, reference_frame);
    // Reading up to the end shows whether the encode breaks off there.
    if (!aligner_->encode_goes_on()) encode_.read_to_end();
    return {.ended = reference_frame >= aligner_->covered_end()};
  }
  if (shown_->reference != reference_frame) return {};
  encode_.drop_before(shown_->encode);
  const Frame* const frame = encode_.find(shown_->encode);
  return frame != nullptr ? Partner{*frame, shown_->encode} : Partner{.ended = true};
}

// The pairs stay as given, and the aligner only tells where they are wrong.
void PartnerFinder::watch(std::int64_t reference_frame, const Partner& given,
                          std::vector<PairingFault>& faults) {
  // The run lets go of frames that the aligner may want later.
  if (shown_ && given.frame) (void)trial_->timeline().encode().at(given.number);
  follow_to(reference_frame, faults);
  if (!shown_) trial_->timeline().encode().forget_before(given.number);
  if (!by_time_ || !shown_ || !given.frame) return;
  // A faster encode shows a frame several times, and any of them will do.
  const bool wrong = shown_->reference != reference_frame || given.number < shown_->encode ||
                     (given.number > shown_->encode && trial_->timeline().usual_step() >= 1);
  if (wrong && !mispaired_ && faults.empty())
    faults.push_back({PairingFault::Kind::retimed, reference_frame, given.number});
  mispaired_ = wrong;
}

PartnerFinder::Partner PartnerFinder::given_partner(std::int64_t reference_frame) {
  if (reference_frame < opening_.reference) return {};
  if (by_time_) return nearest_in_time(reference_frame);
  const std::int64_t number = reference_frame - opening_.reference + opening_.encode;
  encode_.drop_before(number);
  const Frame* const frame = encode_.find(number);
  return frame != nullptr ? Partner{*frame, number} : Partner{.ended = true};
}

// Of the encode's frames that are nearer to this reference frame than to any other, the nearest. Ties go to
// the later frame, as in FFmpeg's fps filter.
PartnerFinder::Partner PartnerFinder::nearest_in_time(std::int64_t reference_frame) {
  const Frame* const reference = reference_.find(reference_frame);
  if (reference == nullptr) return {.ended = true};
  if (const Frame* const later = reference_.find(reference_frame + 1))
    reference_step_ = later->time - reference->time;
  encode_.drop_before(next_encode_);
  if (const Frame* const first = encode_.find(next_encode_);
      first != nullptr && reference_frame == opening_.reference)
    lead_ = reference->time - first->time;
  const double now = reference->time - lead_;
  const double end = now + reference_step_ / 2 - kTimeTie;
  const auto apart = [now](const Frame& frame) { return std::abs(frame.time - now); };
  const double encode_step = 1 / encode_.info().rate.value_or(Fraction{}).value();

  Partner partner;
  const Frame* frame = nullptr;
  while ((frame = encode_.find(next_encode_)) != nullptr && frame->time < end) {
    if (!partner.frame || apart(*frame) < apart(partner.frame) + kTimeTie) partner = {*frame, next_encode_};
    encode_end_ = frame->time + encode_step;
    if (shown_ && aligner_) (void)trial_->timeline().encode().at(next_encode_);
    encode_.drop_before(++next_encode_);
  }
  // A change of rate rounds the length to whole frames of either clip.
  partner.ended = frame == nullptr && !partner.frame && now > encode_end_ + encode_step / 2;
  return partner;
}

bool PartnerFinder::encode_goes_on(std::int64_t frames) {
  if (follows_) return aligner_->encode_goes_on();
  if (!by_time_) return encode_.find(frames - opening_.reference + opening_.encode) != nullptr;
  // A change of rate may add up to one frame of the slower clip.
  const double ratio = reference_step_ * encode_.info().rate.value_or(Fraction{}).value();
  return encode_.find(next_encode_ + std::llround(std::ceil(std::min(ratio, 30.0)))) != nullptr;
}

Error out_of_reach(const FrameQueue& reference, const FrameQueue& encode, std::int64_t reference_frame) {
  const FrameQueue& pipe = encode.is_pipe() ? encode : reference;
  return {ErrorKind::input,
          fmt::format("from frame {} on, {} shows other pictures than {}, and a pipe can be searched only {} "
                      "frames ahead. "
                      "Score files, or say where the encode starts with --offset, or pair the frames in "
                      "order with --as_is",
                      reference_frame, encode.info().name, reference.info().name, pipe.most_held())};
}

}  // namespace acuity

#include "input/partner_finder.h"

#include <cmath>

namespace acuity {
namespace {

// In seconds. Matroska rounds times to milliseconds, which must not decide a tie.
constexpr double kTie = 0.0011;

}  // namespace

PartnerFinder::PartnerFinder(FrameQueue& reference, FrameQueue& encode, bool by_time,
                             const std::optional<Viewer>& viewer)
    : reference_(reference),
      encode_(encode),
      by_time_(by_time),
      reference_step_(1 / reference.info().rate.value_or(Fraction{}).value()),
      viewer_(viewer) {
  if (!viewer) return;
  scratch_.emplace(viewer->format);
  aligner_.emplace(0, by_time);
}

PartnerFinder::Partner PartnerFinder::find(std::int64_t reference_frame) {
  return aligner_ ? shown_partner(reference_frame) : expected_partner(reference_frame);
}

PartnerFinder::Partner PartnerFinder::expected_partner(std::int64_t reference_frame) {
  if (by_time_) return nearest_in_time(reference_frame);
  encode_.drop_before(reference_frame);
  const Frame* const frame = encode_.find(reference_frame);
  return frame != nullptr ? Partner{*frame, reference_frame} : Partner{.ended = true};
}

// Of the encode's frames that are nearer to this reference frame than to any other, the nearest. Ties go to
// the later frame, as in FFmpeg's fps filter.
PartnerFinder::Partner PartnerFinder::nearest_in_time(std::int64_t reference_frame) {
  const Frame* const reference = reference_.find(reference_frame);
  if (reference == nullptr) return {.ended = true};
  if (const Frame* const later = reference_.find(reference_frame + 1))
    reference_step_ = later->time - reference->time;
  const double end = reference->time + reference_step_ / 2 - kTie;
  const auto apart = [reference](const Frame& frame) { return std::abs(frame.time - reference->time); };

  Partner partner;
  const Frame* frame = nullptr;
  while ((frame = encode_.find(next_encode_)) != nullptr && frame->time < end) {
    if (!partner.frame || apart(*frame) < apart(partner.frame) + kTie) partner = {*frame, next_encode_};
    encode_end_ = frame->time + 1 / encode_.info().rate.value_or(Fraction{}).value();
    encode_.drop_before(++next_encode_);
  }
  // A change of rate rounds the length to whole frames of either clip.
  partner.ended = frame == nullptr && !partner.frame &&
                  reference->time > encode_end_ + 0.5 / encode_.info().rate.value_or(Fraction{}).value();
  return partner;
}

PartnerFinder::Partner PartnerFinder::shown_partner(std::int64_t reference_frame) {
  while (decided_for_ < reference_frame) {
    feed_aligner();
    const std::optional<Aligner::Decision> decision = aligner_->decide();
    if (!decision) {
      const double step = 1 / encode_.info().rate.value_or(Fraction{}).value();
      const Frame* const reference = reference_.find(reference_frame);
      return {.ended = !by_time_ || reference == nullptr || reference->time > encode_end_ + step / 2};
    }
    decided_ = std::move(undecided_.front());
    undecided_.pop_front();
    decided_for_ = decision->reference_frame.value_or(decided_for_);
  }
  return decided_for_ == reference_frame ? decided_ : Partner{};
}

void PartnerFinder::feed_aligner() {
  while (aligner_->wants_encode()) {
    Partner partner = expected_partner(next_expected_++);
    if (partner.ended) aligner_->end_encode();
    if (!partner.frame) continue;
    aligner_->add_encode(partner.number, next_expected_ - 1, signature_of(partner.frame, viewer_->encode));
    undecided_.push_back(std::move(partner));
  }
  while (aligner_->wants_reference()) {
    if (const Frame* const frame = reference_.find(aligner_->reference_end())) {
      aligner_->add_reference(signature_of(*frame, viewer_->reference));
    } else {
      aligner_->end_reference();
    }
  }
}

Signature PartnerFinder::signature_of(const Frame& frame, const Converter& converter) {
  converter.convert(frame, {scratch_->writable()[0]});
  return make_signature(scratch_->view()[0], viewer_->format.bits);
}

bool PartnerFinder::encode_goes_on(std::int64_t frames) {
  if (!by_time_) return aligner_ ? !undecided_.empty() : encode_.find(frames) != nullptr;
  // A change of rate may add up to one frame of the slower clip.
  const double ratio = reference_step_ * encode_.info().rate.value_or(Fraction{}).value();
  return encode_.find(next_encode_ + static_cast<std::int64_t>(
                                         std::ceil(std::min(ratio, double{Aligner::kReach})))) != nullptr;
}

}  // namespace acuity

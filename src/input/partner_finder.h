// Gives each reference frame its partner in one encode.
#pragma once

#include "input/aligner.h"
#include "input/conversion.h"
#include "input/frame_queue.h"
#include "input/picture_buffer.h"

namespace acuity {

// An encode's frame is the partner of at most one reference frame, so some may have none.
class PartnerFinder {
 public:
  // What following the pictures takes. The converters lead to `format`.
  struct Viewer {
    const Converter& reference;
    const Converter& encode;
    Format format;
  };
  struct Partner {
    Frame frame;  // empty if there is none
    std::int64_t number = 0;
    bool ended = false;  // no later reference frame has one either
  };

  PartnerFinder(FrameQueue& reference, FrameQueue& encode, bool by_time, const std::optional<Viewer>& viewer);

  // Otherwise find() must be asked for each frame from 0 on.
  [[nodiscard]] bool can_jump() const { return !by_time_ && !aligner_; }
  // For rising numbers of frames that the reference still holds.
  [[nodiscard]] Partner find(std::int64_t reference_frame);
  // At the reference's end, after `frames` frames: whether the encode is longer.
  [[nodiscard]] bool encode_goes_on(std::int64_t frames);

  // Of following the pictures; null without a viewer.
  [[nodiscard]] const Aligner* aligner() const { return aligner_ ? &*aligner_ : nullptr; }

 private:
  Partner expected_partner(std::int64_t reference_frame);
  Partner nearest_in_time(std::int64_t reference_frame);
  Partner shown_partner(std::int64_t reference_frame);
  void feed_aligner();
  Signature signature_of(const Frame& frame, const Converter& converter);

  FrameQueue& reference_;
  FrameQueue& encode_;
  bool by_time_;
  std::int64_t next_encode_ = 0;  // by time: the first frame that is not used up
  double reference_step_ = 0;     // by time: in seconds, the latest
  double encode_end_ = 0;         // by time: when the last frame that was used up leaves the screen

  std::optional<Viewer> viewer_;
  std::optional<PictureBuffer> scratch_;
  std::optional<Aligner> aligner_;
  std::int64_t next_expected_ = 0;  // the reference frame whose expected partner the aligner gets next
  std::deque<Partner> undecided_;
  Partner decided_;
  std::int64_t decided_for_ = -1;
};

}  // namespace acuity

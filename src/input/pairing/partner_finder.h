// Gives each reference frame its partner in one encode, and tells what is amiss there.
#pragma once

#include "acuity/error.h"
#include "input/pairing/trial.h"

namespace acuity {

// An encode's frame is the partner of at most one reference frame, so some may have none.
class PartnerFinder {
 public:
  struct Partner {
    Frame frame;  // empty if there is none
    std::int64_t number = 0;
    bool ended = false;  // no later reference frame has one either
  };

  // Without a trial, or unless the rules say to follow the pictures, frames are paired as given: in order or,
  // with `by_time`, by their time stamps.
  PartnerFinder(FrameQueue& reference, FrameQueue& encode, const PairingRules& rules, bool by_time,
                std::unique_ptr<Trial> trial);

  [[nodiscard]] bool is_by_time() const { return by_time_; }

  // The frame from which find() must be asked on, so that it is right from `reference_frame` on.
  [[nodiscard]] std::int64_t skip_towards(std::int64_t reference_frame);
  // For rising numbers of frames that the reference still holds. Appends what is amiss at that frame. Throws
  // ErrorKind::input if a pipe cannot be searched far enough.
  [[nodiscard]] Partner find(std::int64_t reference_frame, std::vector<PairingFault>& faults);
  // At the reference's end, after `frames` frames: whether the encode is longer.
  [[nodiscard]] bool encode_goes_on(std::int64_t frames);

 private:
  Partner given_partner(std::int64_t reference_frame);
  Partner nearest_in_time(std::int64_t reference_frame);
  Partner shown_partner(std::int64_t reference_frame);
  void follow_to(std::int64_t reference_frame, std::vector<PairingFault>& faults);
  void watch(std::int64_t reference_frame, const Partner& given, std::vector<PairingFault>& faults);

  FrameQueue& reference_;
  FrameQueue& encode_;
  bool follows_;
  bool by_time_;
  Pair opening_;                 // of the pairs as given
  std::int64_t next_frame_ = 0;  // of the reference
  // For pairing by time, in seconds.
  std::int64_t next_encode_ = 0;  // the first frame that is not used up
  double lead_ = 0;               // of the reference's clock
  double reference_step_ = 0;     // the latest
  double encode_end_ = 0;         // when the last frame that was used up leaves the screen

  std::unique_ptr<Trial> trial_;
  std::optional<Aligner> aligner_;
  std::optional<Pair> shown_ = Pair{};  // the aligner's latest; none at its end
  bool mispaired_ = false;              // the last pair as given was wrong
};

// For a pair of clips that stop matching at that frame.
[[nodiscard]] Error out_of_reach(const FrameQueue& reference, const FrameQueue& encode,
                                 std::int64_t reference_frame);

}  // namespace acuity

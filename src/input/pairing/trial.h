// Two clips under one reading of each, and where they begin to show the same frames.
#pragma once

#include "input/matching.h"
#include "input/pairing/aligner.h"
#include "input/pairing/rules.h"
#include "input/pairing/samples.h"

namespace acuity {

// The tags, and what the user states. Throws ErrorKind::input for a crop that leaves its picture.
[[nodiscard]] Readings stated_readings(const SourceInfo& reference, const SourceInfo& encode,
                                       const PairingRules& rules);
[[nodiscard]] Framing framing_of(const SourceInfo& reference, const SourceInfo& encode,
                                 const Readings& readings);

// The first pair by the user's offset. Throws ErrorKind::input for seconds of a clip without a rate.
[[nodiscard]] Pair stated_opening(const SourceInfo& reference, const SourceInfo& encode,
                                  const PairingRules& rules);

class Trial {
 public:
  // It looks for the opening nearby, unless the rules state one or turn that off.
  Trial(FrameQueue& reference, FrameQueue& encode, const Readings& readings, const PairingRules& rules);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  [[nodiscard]] const Readings& readings() const { return readings_; }
  [[nodiscard]] const Aligner::Opening& opening() const { return opening_; }
  [[nodiscard]] const Timeline& timeline() const { return by_time_ ? timed_ : counted_; }

  // Through the whole window.
  void search_far();
  // From a trial of nearly the same readings.
  void take_opening(const Trial& other);

  struct Sampling {
    std::size_t count = 1;
    std::int64_t spacing = 1;  // in pairs
    bool moving = false;       // start where the picture moves
  };
  // The first pairs with contrast, or else the first. None if the clips are unrelated.
  [[nodiscard]] std::vector<PicturePair> sample(const Sampling& sampling);
  [[nodiscard]] std::vector<PicturePair> pictures_of(std::span<const Pair> pairs);

 private:
  void find_opening(bool far);

  const PairingRules& rules_;
  Readings readings_;
  Track reference_;
  Track encode_;
  Timeline timed_;
  Timeline counted_;
  bool by_time_ = true;
  Aligner::Opening opening_;
};

}  // namespace acuity

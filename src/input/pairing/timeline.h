// What time stamps propose: which reference frame the next frame of an encode should show.
#pragma once

#include "input/pairing/track.h"

namespace acuity {

// In seconds. Matroska rounds times to milliseconds, which must not decide a tie.
inline constexpr double kTimeTie = 0.0011;

// 24 and 24000/1001 count as equal: nearly always these are the same frames under another tag.
[[nodiscard]] bool rates_differ(const SourceInfo& a, const SourceInfo& b);

// A frame of the encode, and the reference frame that it shows.
struct Pair {
  std::int64_t reference = -1;
  std::int64_t encode = -1;

  bool operator==(const Pair&) const = default;
};

struct Proposal {
  Pair pair;
  double lead = 0;  // of the reference's clock over the encode's, in seconds
  // A change of rate may round the step from the pair before to any of these.
  std::int64_t least_step = 1;
  std::int64_t most_step = 1;
  bool after_gap = false;  // the encode's time stamps leave out frames of its own rate

  [[nodiscard]] bool is_regular() const { return least_step == most_step; }
};

class Timeline {
 public:
  // Without `by_time`, or without both rates, each step is one frame.
  Timeline(Track& reference, Track& encode, bool by_time);

  [[nodiscard]] Track& reference() const { return reference_; }
  [[nodiscard]] Track& encode() const { return encode_; }
  [[nodiscard]] bool changes_rate() const { return changes_rate_; }
  // In reference frames, for one of the encode.
  [[nodiscard]] double usual_step() const { return changes_rate_ ? encode_period_ / reference_period_ : 1; }
  // How many reference frames lie between the encode's first and this one.
  [[nodiscard]] double position_of(std::int64_t encode_frame, double time) const;

  // For the encode's next frame. None at its end. The reference may have ended before the frame proposed.
  [[nodiscard]] std::optional<Proposal> after(const Proposal& last) const;
  // Sets the clocks by a pair.
  [[nodiscard]] Proposal starting_at(const Pair& pair) const;
  // Where the pictures chose another frame within the rounding, moves the clocks only as far as that takes.
  // So they learn the phase of a change of rate.
  [[nodiscard]] Proposal rounded_to(Proposal proposal, std::int64_t reference_frame) const;

 private:
  // Beyond the end it goes on at the usual rate.
  [[nodiscard]] double reference_time(std::int64_t frame) const;

  Track& reference_;
  Track& encode_;
  bool by_time_;
  bool changes_rate_;
  double reference_period_;
  double encode_period_;
};

}  // namespace acuity

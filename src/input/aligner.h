// Finds, from signatures alone, which reference frame each frame of an encode shows.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "input/pairing.h"
#include "input/signature.h"

namespace acuity {

// Each frame is decided by the cheapest way to pair it and the next second or so. Leaving the expected step
// has a price, which only pictures that are several times closer to another frame can pay. So still scenes,
// where all frames are equally close, and poor encodes, where none is, stay as they are.
class Aligner {
 public:
  static constexpr int kReach = 30;      // the most frames that may be dropped or added in one place
  static constexpr int kLookAhead = 32;  // in reference frames

  struct Decision {
    std::int64_t encode_frame = 0;
    std::optional<std::int64_t> reference_frame;  // rising; none for a frame that is one too many
  };

  struct Run {
    std::int64_t first = 0;
    std::int64_t count = 0;
  };

  Aligner(std::int64_t first_reference_frame, bool by_time);

  // The next frame of the reference.
  void add_reference(const Signature& signature) { references_.push_back(signature); }
  // The next frame of the encode, and its partner if nothing is amiss. Both numbers rise.
  void add_encode(std::int64_t frame, std::int64_t expected_partner, const Signature& signature);
  void end_reference() { reference_ended_ = true; }
  void end_encode() { encode_ended_ = true; }

  // What the next decision waits for.
  [[nodiscard]] bool wants_encode() const;
  [[nodiscard]] bool wants_reference() const;
  [[nodiscard]] std::int64_t reference_end() const { return first_held_ + std::ssize(references_); }

  // None while it waits, and once either clip is used up.
  std::optional<Decision> decide();

  [[nodiscard]] const std::vector<PairingFault>& faults() const { return faults_; }
  // Of the paired frames of the encode that look like no reference frame within reach.
  [[nodiscard]] Run longest_foreign_run() const { return longest_foreign_; }

 private:
  struct Pending {
    std::int64_t frame;
    std::int64_t expected;
    Signature signature;
    std::int64_t first_compared = 0;
    std::vector<float> distances;  // to the reference frames from first_compared on
    float nearest = 0;
    bool foreign = true;  // not even a very poor likeness of any of them
  };

  [[nodiscard]] std::int64_t in_step(const Pending& pending) const { return pending.expected + offset_; }
  [[nodiscard]] bool look_ahead_is_full() const;
  void fill_look_ahead();
  void compare(Pending& pending) const;
  [[nodiscard]] static float excess(const Pending& pending, std::int64_t reference);
  [[nodiscard]] bool step_is_plausible() const;
  [[nodiscard]] std::int64_t cheapest_partner() const;
  void record(const Pending& pending, std::int64_t partner);

  bool by_time_;
  std::deque<Signature> references_;
  std::int64_t first_held_;
  std::deque<Pending> pending_;  // the look-ahead
  std::deque<Pending> waiting_;  // frames that were added before they were wanted
  bool reference_ended_ = false;
  bool encode_ended_ = false;

  std::int64_t last_partner_;
  std::int64_t offset_ = 0;  // of the last partner from the expected one
  bool has_paired_ = false;
  bool in_surplus_ = false;  // the last frame got no partner
  Run foreign_;
  Run longest_foreign_;
  std::vector<PairingFault> faults_;
};

}  // namespace acuity

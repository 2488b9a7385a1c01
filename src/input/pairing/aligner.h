// Finds which reference frame each frame of an encode shows.
#pragma once

#include <deque>

#include "input/pairing.h"
#include "input/pairing/path.h"

namespace acuity {

// Time stamps propose a partner, and nearly always a look at its neighbours confirms it. Where that raises
// doubt, the cheapest path through the next second decides, and where nothing on it fits, a far search.
// Decisions depend only on the frames around them, so a range can start in the middle.
class Aligner {
 public:
  // Where the clips begin to show the same frames, and how well.
  struct Opening {
    Pair pair{0, 0};
    float distance = kForeign;  // the usual one of the first pairs
    bool certain = false;       // it is no mere likeness
    bool out_of_reach = false;  // nothing fits, but a pipe cut the search short
  };

  // It searches `window` seconds far.
  Aligner(const Timeline& timeline, double window)
      : timeline_(timeline), distances_(timeline), window_(window) {}

  // Without `far`, within a second or so.
  [[nodiscard]] Opening find_opening(bool far);
  // Of the path from an opening, to choose among timelines.
  [[nodiscard]] float cost_from(const Pair& opening);

  // Before the first next(). The frames before the pair become faults.
  void start_at(const Pair& opening);
  // Moves on to shortly before `reference_frame` if the pictures there leave no doubt of what a run from here
  // would have found. Returns the pair that next() then follows.
  std::optional<Pair> skip_towards(std::int64_t reference_frame);

  // Both numbers rise. None once either clip is used up.
  [[nodiscard]] std::optional<Pair> next();
  // Lets the tracks drop what no later decision needs.
  void forget();

  // Those that have been found and not taken, in order. They reach at least to the last pair.
  [[nodiscard]] std::deque<PairingFault>& faults() { return faults_; }
  // Whether it gave up since a pipe cannot be searched further.
  [[nodiscard]] bool is_out_of_reach() const { return out_of_reach_; }
  // At the end: whether the encode has frames after the reference's last.
  [[nodiscard]] bool encode_goes_on();
  // At the end: the reference frame up to which the encode's last frame stays on screen.
  [[nodiscard]] std::int64_t covered_end() const;

 private:
  [[nodiscard]] Reluctance reluctance() const;
  [[nodiscard]] float usual_distance() const;
  [[nodiscard]] bool is_plausible(const Proposal& proposal);
  [[nodiscard]] Opening opening_on(const Path& path);
  [[nodiscard]] bool fits(const Path& path, std::size_t from);
  [[nodiscard]] bool keeps_pace(const Path& path, std::size_t from);
  [[nodiscard]] Pair refined(const Pair& rough, std::int64_t least_reference);
  bool decide();
  bool look_closer(const Proposal& proposal);
  bool resume_at(const Pair& target);
  void accept(const Proposal& proposal, bool as_matched);
  void note_gap(const Proposal& proposal);
  [[nodiscard]] std::optional<Pair> unique_pair(std::int64_t reference_frame, std::int64_t least_lead,
                                                std::int64_t most_lead);

  const Timeline& timeline_;
  Distances distances_;
  double window_;
  Proposal last_;             // of the last frame of the encode that was decided
  std::deque<float> recent_;  // the distances of the last pairs
  std::deque<Pair> decided_;  // and not yet handed out
  std::deque<PairingFault> faults_;
  std::int64_t searched_end_ = 0;  // of the encode's frames that a far search has been through in vain
  bool seen_picture_ = false;      // some pair was not flat
  bool ended_ = false;
  bool out_of_reach_ = false;
};

}  // namespace acuity

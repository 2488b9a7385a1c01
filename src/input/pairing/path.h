// The cheapest way to pair the next second or so of an encode.
#pragma once

#include <span>
#include <unordered_map>

#include "input/pairing/timeline.h"

namespace acuity {

// How many times nearer the frames must be to others than to the proposed ones, to leave those.
struct Reluctance {
  float ahead = 0;   // for later reference frames, as after a drop
  float behind = 0;  // for earlier ones, as after a repeat. A starved encode lags too, so this takes more.
  bool at_opening = false;  // where clips part most often, so a jump to the first frame costs little
};

// Distances between frames of the two clips, with the noise that any encode has. Each is worked out once.
class Distances {
 public:
  explicit Distances(const Timeline& timeline) : timeline_(timeline) {}

  // None if either frame is missing.
  [[nodiscard]] std::optional<float> of(const Pair& pair);
  [[nodiscard]] bool is_foreign(const Pair& pair);
  // How many times further the encode's frame is from the reference frames a few after its partner.
  // Only a true pair in a moving scene gives much more than 1.
  [[nodiscard]] float sharpness(const Pair& pair);
  void forget_before(std::int64_t encode_frame) {
    known_.erase(known_.begin(), known_.lower_bound(encode_frame));
  }

 private:
  const Timeline& timeline_;
  std::map<std::int64_t, std::unordered_map<std::int64_t, float>> known_;
};

struct Path {
  std::vector<Proposal> proposed;   // for each frame, if nothing were amiss
  std::vector<std::int64_t> shown;  // the reference frame that each shows; it never falls
  float cost = 0;                   // comparable among paths of the same frames

  [[nodiscard]] Pair pair(std::size_t index) const { return {shown[index], proposed[index].pair.encode}; }
};

inline constexpr std::size_t kPathFrames = 32;

// From the frame of `first` on. `last_shown` is -1 at the start of the clips.
[[nodiscard]] Path cheapest_path(const Timeline& timeline, Distances& distances, const Proposal& first,
                                 std::int64_t last_shown, const Reluctance& reluctance);

}  // namespace acuity

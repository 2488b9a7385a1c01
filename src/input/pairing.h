// The rules by which an encode's frames meet the reference's, and what came of them.
#pragma once

#include <cstdint>
#include <vector>

namespace acuity {

enum class PairBy {
  automatic,  // by time if the frame rates differ
  frame,
  time
};

enum class Align {
  off,
  warn,   // look for faults, and keep the pairs
  follow  // pair each frame with the one that it shows
};

struct PairingFault {
  enum class Kind {
    dropped,   // the encode lacks `count` frames from `reference_frame` on; it goes on with `encode_frame`
    repeated,  // `count` frames from `encode_frame` on show `reference_frame` again
    extra,     // `count` frames from `encode_frame` on, before `reference_frame`, show something else
    retimed    // paired by time, `encode_frame` shows `reference_frame`, `count` frames off its rhythm
  };
  Kind kind = Kind::dropped;
  std::int64_t reference_frame = 0;
  std::int64_t encode_frame = 0;
  std::int64_t count = 1;

  bool operator==(const PairingFault&) const = default;
};

struct Pairing {
  bool by_time = false;
  Align align = Align::warn;
  std::vector<PairingFault> faults;
  std::int64_t unpaired_frames = 0;  // of the reference, within the frames covered; they have no score
};

}  // namespace acuity

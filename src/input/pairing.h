// The rules by which an encode's frames meet the reference's, and what came of them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace acuity {

enum class PairBy {
  automatic,  // by time if the frame rates differ, unless the pictures show that one is mislabelled
  frame,
  time
};

enum class Align {
  off,
  warn,   // look for faults, and keep the pairs
  follow  // pair each frame with the one that it shows
};

struct PairingFault {
  // Those of the reference's frames cover `count` of them from `reference_frame` on, where the encode is at
  // `encode_frame`. Those of the encode's cover `count` from `encode_frame` on.
  enum class Kind {
    dropped,          // reference frames that the encode lacks
    repeated,         // the encode's frames show `reference_frame` again
    extra,            // the encode's frames, before `reference_frame`, show something else
    retimed,          // paired by time, `encode_frame` shows another frame than `reference_frame`
    frozen,           // reference frames during which the encode holds an earlier picture
    unrelated,        // reference frames whose partners show something else
    skipped,          // reference frames that time stamps pass over, with no loss to a viewer
    leader,           // like `extra`, but only flat pictures come before
    reference_leader  // reference frames before the programme, which the encode lacks
  };
  Kind kind = Kind::dropped;
  std::int64_t reference_frame = 0;
  std::int64_t encode_frame = 0;
  std::int64_t count = 1;

  [[nodiscard]] bool covers_reference_frames() const {
    return kind != Kind::repeated && kind != Kind::extra && kind != Kind::retimed && kind != Kind::leader;
  }
  // The reference frames at which a run meets it, and by which ranges share it out.
  [[nodiscard]] std::int64_t first() const { return reference_frame + (kind == Kind::repeated ? 1 : 0); }
  [[nodiscard]] std::int64_t end() const { return first() + (covers_reference_frames() ? count : 1); }

  bool operator==(const PairingFault&) const = default;
};

// Appends the part of `fault` within the reference frames from `first` to `end`, and joins it to the last
// fault where it carries that on. So a list is the same however it was cut.
inline void add_fault(std::vector<PairingFault>& faults, PairingFault fault, std::int64_t first,
                      std::int64_t end) {
  if (fault.end() <= first || fault.first() >= end || end <= first) return;
  if (fault.covers_reference_frames()) {
    const std::int64_t own_end = fault.end() < end ? fault.end() : end;
    if (fault.reference_frame < first) fault.reference_frame = first;
    fault.count = own_end - fault.reference_frame;
    if (!faults.empty() && faults.back().kind == fault.kind && faults.back().end() == fault.first()) {
      faults.back().count += fault.count;
      return;
    }
  }
  faults.push_back(fault);
}

struct Pairing {
  bool by_time = false;
  Align align = Align::warn;
  std::vector<PairingFault> faults;  // in the order of first()
  std::int64_t unpaired_frames = 0;  // of the reference, within the frames covered; they have no score
};

// Logs and --allow name these, so they never change. Those from `short_encode` on are defects of the
// delivery.
enum class FindingCode {
  leader,
  rate,
  bars,
  padding,
  matrix,
  range,
  rotation,
  fields,
  short_encode,
  late,
  dropped,
  repeated,
  frozen,
  shifted,
  levels,
  swapped_chroma,
  unrelated
};

// What is so for a whole pair of clips.
struct Observation {
  FindingCode code = FindingCode::rate;
  std::string text;  // one sentence, which names no file
};

}  // namespace acuity

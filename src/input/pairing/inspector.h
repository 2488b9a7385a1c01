// Looks at a few frames of two clips, and settles how they describe the same pictures. It always looks at the
// same frames, from the start, so that every range of a run decides alike.
#pragma once

#include "input/pairing/trial.h"

namespace acuity {

struct Inspection {
  Readings readings;
  std::vector<Observation> observations;
  std::unique_ptr<Trial> trial;  // for following the pictures; null if the rules ask for no look at them
};

// Throws ErrorKind::input where no score would be right, with the flag that settles it.
[[nodiscard]] Inspection inspect(FrameQueue& reference, FrameQueue& encode, const PairingRules& rules);

// How the encode has made frames of the reference's fields, if at all.
[[nodiscard]] Deinterlace choose_deinterlacing(FrameQueue& reference, FrameQueue& encode,
                                               const PairingRules& rules);
// The reference's frames through that filter. A pipe's are held for another reader unless they are
// `consumed`.
[[nodiscard]] FrameQueue deinterlaced(FrameQueue& reference, Deinterlace mode, bool consumed);

}  // namespace acuity

// What the user says about how two clips meet.
#pragma once

#include "input/conversion.h"
#include "input/pairing.h"

namespace acuity {

// These go before an input's tags and before what its pictures show.
struct StatedReading {
  std::optional<Area> crop;
  Colour colour;  // its unspecified parts are not stated
};

// Where the encode's first frame lies in the reference. It is negative if the encode starts earlier.
struct Offset {
  double amount = 0;
  bool in_seconds = false;  // or else in frames
};

struct PairingRules {
  bool inspect = true;  // look at the pictures for bars, colours and fields
  Align align = Align::follow;
  PairBy pair_by = PairBy::automatic;
  std::optional<Offset> offset;
  double sync_window = 60;                 // in seconds
  std::optional<Deinterlace> deinterlace;  // of the reference
  StatedReading reference;
  StatedReading encode;
};

}  // namespace acuity

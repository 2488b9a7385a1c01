// Makes HDR pictures fit to be looked at on an SDR display. No score depends on this.
#pragma once

#include "hdr/signal.h"

namespace acuity::hdr {

// 8-bit 4:4:4 in full-range BT.709, of the same size.
[[nodiscard]] Signal tone_mapped(const Format& format);

// One curve serves every picture, so that two differ only where their sources do. It keeps light up to half
// of BT.2408's reference white, 203 cd/m^2, in proportion, and compresses all above. The signal is PQ or HLG;
// primaries and a matrix that are not known, or cannot be converted, count as BT.2020's.
void tone_map(const Signal& signal, const Picture& from, const WritablePicture& to);

}  // namespace acuity::hdr

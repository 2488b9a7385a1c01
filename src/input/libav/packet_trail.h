// Remembers a decoder's latest packets, to tell which of the pictures that it still holds precede damage.
#pragma once

#include <deque>
#include <vector>

#include "input/libav/demuxer.h"

namespace acuity::libav {

class PacketTrail {
 public:
  // Returns the listener for that packet alone, which passes all on to `common`.
  [[nodiscard]] Messages& add(const AVPacket& packet, Messages& common);

  // The times, in order, of the pictures that are decoded and shown before the first damaged packet and all
  // that follow it. The decoder must have finished every packet. It reads on in `unsent`.
  [[nodiscard]] std::vector<std::int64_t> sound_times(Packets& unsent) const;

 private:
  struct Sent {
    std::int64_t pts;
    std::int64_t dts;
    std::int64_t duration;
    bool shown;
    std::unique_ptr<Messages> messages;
  };
  std::deque<Sent> sent_;
};

}  // namespace acuity::libav

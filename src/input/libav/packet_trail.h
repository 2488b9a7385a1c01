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

  // A picture may be shown before one that it is predicted from, so that one's marks cannot wait for its
  // turn. These make any that are left an error of their packet: of all packets, which the decoder must have
  // finished, or of those up to the one of a picture that it has given.
  void check_pictures() { check_first(sent_.size()); }
  void check_pictures_through(const AVFrame& given);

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
  void check_first(std::size_t count);

  std::deque<Sent> sent_;
};

}  // namespace acuity::libav

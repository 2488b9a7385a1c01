// Turns an input's packets into pictures, and stops at the first damage.
#pragma once

#include "input/libav/demuxer.h"

namespace acuity::libav {

// A key frame's packet.
struct KeyPacket {
  std::int64_t pts = 0;
  std::int64_t dts = 0;
  std::int64_t position = 0;  // in the file
};

class Decoder {
 public:
  // Throws ErrorKind::input.
  explicit Decoder(const Origin& origin);

  [[nodiscard]] Demuxer& demuxer() { return demuxer_; }

  // Before the first read(). False if the demuxer does not lead to that very packet.
  [[nodiscard]] bool start_at(const KeyPacket& key);

  // Null at the end of the stream, and where it is damaged.
  [[nodiscard]] Owned<AVFrame> read();
  // Why read() gave null. Empty at the proper end.
  [[nodiscard]] const std::string& damage() const { return damage_; }
  // Whether packets before the first picture could not be decoded, as where a recording starts.
  [[nodiscard]] bool started_badly() const { return started_badly_; }

  // The mean size of the packets read so far.
  [[nodiscard]] double bytes_per_packet() const;

 private:
  void send_packet();
  void fail(int code);

  Demuxer demuxer_;
  Messages messages_;
  Owned<AVCodecContext> codec_;
  Owned<AVPacket> first_packet_;
  std::optional<std::int64_t> start_pts_;  // of the key frame that start_at() found
  std::int64_t last_dts_ = AV_NOPTS_VALUE;
  std::int64_t packets_ = 0;
  std::int64_t packet_bytes_ = 0;
  bool draining_ = false;
  bool has_output_ = false;
  bool started_badly_ = false;
  std::string damage_;
};

}  // namespace acuity::libav

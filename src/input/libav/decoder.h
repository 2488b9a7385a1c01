// Turns an input's packets into pictures, stops at the first damage, and tells what it has found.
#pragma once

#include "input/libav/demuxer.h"
#include "input/libav/nal_packets.h"
#include "input/libav/packet_trail.h"

namespace acuity::libav {

class Decoder {
 public:
  // Both throw ErrorKind::input.
  explicit Decoder(const Origin& origin);
  // Of a part of the demuxer's stream, which only this call looks at. With a sink, in hardware.
  Decoder(Demuxer& demuxer, Packets& packets, int threads, const SurfaceSink* sink);

  // Of a decoder that has its own.
  [[nodiscard]] Demuxer& demuxer() { return *demuxer_; }
  // Likewise, before the first read(). False if the demuxer does not lead to that very packet.
  [[nodiscard]] bool start_at(const KeyPacket& key);

  // The stream's first packet holds x264's build number, and FFmpeg decodes the streams of builds before 151
  // otherwise.
  void read_build(const AVPacket& first);
  // The next packet is the key frame of this time. All that came before is forgotten.
  void restart(std::int64_t key_pts, bool is_idr);
  // Whether the pictures so far have film grain, which only software adds, and in a way that depends on where
  // it started.
  [[nodiscard]] bool has_film_grain() const {
    return (codec_->properties & FF_CODEC_PROPERTY_FILM_GRAIN) != 0;
  }
  [[nodiscard]] bool is_lossless() const { return (codec_->properties & FF_CODEC_PROPERTY_LOSSLESS) != 0; }

  // Null at the end of the stream, and where it is damaged.
  [[nodiscard]] Owned<AVFrame> read();
  // Why read() gave null. Empty at the proper end.
  [[nodiscard]] const std::string& damage() const { return damage_; }
  // Whether packets before the first picture could not be decoded, as where a recording starts.
  [[nodiscard]] bool started_badly() const { return started_badly_; }
  // Whether the container's crop was applied to the last picture.
  [[nodiscard]] bool cropped() const { return cropped_; }

  // The mean size of the packets read so far.
  [[nodiscard]] double bytes_per_packet() const;

 private:
  void open(Demuxer& demuxer, int threads, const SurfaceSink* sink);
  [[nodiscard]] Owned<AVFrame> decode();
  [[nodiscard]] const char* flaw_of(const AVFrame& frame) const;
  void salvage(Owned<AVFrame> received);
  [[nodiscard]] Owned<AVPacket> next_packet();
  void send_packet();
  void fail(int code);
  [[nodiscard]] Messages& listener_for(const AVPacket& packet, bool idr);
  [[nodiscard]] bool precedes_start(const AVFrame& frame) const;
  void forget_lead_in(const AVFrame& first);
  [[nodiscard]] std::string reported_damage() const;

  std::optional<Demuxer> demuxer_;
  Packets& packets_;
  ContainerCrop crop_;
  // Each packet's messages go to one of these, on whichever thread it is decoded.
  Messages messages_;
  Messages first_key_messages_;  // where earlier pictures may be missing
  Messages lead_in_messages_;    // of pictures that are never given out
  PacketTrail trail_;
  Owned<AVCodecContext> codec_;
  std::deque<Owned<AVFrame>> salvaged_;
  std::optional<H264Numbering> numbering_;
  std::optional<StreamSetup> hevc_lead_in_;  // until the first key frame
  Owned<AVPacket> first_packet_;
  std::optional<std::int64_t> start_pts_;  // of the key frame, if it is not the stream's first
  std::optional<std::int64_t> first_key_pts_;
  int leading_packets_ = 0;  // that may still follow the first key frame, and be shown before it
  std::int64_t last_dts_ = AV_NOPTS_VALUE;
  std::int64_t last_given_pts_ = AV_NOPTS_VALUE;
  std::int64_t packets_read_ = 0;
  std::int64_t packet_bytes_ = 0;
  bool starts_at_idr_ = false;
  bool draining_ = false;
  bool has_output_ = false;
  bool started_badly_ = false;
  bool cropped_ = false;
  std::string damage_;
};

// From the container and the first picture. Throws ErrorKind::input for pictures that are too large.
[[nodiscard]] SourceInfo describe_input(Decoder& decoder, const AVFrame& first, const WarningSink& warn);

// Such as "640x360 yuv420p". Pictures that agree in this are converted alike.
[[nodiscard]] std::string describe_picture(const AVFrame& frame);

}  // namespace acuity::libav

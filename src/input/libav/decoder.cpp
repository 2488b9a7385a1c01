#include "input/libav/decoder.h"

#include <fmt/core.h>

#include <algorithm>

#include "acuity/error.h"

namespace acuity::libav {
namespace {

constexpr int kMostThreads = 16;  // FFmpeg's own limit for a sensible gain

// These report the damage that they hide. Others hide it silently unless they are told to fail.
bool conceals_aloud(AVCodecID codec) {
  return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_MPEG2VIDEO || codec == AV_CODEC_ID_MPEG4;
}

}  // namespace

Decoder::Decoder(const Origin& origin) : demuxer_(origin) {
  const AVCodecParameters& parameters = *demuxer_.stream().codecpar;
  const auto refuse = [&](const std::string& reason) {
    return Error(ErrorKind::input, fmt::format("cannot decode the {} video of {}: {}",
                                               avcodec_get_name(parameters.codec_id), origin.name(), reason));
  };
  const AVCodec* const codec = avcodec_find_decoder(parameters.codec_id);
  if (codec == nullptr) throw refuse("this FFmpeg has no decoder for it");
  codec_ = own(avcodec_alloc_context3(codec));
  int code = avcodec_parameters_to_context(codec_.get(), &parameters);
  codec_->opaque = &messages_;
  codec_->pkt_timebase = demuxer_.stream().time_base;
  codec_->thread_count = std::min(origin.options.decoder_threads, kMostThreads);
  codec_->max_pixels = std::int64_t{kMaxSide} * kMaxSide;
  // The same pictures on every processor, and cropped exactly.
  codec_->flags |= AV_CODEC_FLAG_BITEXACT | AV_CODEC_FLAG_UNALIGNED;
  if (!conceals_aloud(parameters.codec_id)) codec_->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
  if (code >= 0) code = avcodec_open2(codec_.get(), codec, nullptr);
  if (code < 0) throw refuse(messages_.explain(code));
}

bool Decoder::start_at(const KeyPacket& key) {
  if (!demuxer_.seek(key.dts != AV_NOPTS_VALUE ? std::min(key.dts, key.pts) : key.pts)) return false;
  while ((first_packet_ = demuxer_.read()) && first_packet_->pos <= key.position) {
    if (first_packet_->pts != key.pts || first_packet_->pos != key.position) continue;
    start_pts_ = key.pts;
    return true;
  }
  return false;
}

Owned<AVFrame> Decoder::read() {
  Owned<AVFrame> frame = own(av_frame_alloc());
  while (damage_.empty()) {
    const int code = avcodec_receive_frame(codec_.get(), frame.get());
    damage_ = messages_.damage();
    if (!damage_.empty()) break;
    if (code == AVERROR(EAGAIN) && !draining_) {
      send_packet();
    } else if (code == AVERROR_EOF) {
      damage_ = demuxer_.damage();
      break;
    } else if (code < 0) {
      fail(code);
    } else if (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
      damage_ = "the decoder found errors in a picture";
    } else if (draining_ && !demuxer_.damage().empty() && frame->best_effort_timestamp > last_dts_) {
      damage_ = demuxer_.damage();  // frames that are shown before this one may be lost
    } else {
      has_output_ = true;
      return frame;
    }
  }
  return nullptr;
}

void Decoder::send_packet() {
  const Owned<AVPacket> packet = first_packet_ ? std::move(first_packet_) : demuxer_.read();
  draining_ = !packet;
  if (packet) {
    // The pictures of an open GOP that are shown before its key frame refer to the GOP before.
    if (start_pts_ && packet->pts < *start_pts_) return;
    const bool key = (packet->flags & AV_PKT_FLAG_KEY) != 0;
    if (packets_ == 0 && !key) started_badly_ = true;
    last_dts_ = packet->dts;
    ++packets_;
    packet_bytes_ += packet->size;
  }
  if (const int code = avcodec_send_packet(codec_.get(), packet.get()); code < 0 && code != AVERROR_EOF)
    fail(code);
}

// A stream that was cut out of a longer one fails until its first key frame.
void Decoder::fail(int code) {
  if (has_output_ || !started_badly_ || code == AVERROR(EAGAIN)) damage_ = messages_.explain(code);
}

double Decoder::bytes_per_packet() const {
  return static_cast<double>(packet_bytes_) / static_cast<double>(std::max<std::int64_t>(packets_, 1));
}

}  // namespace acuity::libav

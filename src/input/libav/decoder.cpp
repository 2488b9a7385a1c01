#include "input/libav/decoder.h"

#include <fmt/core.h>

#include <algorithm>

#include "acuity/error.h"
#include "input/libav/hardware.h"
#include "input/libav/marks.h"
#include "input/libav/pixel_formats.h"

namespace acuity::libav {
namespace {

constexpr int kMostThreads = 16;  // FFmpeg's own limit for a sensible gain

constexpr int kMostLeadingPackets = 32;  // 16 frames, as fields

// Most decoders hide damage silently unless they are told to fail. The first three report it, and TIFF's
// would fail on any tag that it does not know.
bool needs_strictness(AVCodecID codec) {
  return codec != AV_CODEC_ID_H264 && codec != AV_CODEC_ID_MPEG2VIDEO && codec != AV_CODEC_ID_MPEG4 &&
         codec != AV_CODEC_ID_TIFF;
}

}  // namespace

Decoder::Decoder(const Origin& origin) : demuxer_(origin), packets_(*demuxer_) {
  open(*demuxer_, origin.options.decoder_threads, nullptr);
}

Decoder::Decoder(Demuxer& demuxer, Packets& packets, int threads, const SurfaceSink* sink)
    : packets_(packets) {
  open(demuxer, threads, sink);
}

void Decoder::open(Demuxer& demuxer, int threads, const SurfaceSink* sink) {
  const AVCodecParameters& parameters = *demuxer.stream().codecpar;
  const auto refuse = [&](const std::string& reason) {
    return Error(ErrorKind::input,
                 fmt::format("cannot decode the {} video of {}: {}", avcodec_get_name(parameters.codec_id),
                             demuxer.origin().name, reason));
  };
  const AVCodec* const codec = avcodec_find_decoder(parameters.codec_id);
  if (codec == nullptr) throw refuse("this FFmpeg has no decoder for it");
  codec_ = own(avcodec_alloc_context3(codec));
  int code = avcodec_parameters_to_context(codec_.get(), &parameters);
  codec_->opaque = &messages_;
  codec_->pkt_timebase = demuxer.stream().time_base;
  codec_->thread_count = std::min(threads, kMostThreads);
  codec_->max_pixels = std::int64_t{kMaxSide} * kMaxSide;
  // The same pictures on every processor, and cropped exactly.
  codec_->flags |= AV_CODEC_FLAG_BITEXACT | AV_CODEC_FLAG_UNALIGNED;
  if (needs_strictness(parameters.codec_id)) codec_->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
  // EXR holds linear light, which the metrics would see as nearly black.
  if (parameters.codec_id == AV_CODEC_ID_EXR &&
      av_opt_set(codec_->priv_data, "apply_trc", "iec61966_2_1", 0) < 0)
    throw refuse("this FFmpeg cannot apply the sRGB curve to its linear light");
  if (parameters.codec_id == AV_CODEC_ID_HEVC) codec_->get_buffer2 = get_marked_buffer;
#if LIBAVCODEC_VERSION_MAJOR < 60
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  codec_->thread_safe_callbacks = 1;  // as later releases assume
#pragma GCC diagnostic pop
#endif
  if (sink != nullptr) use_hardware(*codec_, *sink);
  if (code >= 0) code = avcodec_open2(codec_.get(), codec, nullptr);
  if (code < 0) throw refuse(messages_.explain(code));
  numbering_ = numbering_of(demuxer.stream());
  if (parameters.codec_id == AV_CODEC_ID_HEVC) hevc_lead_in_ = setup_of(demuxer.stream());
  crop_ = demuxer.crop();
  messages_.clear();  // of a header that the stream may replace
}

bool Decoder::start_at(const KeyPacket& key) {
  if (const Owned<AVPacket> first = numbering_ ? demuxer_->read() : nullptr) read_build(*first);
  first_packet_ = demuxer_->read_from(key);
  start_pts_ = key.pts;
  return first_packet_ != nullptr;
}

void Decoder::read_build(const AVPacket& first) {
  if (!numbering_) return;
  numbering_->read(bytes_of(first));
  codec_->opaque = &lead_in_messages_;
  avcodec_send_packet(codec_.get(), &first);
  avcodec_flush_buffers(codec_.get());
}

void Decoder::restart(std::int64_t key_pts, bool is_idr) {
  avcodec_flush_buffers(codec_.get());
  start_pts_ = key_pts;
  starts_at_idr_ = is_idr;
  first_key_pts_.reset();
  draining_ = false;
  has_output_ = false;
}

Owned<AVFrame> Decoder::read() {
  Owned<AVFrame> frame = decode();
  if (!frame && !salvaged_.empty()) {
    frame = std::move(salvaged_.front());
    salvaged_.pop_front();
  }
  if (!frame) return nullptr;
  has_output_ = true;
  last_given_pts_ = frame->pts;
  cropped_ = crop_.apply(*frame);
  return frame;
}

Owned<AVFrame> Decoder::decode() {
  if (!damage_.empty()) return nullptr;
  Owned<AVFrame> frame = own(av_frame_alloc());
  while (damage_.empty()) {
    const int code = avcodec_receive_frame(codec_.get(), frame.get());
    if (code >= 0) trail_.check_pictures_through(*frame);
    if (code >= 0 && !has_output_) {
      if (precedes_start(*frame)) continue;
      forget_lead_in(*frame);
    }
    if (has_output_ || code >= 0 || code == AVERROR_EOF) damage_ = reported_damage();
    if (!damage_.empty()) break;
    if (code == AVERROR(EAGAIN) && !draining_) {
      send_packet();
    } else if (code == AVERROR_EOF) {
      damage_ = packets_.damage();
      return nullptr;
    } else if (code < 0) {
      fail(code);
    } else if (const char* const flaw = flaw_of(*frame)) {
      damage_ = flaw;
    } else if (draining_ && !packets_.damage().empty() && frame->best_effort_timestamp > last_dts_) {
      damage_ = packets_.damage();  // frames that are shown before this one may be lost
    } else {
      return frame;
    }
  }
  // A team leaves damage to a lone decoder. Libraries with threads of their own do not say which packet it is
  // in.
  if (demuxer_ && (codec_->codec->capabilities & AV_CODEC_CAP_OTHER_THREADS) == 0) salvage(std::move(frame));
  return nullptr;
}

const char* Decoder::flaw_of(const AVFrame& frame) const {
  if (frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0)
    return "the decoder found errors in a picture";
  return codec_->get_buffer2 == get_marked_buffer && has_marks(frame) ? kPartMissing : nullptr;
}

// Threads meet damage while sound pictures are still on their way, the more the more threads there are. With
// those, the clip ends at the same frame whatever decoded it. `received` may be empty.
void Decoder::salvage(Owned<AVFrame> received) {
  constexpr int kMostHeld = 2 * kMostThreads + kMostLeadingPackets;
  std::vector<Owned<AVFrame>> held;
  if (received->buf[0] != nullptr) held.push_back(std::move(received));
  for (int code = 0, count = 0; code != AVERROR_EOF && count < kMostHeld; ++count) {
    avcodec_send_packet(codec_.get(), nullptr);
    Owned<AVFrame> frame = own(av_frame_alloc());
    code = avcodec_receive_frame(codec_.get(), frame.get());
    if (code >= 0) held.push_back(std::move(frame));
  }
  trail_.check_pictures();
  for (const std::int64_t pts : trail_.sound_times(packets_)) {
    if (has_output_ && pts <= last_given_pts_) continue;
    const auto frame = std::ranges::find_if(held, [pts](const auto& one) { return one && one->pts == pts; });
    if (frame == held.end() || flaw_of(**frame) != nullptr || precedes_start(**frame)) return;
    salvaged_.push_back(std::move(*frame));
  }
}

// Whether a picture comes before the first whole one. H.264's decoder holds those back itself, also while an
// intra refresh passes over the picture.
bool Decoder::precedes_start(const AVFrame& frame) const {
  if (start_pts_ && frame.pts < *start_pts_) return true;
  return codec_->codec_id != AV_CODEC_ID_H264 && started_badly_ && !is_key_frame(frame);
}

// A decoder that starts in mid-stream complains until it has caught up. Only the flags of its first picture
// tell whether it has.
void Decoder::forget_lead_in(const AVFrame& first) {
  if (!started_badly_ && !start_pts_ && !first_key_messages_.lost_reference()) return;
  first_key_messages_.clear();
  if (first.pict_type != AV_PICTURE_TYPE_I) messages_.clear();
}

std::string Decoder::reported_damage() const {
  for (const Messages* const messages : {&first_key_messages_, &messages_}) {
    if (std::string damage = messages->damage(); !damage.empty()) return damage;
  }
  return messages_.lost_reference() ? "a picture that others refer to is missing" : "";
}

Messages& Decoder::listener_for(const AVPacket& packet, bool idr) {
  const bool timed = packet.pts != AV_NOPTS_VALUE;
  if (!first_key_pts_) {
    if ((packet.flags & AV_PKT_FLAG_KEY) == 0) return has_output_ ? messages_ : lead_in_messages_;
    first_key_pts_ = packet.pts;
    const bool may_be_open = timed || (numbering_ && !idr);
    leading_packets_ = may_be_open ? kMostLeadingPackets : 0;
    // An IDR picture needs no earlier one, so nothing is forgiven.
    return idr || starts_at_idr_ ? messages_ : first_key_messages_;
  }
  // The pictures of an open GOP that are shown before its key frame refer to the GOP before.
  const bool key_timed = *first_key_pts_ != AV_NOPTS_VALUE;
  if (key_timed && timed && packet.pts >= *first_key_pts_) leading_packets_ = 0;
  if (leading_packets_ == 0) return messages_;
  --leading_packets_;
  return lead_in_messages_;
}

// Of HEVC's packets before the first key frame, the decoder gets only the parameter sets. On several threads,
// FFmpeg 7.1 would give those pictures out among later ones if they fail their checksums.
Owned<AVPacket> Decoder::next_packet() {
  while (Owned<AVPacket> packet = first_packet_ ? std::move(first_packet_) : packets_.read()) {
    const bool key = (packet->flags & AV_PKT_FLAG_KEY) != 0;
    if (packets_read_++ == 0 && !key) started_badly_ = true;
    packet_bytes_ += packet->size;
    if (!hevc_lead_in_) return packet;
    const std::vector<std::string_view> units = hevc_lead_in_->units_of(bytes_of(*packet));
    if (key || std::ranges::any_of(units, is_hevc_random_access)) {
      prepend(*packet, hevc_lead_in_->replay());
      hevc_lead_in_.reset();
      return packet;
    }
    hevc_lead_in_->read(units);
  }
  return nullptr;
}

void Decoder::send_packet() {
  const Owned<AVPacket> packet = next_packet();
  draining_ = !packet;
  if (packet) {
    const NalFindings found = numbering_ ? numbering_->read(bytes_of(*packet)) : NalFindings{};
    Messages& common = listener_for(*packet, found.idr);
    Messages& listener = &common == &lead_in_messages_ ? common : trail_.add(*packet, common);
    if (found.lost_reference) listener.add_lost_reference();
    codec_->opaque = &listener;
    last_dts_ = packet->dts;
  }
  if (const int code = avcodec_send_packet(codec_.get(), packet.get()); code < 0 && code != AVERROR_EOF)
    fail(code);
}

// A stream that was cut out of a longer one fails until its first key frame.
void Decoder::fail(int code) {
  if (!has_output_ && started_badly_ && code != AVERROR(EAGAIN)) return;
  damage_ = reported_damage();
  if (damage_.empty()) damage_ = messages_.explain(code);
}

double Decoder::bytes_per_packet() const {
  return static_cast<double>(packet_bytes_) / static_cast<double>(std::max<std::int64_t>(packets_read_, 1));
}

}  // namespace acuity::libav

#include "input/libav/demuxer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "acuity/error.h"

namespace acuity::libav {
namespace {

constexpr int kBufferBytes = 1 << 16;

// `count` bytes from `offset`, or fewer at the end. A regular file is only read, so several may share it.
std::size_t read_at(InputFile& file, std::int64_t offset, std::uint8_t* buffer, std::size_t count) {
  if (const std::optional<std::int64_t> size = file.size()) {
    count = std::min(count, static_cast<std::size_t>(std::max<std::int64_t>(*size - offset, 0)));
    iovec part{buffer, count};
    return count > 0 && file.read(offset, {&part, 1}) ? count : 0;
  }
  const std::string_view bytes = file.peek(offset, count);
  std::memcpy(buffer, bytes.data(), bytes.size());
  return bytes.size();
}

bool is_moving_picture(const AVStream& stream) {
  constexpr int kStills = AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS;
  return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO && (stream.disposition & kStills) == 0;
}

// Cover art that is stored as a track has one frame, or a codec for still images.
auto rank_of(const AVStream& stream) {
  const AVCodecID codec = stream.codecpar->codec_id;
  const bool still_codec = codec == AV_CODEC_ID_PNG || codec == AV_CODEC_ID_MJPEG || codec == AV_CODEC_ID_BMP;
  return std::tuple(stream.nb_frames != 1, !still_codec, (stream.disposition & AV_DISPOSITION_DEFAULT) != 0);
}

}  // namespace

const AVInputFormat* probe_format(InputFile& file, Certainty certainty) {
  constexpr std::size_t kMostBytes = 1 << 20;
  const int least_score = certainty == Certainty::sure ? AVPROBE_SCORE_EXTENSION : AVPROBE_SCORE_RETRY;
  for (std::size_t wanted = 1 << 12;; wanted *= 4) {
    std::vector<std::uint8_t> bytes(wanted + AVPROBE_PADDING_SIZE);
    const std::size_t count = read_at(file, 0, bytes.data(), wanted);
    // FFmpeg takes a playlist for one only under its usual extension.
    const bool playlist = std::memcmp(bytes.data(), "#EXTM3U", 7) == 0;
    const AVProbeData data{.filename = playlist ? "playlist.m3u8" : "",
                           .buf = bytes.data(),
                           .buf_size = static_cast<int>(count)};
    int score = 0;
    const AVInputFormat* const format = av_probe_input_format3(&data, 1, &score);
    const bool last_try = count < wanted || wanted >= kMostBytes;
    if (format != nullptr && score >= least_score && (score > AVPROBE_SCORE_RETRY || last_try)) return format;
    if (last_try) return nullptr;
  }
}

Demuxer::Demuxer(Origin origin) : origin_(std::move(origin)) {
  open_context();
  if (const int code = avformat_find_stream_info(context_.get(), nullptr); code < 0) {
    throw Error(ErrorKind::input, fmt::format("cannot read {}: {}", origin_.name(), messages_.explain(code)));
  }
  choose_stream();
}

void Demuxer::open_context() {
  std::string address = origin_.address;
  if (origin_.file) {
    auto* const buffer = static_cast<std::uint8_t*>(av_malloc(kBufferBytes));
    if (buffer == nullptr) throw std::bad_alloc();
    io_ = own(avio_alloc_context(buffer, kBufferBytes, 0, this, read_bytes, nullptr,
                                 origin_.is_seekable() ? seek_bytes : nullptr));
    address = "file:" + origin_.file->path().value_or("");  // where a playlist's segments are looked for
  }
  AVFormatContext* context = own(avformat_alloc_context()).release();
  context->pb = io_.get();
  context->opaque = &messages_;
  context->interrupt_callback = {[](void* self) -> int { return static_cast<Demuxer*>(self)->abandoned_; },
                                 this};
  std::string protocols = "file";
  for (const std::string& protocol : origin_.options.protocols) protocols += ',' + protocol;
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", protocols.c_str(), 0);
  const int code = avformat_open_input(&context, address.c_str(), origin_.format, &options);
  av_dict_free(&options);
  if (code < 0) {
    const bool playlist = origin_.format != nullptr && origin_.format->name == std::string_view("hls");
    throw Error(ErrorKind::input,
                fmt::format("cannot read {}: {}{}", origin_.name(),
                            read_failure_.empty() ? messages_.explain(code) : read_failure_,
                            playlist ? "; segments that are not local files need --allow_protocols" : ""));
  }
  context_.reset(context);
}

void Demuxer::choose_stream() {
  const std::span streams(context_->streams, context_->nb_streams);
  for (AVStream* const stream : streams) {
    if (is_moving_picture(*stream) && (stream_ == nullptr || rank_of(*stream) > rank_of(*stream_)))
      stream_ = stream;
  }
  std::vector<std::string> others;
  for (AVStream* const stream : streams) {
    if (stream == stream_) continue;
    stream->discard = AVDISCARD_ALL;
    const AVMediaType type = stream->codecpar->codec_type;
    const char* const kind = type == AVMEDIA_TYPE_VIDEO ? "cover art" : av_get_media_type_string(type);
    if (kind != nullptr && std::ranges::count(others, kind) == 0) others.emplace_back(kind);
  }
  if (stream_ != nullptr) return;
  throw Error(ErrorKind::input, fmt::format("{} has no video{}{}", origin_.name(),
                                            others.empty() ? "" : ", only ", fmt::join(others, " and ")));
}

Owned<AVPacket> Demuxer::read() {
  Owned<AVPacket> packet = own(av_packet_alloc());
  while (damage_.empty()) {
    av_packet_unref(packet.get());
    const int code = av_read_frame(context_.get(), packet.get());
    if (code < 0) {
      damage_ = code == AVERROR_EOF || !read_failure_.empty() ? damage_at_end() : messages_.explain(code);
      break;
    }
    if (packet->stream_index != stream_->index) continue;
    damage_ = damage_in(*packet);
    if (damage_.empty()) return packet;
  }
  return nullptr;
}

// A transport stream flags each break in its packet counters, which joining whole files makes too. So there
// only a gap in time counts, and the decoder finds the frames that are partly lost.
std::string Demuxer::damage_in(const AVPacket& packet) {
  constexpr int kPacketsUnderSuspicion = 3;  // the parser may put the flag on an earlier one
  const bool flagged = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
  if (!is_transport_stream()) return flagged ? "a packet is corrupt or cut short" : "";
  suspect_packets_ = flagged ? kPacketsUnderSuspicion : std::max(suspect_packets_ - 1, 0);
  const bool timed = packet.dts != AV_NOPTS_VALUE && packet.duration > 0;
  const bool late = timed && due_dts_ && packet.dts - *due_dts_ > packet.duration / 2;
  due_dts_ = timed ? std::optional(packet.dts + packet.duration) : std::nullopt;
  return late && suspect_packets_ > 0 ? "packets are missing" : "";
}

bool Demuxer::is_transport_stream() const {
  const std::string_view name = context_->iformat->name;
  return name == "mpegts" || name == "hls";
}

std::string Demuxer::damage_at_end() const {
  if (!read_failure_.empty()) return read_failure_;
  std::int64_t packet_bytes = 0;
  if (io_ && av_opt_get_int(context_.get(), "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &packet_bytes) >= 0 &&
      packet_bytes > 0 && position_ % packet_bytes != 0) {
    return "the file ends inside a packet";
  }
  return messages_.damage();
}

bool Demuxer::seek(std::int64_t timestamp) {
  return av_seek_frame(context_.get(), stream_->index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

void Demuxer::abandon() {
  abandoned_ = true;
  if (origin_.file) origin_.file->abandon();
}

int Demuxer::read_bytes(void* self, std::uint8_t* buffer, int size) {
  Demuxer& demuxer = *static_cast<Demuxer*>(self);
  try {
    const auto count = static_cast<int>(read_at(*demuxer.origin_.file, demuxer.position_, buffer, size));
    demuxer.position_ += count;
    return count > 0 ? count : AVERROR_EOF;
  } catch (const std::exception& error) {  // it must not unwind through C
    demuxer.read_failure_ = error.what();
    return AVERROR(EIO);
  }
}

std::int64_t Demuxer::seek_bytes(void* self, std::int64_t offset, int whence) {
  Demuxer& demuxer = *static_cast<Demuxer*>(self);
  const std::int64_t size = demuxer.origin_.file->size().value_or(0);
  if ((whence & AVSEEK_SIZE) != 0) return size;
  whence &= ~AVSEEK_FORCE;
  const std::int64_t position = offset + (whence == SEEK_END   ? size
                                          : whence == SEEK_CUR ? demuxer.position_
                                                               : 0);
  if (position < 0) return AVERROR(EINVAL);
  return demuxer.position_ = position;
}

}  // namespace acuity::libav

#include "input/libav/demuxer.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "acuity/error.h"
#include "input/address.h"
#include "input/libav/boxes.h"
#include "input/libav/nal_packets.h"

namespace acuity::libav {
namespace {

constexpr int kBufferBytes = 1 << 16;
constexpr std::string_view kSegmentAdvice =
    "; a segment must be a video file, and needs --allow_protocols unless it is local";

}  // namespace

Demuxer::Demuxer(Origin origin) : origin_(std::move(origin)) {
  const Listening listening(messages_);
  open_context();
  messages_.clear();  // a header's flaws that FFmpeg gets over cost no pictures
  // Probing puts what the decoder finds in place of these.
  std::vector<std::pair<ContainerCrop, ColourTags>> tags;
  for (AVStream* const stream : std::span(context_->streams, context_->nb_streams)) {
    const AVCodecParameters& stated = *stream->codecpar;
    tags.emplace_back(
        stated.codec_type == AVMEDIA_TYPE_VIDEO ? ContainerCrop(origin_, *stream) : ContainerCrop(),
        ColourTags{stated.color_primaries, stated.color_trc, stated.color_space});
  }
  const std::optional<ProbedStream>& probed = origin_.probed;
  if (probed && probed->index < std::ssize(tags)) {
    choice_.stream = context_->streams[probed->index];
    if (avcodec_parameters_copy(stream().codecpar, probed->parameters.get()) < 0) throw std::bad_alloc();
  } else if (ImageReader::is_needed_for(origin_)) {
    images_.emplace(origin_);
  } else if (const int code = avformat_find_stream_info(context_.get(), nullptr); code < 0) {
    throw Error(ErrorKind::input, fmt::format("cannot read {}: {}", origin_.name, messages_.explain(code)));
  }
  early_damage_ = messages_.damage();
  messages_.clear();
  if (choice_.stream == nullptr) choice_ = choose_stream(*context_, origin_);
  if (stream().index < std::ssize(tags)) std::tie(crop_, colour_) = tags[stream().index];
  for (AVStream* const other : std::span(context_->streams, context_->nb_streams)) {
    if (other != choice_.stream) other->discard = AVDISCARD_ALL;
  }
}

Origin Demuxer::probed_origin() const {
  Origin origin = origin_;
  const std::string_view name = context_->iformat->name;
  if (!name.starts_with("mov,") && !name.starts_with("matroska,")) return origin;
  Owned<AVCodecParameters> parameters = own(avcodec_parameters_alloc());
  if (avcodec_parameters_copy(parameters.get(), stream().codecpar) < 0) throw std::bad_alloc();
  origin.probed = {stream().index, std::move(parameters)};
  return origin;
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
  context->opaque = this;
  default_open_ = std::exchange(context->io_open, open_part);
  context->interrupt_callback = {[](void* self) -> int { return static_cast<Demuxer*>(self)->is_stopped(); },
                                 this};
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", origin_.allowed_protocols().c_str(), 0);
  av_dict_set(&options, "format_whitelist", origin_.allowed_demuxers().c_str(), 0);
  const int code = avformat_open_input(&context, address.c_str(), origin_.format, &options);
  av_dict_free(&options);
  if (code < 0) {
    std::string reason = read_failure_.empty() ? messages_.explain(code) : read_failure_;
    if (reason.starts_with("Error when loading first segment")) reason += kSegmentAdvice;
    if (reason.starts_with("Format not on whitelist")) {
      reason =
          "it is or names a list of other files, which is read only under its own extension, and a concat "
          "list only from a local file";
    }
    throw Error(ErrorKind::input, fmt::format("cannot read {}: {}", origin_.name, reason));
  }
  context_.reset(context);
  // FFmpeg has passed over a first segment that it would not even try.
  if (const std::string damage = messages_.damage(); context->iformat->name == std::string_view("hls") &&
                                                     read_failure_.empty() &&
                                                     damage.starts_with("Failed to open segment"))
    throw Error(ErrorKind::input, fmt::format("cannot read {}: {}{}", origin_.name, damage, kSegmentAdvice));
}

// FFmpeg passes over a segment that it cannot open. Here none opens after it, so the stream ends there.
int Demuxer::open_part(AVFormatContext* context, AVIOContext** io, const char* address, int flags,
                       AVDictionary** options) {
  Demuxer& demuxer = *static_cast<Demuxer*>(context->opaque);
  if (!demuxer.read_failure_.empty()) return AVERROR_EXIT;
  const int code = demuxer.default_open_(context, io, address, flags, options);
  if (code >= 0) return code;
  const std::string reason = demuxer.messages_.explain(code);
  const std::string_view shown =
      std::string_view(address).substr(std::string_view(address).starts_with("file:") ? 5 : 0);
  demuxer.read_failure_ = fmt::format(
      "{}{}{}", address == demuxer.origin_.address ? "" : fmt::format("cannot open '{}': ", redacted(shown)),
      reason, reason.find("whitelist") != std::string::npos ? "; it needs --allow_protocols" : "");
  return code;
}

bool Demuxer::is_stopped() const {
  return abandoned_ || (origin_.options.cancel != nullptr && *origin_.options.cancel);
}

Owned<AVPacket> Demuxer::read() {
  if (images_) return read_image();
  const Listening listening(messages_);
  Owned<AVPacket> packet = own(av_packet_alloc());
  while (damage_.empty()) {
    av_packet_unref(packet.get());
    const int code = av_read_frame(context_.get(), packet.get());
    if (code < 0) {
      damage_ = code == AVERROR_EOF || !read_failure_.empty() ? damage_at_end() : messages_.explain(code);
      break;
    }
    if (packet->stream_index != stream().index) continue;
    // After a failed read the stream ends by itself, and what is buffered is sound.
    if (read_failure_.empty()) damage_ = messages_.damage();
    if (damage_.empty()) damage_ = damage_in(*packet);
    if (!damage_.empty()) break;
    inline_new_header(stream(), *packet);
    return packet;
  }
  return nullptr;
}

Owned<AVPacket> Demuxer::read_image() {
  try {
    return damage_.empty() ? images_->read() : nullptr;
  } catch (const Error& error) {
    damage_ = error.what();
    return nullptr;
  }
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
  if (is_stopped()) return meaning_of(AVERROR_EXIT);
  if (!early_damage_.empty()) return early_damage_;
  if (context_->pb != nullptr && context_->pb->error < 0 && context_->pb->error != AVERROR_EOF)
    return messages_.explain(context_->pb->error);
  if (ends_before_its_index()) return "the file ends before the last frame that its index lists";
  if (origin_.is_seekable() && std::string_view(context_->iformat->name).starts_with("mov,") &&
      ends_inside_fragment(*origin_.file))
    return "the file ends inside a fragment";
  std::int64_t packet_bytes = 0;
  if (io_ && av_opt_get_int(context_.get(), "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &packet_bytes) >= 0 &&
      packet_bytes > 0 && position_ % packet_bytes != 0) {
    return "the file ends inside a packet";
  }
  return messages_.damage();
}

bool Demuxer::ends_before_its_index() const {
  if (!std::string_view(context_->iformat->name).starts_with("mov,")) return false;
  const std::int64_t size = io_ && !origin_.is_seekable() ? position_ : avio_size(context_->pb);
  for (int i = 0; size > 0 && i < avformat_index_get_entries_count(&stream()); ++i) {
    const AVIndexEntry& entry = *avformat_index_get_entry(&stream(), i);
    if ((entry.flags & AVINDEX_DISCARD_FRAME) == 0 && entry.pos > size - entry.size) return true;
  }
  return false;
}

bool Demuxer::seek(std::int64_t timestamp) {
  if (images_) return images_->seek(timestamp);
  return av_seek_frame(context_.get(), stream().index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

Owned<AVPacket> Demuxer::read_from(const KeyPacket& key) {
  if (!seek(key.dts != AV_NOPTS_VALUE ? std::min(key.dts, key.pts) : key.pts)) return nullptr;
  for (Owned<AVPacket> packet; (packet = read()) && packet->pos <= key.position;) {
    if (packet->pts != key.pts || packet->pos != key.position) continue;
    prepend(*packet, key.setup);
    return packet;
  }
  return nullptr;
}

void Demuxer::abandon() {
  abandoned_ = true;
  if (origin_.file) origin_.file->abandon();
}

int Demuxer::read_bytes(void* self, std::uint8_t* buffer, int size) {
  Demuxer& demuxer = *static_cast<Demuxer*>(self);
  try {
    const std::string& list = demuxer.origin_.list;
    const auto count =
        static_cast<int>(list.empty() ? read_at(*demuxer.origin_.file, demuxer.position_, buffer, size)
                                      : list.copy(reinterpret_cast<char*>(buffer), size,
                                                  std::min(demuxer.position_, std::ssize(list))));
    demuxer.position_ += count;
    return count > 0 ? count : AVERROR_EOF;
  } catch (const std::exception& error) {  // it must not unwind through C
    demuxer.read_failure_ = error.what();
    return AVERROR(EIO);
  }
}

std::int64_t Demuxer::seek_bytes(void* self, std::int64_t offset, int whence) {
  Demuxer& demuxer = *static_cast<Demuxer*>(self);
  const std::int64_t size = demuxer.origin_.list.empty() ? demuxer.origin_.file->size().value_or(0)
                                                         : std::ssize(demuxer.origin_.list);
  if ((whence & AVSEEK_SIZE) != 0) return size;
  whence &= ~AVSEEK_FORCE;
  const std::int64_t position = offset + (whence == SEEK_END   ? size
                                          : whence == SEEK_CUR ? demuxer.position_
                                                               : 0);
  if (position < 0) return AVERROR(EINVAL);
  return demuxer.position_ = position;
}

}  // namespace acuity::libav

#include "input/libav/nal_packets.h"

#include <cstring>

namespace acuity::libav {
namespace {

std::optional<NalCodec> nal_codec_of(const AVStream& stream) {
  if (stream.codecpar->codec_id == AV_CODEC_ID_H264) return NalCodec::h264;
  if (stream.codecpar->codec_id == AV_CODEC_ID_HEVC) return NalCodec::hevc;
  return std::nullopt;
}

std::string_view header_of(const AVStream& stream) {
  return {reinterpret_cast<const char*>(stream.codecpar->extradata),
          static_cast<std::size_t>(stream.codecpar->extradata_size)};
}

}  // namespace

std::optional<H264Numbering> numbering_of(const AVStream& stream) {
  if (nal_codec_of(stream) != NalCodec::h264) return std::nullopt;
  return H264Numbering(header_of(stream));
}

std::optional<StreamSetup> setup_of(const AVStream& stream) {
  const std::optional<NalCodec> codec = nal_codec_of(stream);
  if (!codec) return std::nullopt;
  return StreamSetup(*codec, header_of(stream));
}

void prepend(AVPacket& packet, std::string_view bytes) {
  if (bytes.empty()) return;
  const int size = packet.size;
  if (av_packet_make_writable(&packet) < 0 || av_grow_packet(&packet, static_cast<int>(bytes.size())) < 0)
    throw std::bad_alloc();
  std::memmove(packet.data + bytes.size(), packet.data, size);
  std::memcpy(packet.data, bytes.data(), bytes.size());
}

void inline_new_header(const AVStream& stream, AVPacket& packet) {
  const std::optional<NalCodec> codec = nal_codec_of(stream);
  std::size_t size = 0;
  const std::uint8_t* const data = av_packet_get_side_data(&packet, AV_PKT_DATA_NEW_EXTRADATA, &size);
  if (!codec || data == nullptr) return;
  const NalHeader header = parse_header(*codec, {reinterpret_cast<const char*>(data), size});
  std::string bytes;
  for (const std::string_view unit : header.units) bytes += framed(unit, header.length_bytes);
  prepend(packet, bytes);
}

}  // namespace acuity::libav

// Joins libav's streams and packets to the readers of NAL units.
#pragma once

#include "input/libav/h264_numbering.h"
#include "input/libav/handles.h"
#include "input/libav/stream_setup.h"

namespace acuity::libav {

[[nodiscard]] inline std::string_view bytes_of(const AVPacket& packet) {
  return {reinterpret_cast<const char*>(packet.data), static_cast<std::size_t>(packet.size)};
}

// None unless the stream is H.264.
[[nodiscard]] std::optional<H264Numbering> numbering_of(const AVStream& stream);
// None unless it is H.264 or HEVC.
[[nodiscard]] std::optional<StreamSetup> setup_of(const AVStream& stream);

void prepend(AVPacket& packet, std::string_view bytes);
// A container may give a new header beside a packet. This puts its units into the packet too.
void inline_new_header(const AVStream& stream, AVPacket& packet);

}  // namespace acuity::libav

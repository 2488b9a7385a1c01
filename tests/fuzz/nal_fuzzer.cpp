// The first byte is the length of the stream's header, and the rest is one packet.
#include <cstdint>
#include <cstdlib>

#include "input/libav/h264_numbering.h"
#include "input/libav/stream_setup.h"

using acuity::libav::NalCodec;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0 || data[0] >= size) return 0;
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
  const std::string_view header = bytes.substr(0, data[0]);
  const std::string_view packet = bytes.substr(data[0]);

  acuity::libav::H264Numbering numbering(header);
  const bool idr = numbering.read(packet).idr;
  if (numbering.read(packet).idr != idr) std::abort();

  for (const NalCodec codec : {NalCodec::h264, NalCodec::hevc}) {
    acuity::libav::StreamSetup setup(codec, header);
    setup.read(setup.units_of(packet));
    if (setup.replay().empty() == setup.has_changed()) std::abort();
  }
  return 0;
}

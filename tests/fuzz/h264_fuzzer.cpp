// The first byte is the length of the stream's header, and the rest is one packet, which is read twice.
#include <cstdint>
#include <cstdlib>

#include "input/libav/h264_numbering.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0 || data[0] >= size) return 0;
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
  acuity::libav::H264Numbering numbering(bytes.substr(0, data[0]));
  const auto first = numbering.read(bytes.substr(data[0]));
  const auto second = numbering.read(bytes.substr(data[0]));
  if (first.idr != second.idr || first.has_changed != second.has_changed) std::abort();
  return 0;
}

// The first byte is the length of the stream's header, and the rest is one packet, which is read twice.
#include <cstdint>
#include <cstdlib>

#include "input/libav/h264_numbering.h"
#include "input/libav/hevc_keys.h"

namespace {

template <class Reader>
void read_twice(std::string_view header, std::string_view packet) {
  Reader reader(header);
  const auto first = reader.read(packet);
  const auto second = reader.read(packet);
  if (first.idr != second.idr || first.has_changed != second.has_changed) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0 || data[0] >= size) return 0;
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
  read_twice<acuity::libav::H264Numbering>(bytes.substr(0, data[0]), bytes.substr(data[0]));
  read_twice<acuity::libav::HevcKeys>(bytes.substr(0, data[0]), bytes.substr(data[0]));
  return 0;
}

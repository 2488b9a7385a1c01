// How H.264 and HEVC frame their NAL units.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace acuity::libav {

enum class NalCodec { h264, hevc };

// Of one packet.
struct NalFindings {
  bool idr = false;
  bool lost_reference = false;
};

// A stream's extradata.
struct NalHeader {
  std::size_t length_bytes = 0;  // before each unit of a packet; 0 for start codes
  std::vector<std::string_view> units;
};

[[nodiscard]] NalHeader parse_header(NalCodec codec, std::string_view header);
[[nodiscard]] std::vector<std::string_view> nal_units_of(std::string_view packet, std::size_t length_bytes);
// After its length or a start code.
[[nodiscard]] std::string framed(std::string_view unit, std::size_t length_bytes);
// Whether it is a slice of HEVC at which decoding can start: of an IDR, CRA or BLA picture.
[[nodiscard]] bool is_hevc_random_access(std::string_view unit);
// Whether it begins an IDR picture of HEVC that discards no earlier ones.
[[nodiscard]] bool is_hevc_idr(std::string_view unit);

}  // namespace acuity::libav

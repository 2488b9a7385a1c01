#include "input/libav/hevc_keys.h"

#include <cstdint>

namespace acuity::libav {

HevcKeys::HevcKeys(std::string_view header) {
  constexpr std::size_t kRecordBytes = 23;
  if (header.size() < kRecordBytes || header[0] != 1) {
    read(header);
  } else {
    // An hvcC record ends in arrays of units, each after its type and a count of two bytes.
    length_bytes_ = (header[kRecordBytes - 2] & 3) + 1;
    NalFindings ignored;
    for (header.remove_prefix(kRecordBytes); header.size() >= 3;) {
      int count = static_cast<std::uint8_t>(header[1]) << 8 | static_cast<std::uint8_t>(header[2]);
      for (header.remove_prefix(3); count > 0 && !header.empty(); --count)
        read_unit(take_sized_unit(header, 2), ignored);
    }
  }
  in_header_ = false;
}

NalFindings HevcKeys::read(std::string_view packet) {
  NalFindings findings;
  for (const std::string_view unit : nal_units_of(packet, length_bytes_)) read_unit(unit, findings);
  findings.has_changed = setup_.has_changed();
  return findings;
}

void HevcKeys::read_unit(std::string_view unit, NalFindings& findings) {
  enum : int { idr_with_leading = 19, idr_alone = 20, video_set = 32, picture_set = 34 };
  if (unit.size() < 3) return;
  const int type = unit[0] >> 1 & 0x3f;
  if (type >= video_set && type <= picture_set) setup_.note(unit, in_header_);
  const bool in_base_layer = (unit[0] & 1) == 0 && (unit[1] & 0xf8) == 0;
  // first_slice_segment_in_pic_flag, without no_output_of_prior_pics_flag
  if ((type == idr_with_leading || type == idr_alone) && in_base_layer && (unit[2] & 0xc0) == 0x80)
    findings.idr = true;
}

}  // namespace acuity::libav

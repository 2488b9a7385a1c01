#include "input/libav/nal_units.h"

#include <algorithm>
#include <cstdint>

#include "input/libav/big_endian.h"

namespace acuity::libav {
namespace {

constexpr std::string_view kStartCode("\0\0\1", 3);

// From the front of `bytes`.
std::size_t take_number(std::string_view& bytes, std::size_t size) {
  const std::size_t number = big_endian(bytes.substr(0, size));
  bytes.remove_prefix(std::min(size, bytes.size()));
  return number;
}

void take_sized_units(std::string_view& bytes, std::size_t length_bytes, std::size_t count,
                      std::vector<std::string_view>& units) {
  for (; count > 0 && !bytes.empty(); --count) {
    const std::size_t length = take_number(bytes, length_bytes);
    units.push_back(bytes.substr(0, length));
    bytes.remove_prefix(units.back().size());
  }
}

// -1 unless the unit is of the base layer, and has a payload.
int hevc_type_of(std::string_view unit) {
  return unit.size() >= 3 && (unit[0] & 1) == 0 && (unit[1] & 0xf8) == 0 ? unit[0] >> 1 & 0x3f : -1;
}

}  // namespace

NalHeader parse_header(NalCodec codec, std::string_view header) {
  const std::size_t fixed_bytes = codec == NalCodec::h264 ? 5 : 22;
  if (header.size() <= fixed_bytes || header[0] != 1) return {0, nal_units_of(header, 0)};
  NalHeader parsed{(header[fixed_bytes - 1] & 3U) + 1};
  header.remove_prefix(fixed_bytes);
  if (codec == NalCodec::h264) {
    // An avcC record: the sequence and the picture parameter sets, each kind after its count.
    for (const unsigned mask : {0x1f, 0xff})
      take_sized_units(header, 2, take_number(header, 1) & mask, parsed.units);
    return parsed;
  }
  // An hvcC record: arrays of units, each after its type and a count of two bytes.
  for (std::size_t arrays = take_number(header, 1); arrays > 0; --arrays)
    take_sized_units(header, 2, take_number(header, 3) & 0xffff, parsed.units);
  return parsed;
}

std::vector<std::string_view> nal_units_of(std::string_view packet, std::size_t length_bytes) {
  std::vector<std::string_view> units;
  if (length_bytes > 0) take_sized_units(packet, length_bytes, SIZE_MAX, units);
  // The last byte of a start code is rare, and so the quickest to look for.
  for (std::size_t at = 2; (at = packet.find('\1', at)) != std::string_view::npos; ++at) {
    if (!packet.substr(at - 2).starts_with(kStartCode)) continue;
    if (!units.empty()) units.back().remove_suffix(packet.size() - (at - 2));
    units.push_back(packet.substr(at + 1));
  }
  return units;
}

std::string framed(std::string_view unit, std::size_t length_bytes) {
  std::string bytes(length_bytes == 0 ? kStartCode : "");
  while (length_bytes-- > 0) bytes += static_cast<char>(unit.size() >> 8 * length_bytes);
  return bytes.append(unit);
}

bool is_hevc_random_access(std::string_view unit) {
  enum : int { first = 16, last = 21 };
  const int type = hevc_type_of(unit);
  return type >= first && type <= last;
}

bool is_hevc_idr(std::string_view unit) {
  enum : int { idr_with_leading = 19, idr_alone = 20 };
  const int type = hevc_type_of(unit);
  // first_slice_segment_in_pic_flag, without no_output_of_prior_pics_flag
  return (type == idr_with_leading || type == idr_alone) && (unit[2] & 0xc0) == 0x80;
}

}  // namespace acuity::libav

#include "input/libav/nal_units.h"

#include <algorithm>
#include <cstdint>

namespace acuity::libav {
namespace {

constexpr std::string_view kStartCode("\0\0\1", 3);

}  // namespace

std::string_view take_sized_unit(std::string_view& bytes, std::size_t length_bytes) {
  std::size_t length = 0;
  for (const char byte : bytes.substr(0, length_bytes))
    length = length << 8 | static_cast<std::uint8_t>(byte);
  bytes.remove_prefix(std::min(length_bytes, bytes.size()));
  const std::string_view unit = bytes.substr(0, length);
  bytes.remove_prefix(unit.size());
  return unit;
}

std::vector<std::string_view> nal_units_of(std::string_view packet, std::size_t length_bytes) {
  std::vector<std::string_view> units;
  while (length_bytes > 0 && !packet.empty()) units.push_back(take_sized_unit(packet, length_bytes));
  // The last byte of a start code is rare, and so the quickest to look for.
  for (std::size_t at = 2; (at = packet.find('\1', at)) != std::string_view::npos; ++at) {
    if (packet.substr(at - 2).starts_with(kStartCode)) units.push_back(packet.substr(at + 1));
  }
  return units;
}

// No unit holds a start code.
bool NalSetup::note(std::string_view unit, bool may_be_new) {
  unit = unit.substr(0, unit.find(kStartCode));
  unit = unit.substr(0, unit.find_last_not_of('\0') + 1);
  if (std::ranges::count(units_, unit) > 0) return false;
  if (may_be_new) units_.emplace_back(unit);
  has_changed_ = has_changed_ || !may_be_new;
  return true;
}

}  // namespace acuity::libav

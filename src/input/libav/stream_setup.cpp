#include "input/libav/stream_setup.h"

#include "input/libav/payload_bits.h"

namespace acuity::libav {
namespace {

// Neither standard has more, and this bounds what a damaged stream can make us hold.
constexpr unsigned kIds = 256;
constexpr std::size_t kMostUnitBytes = 1 << 13;

// Reads HEVC's profile_tier_level().
void skip_profiles(PayloadBits& bits, unsigned sub_layers) {
  constexpr int kProfileBytes = 11;
  int bytes = 0;
  for (int i = 0; i <= kProfileBytes; ++i) bits.take(8);
  for (unsigned layer = 0; layer < sub_layers; ++layer) {
    bytes += bits.take(1) == 1 ? kProfileBytes : 0;
    bytes += bits.take(1) == 1 ? 1 : 0;
  }
  if (sub_layers > 0) bits.take(2 * static_cast<int>(8 - sub_layers));
  while (bytes-- > 0) bits.take(8);
}

}  // namespace

StreamSetup::StreamSetup(NalCodec codec, std::string_view header) : codec_(codec) {
  const NalHeader parsed = parse_header(codec, header);
  length_bytes_ = parsed.length_bytes;
  read(parsed.units);
  past_first_packet_ = has_changed_ = false;
}

void StreamSetup::read(const std::vector<std::string_view>& units) {
  for (const std::string_view unit : units) {
    if (unit.size() < 3 || unit.size() > kMostUnitBytes) continue;
    codec_ == NalCodec::h264 ? read_h264(unit) : read_hevc(unit);
  }
  past_first_packet_ = true;
}

std::string StreamSetup::replay() const {
  std::string bytes;
  if (!has_changed_) return bytes;
  for (const auto& [name, set] : sets_) bytes += framed(set.unit, length_bytes_);
  return bytes;
}

void StreamSetup::read_h264(std::string_view unit) {
  enum : unsigned { sei = 6, sequence_set = 7, picture_set = 8 };
  const unsigned type = unit[0] & 0x1f;
  PayloadBits bits(unit.substr(1));
  if (type == sei && unit.find("x264 - core ") != std::string_view::npos) {
    const bool had_changed = has_changed_;
    keep({type, 0}, unit, std::nullopt);
    if (!past_first_packet_) has_changed_ = had_changed;  // every decoder is given that packet
  } else if (type == sequence_set) {
    bits.take(24);  // the profile, constraints and level
    if (keep({type, bits.golomb() % kIds}, unit, std::nullopt) && !may_inherit_range()) ++h264_sequences_;
  } else if (type == picture_set) {
    const unsigned id = bits.golomb() % kIds;
    keep({type, id}, unit, Name{sequence_set, bits.golomb() % kIds});
  }
}

void StreamSetup::read_hevc(std::string_view unit) {
  enum : unsigned { video_set = 32, sequence_set = 33, picture_set = 34 };
  PayloadBits bits(unit);
  const unsigned type = bits.take(7) & 0x3f;
  if (const unsigned layer = bits.take(9) >> 3; layer != 0) return;
  if (type == video_set) {
    keep({type, bits.take(4)}, unit, std::nullopt);
  } else if (type == sequence_set) {
    const unsigned parent = bits.take(4);
    skip_profiles(bits, bits.take(4) >> 1);
    keep({type, bits.golomb() % kIds}, unit, Name{video_set, parent});
  } else if (type == picture_set) {
    const unsigned id = bits.golomb() % kIds;
    keep({type, id}, unit, Name{sequence_set, bits.golomb() % kIds});
  }
}

bool StreamSetup::keep(Name name, std::string_view unit, std::optional<Name> parent) {
  unit = unit.substr(0, unit.find_last_not_of('\0') + 1);  // padding
  if (const auto old = sets_.find(name); old != sets_.end()) {
    if (old->second.unit == unit) return false;
    drop(name);
  }
  sets_[name] = {std::string(unit), parent};
  has_changed_ = true;
  return true;
}

// The sets that refer to it go too, since they may not parse against its successor.
void StreamSetup::drop(Name name) {
  sets_.erase(name);
  std::vector<Name> children;
  for (const auto& [other, set] : sets_) {
    if (set.parent == name) children.push_back(other);
  }
  for (const Name& child : children) drop(child);
}

}  // namespace acuity::libav

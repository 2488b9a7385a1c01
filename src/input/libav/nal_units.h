// What H.264 and HEVC share: how NAL units are framed, and whether a stream keeps the setup of its header.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace acuity::libav {

// Of one packet.
struct NalFindings {
  bool idr = false;
  bool lost_reference = false;
  // So far the stream has had a parameter set that its header lacks, or a second kind of an encoder's own
  // data.
  bool has_changed = false;
};

// Takes a unit, and the big-endian length before it, from the front of `bytes`.
[[nodiscard]] std::string_view take_sized_unit(std::string_view& bytes, std::size_t length_bytes);
// With no `length_bytes` they follow start codes, and each view runs on to the packet's end.
[[nodiscard]] std::vector<std::string_view> nal_units_of(std::string_view packet, std::size_t length_bytes);

class NalSetup {
 public:
  // A new unit is a change, unless it `may_be_new`. Returns whether it was new.
  bool note(std::string_view unit, bool may_be_new);
  [[nodiscard]] bool has_changed() const { return has_changed_; }

 private:
  std::vector<std::string> units_;
  bool has_changed_ = false;
};

}  // namespace acuity::libav

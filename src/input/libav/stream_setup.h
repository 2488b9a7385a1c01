// What a decoder of H.264 or HEVC keeps from earlier packets, and needs at a key frame too: the parameter
// sets, and x264's build number, by which FFmpeg works around its old faults.
//
// Joined and cut streams change them, and need not repeat them at later key frames.
#pragma once

#include <map>
#include <optional>

#include "input/libav/nal_units.h"

namespace acuity::libav {

class StreamSetup {
 public:
  // `header` is the stream's extradata.
  StreamSetup(NalCodec codec, std::string_view header);

  [[nodiscard]] std::vector<std::string_view> units_of(std::string_view packet) const {
    return nal_units_of(packet, length_bytes_);
  }
  // For each packet, in the order of decoding.
  void read(const std::vector<std::string_view>& units);
  // Whether the header and the first packet's build number have ever fallen short.
  [[nodiscard]] bool has_changed() const { return has_changed_; }
  // What a decoder that starts at the next packet must be given before it. Empty unless it has changed.
  [[nodiscard]] std::string replay() const;
  // Where a sequence parameter set of H.264 states no range, FFmpeg keeps that of the one before. A decoder
  // that starts late knows only the header's, so from the third on it may differ.
  [[nodiscard]] bool may_inherit_range() const { return h264_sequences_ > 2; }

 private:
  using Name =
      std::pair<unsigned, unsigned>;  // a type and an id; a set sorts after the one that it refers to
  struct Set {
    std::string unit;
    std::optional<Name> parent;
  };

  void read_h264(std::string_view unit);
  void read_hevc(std::string_view unit);
  // Returns whether it is new.
  bool keep(Name name, std::string_view unit, std::optional<Name> parent);
  void drop(Name name);

  NalCodec codec_;
  std::size_t length_bytes_ = 0;
  std::map<Name, Set> sets_;
  int h264_sequences_ = 0;  // up to 3
  bool past_first_packet_ = false;
  bool has_changed_ = false;
};

}  // namespace acuity::libav

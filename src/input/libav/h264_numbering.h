// Follows the frame_num of an H.264 stream, which rises by one after each reference picture.
//
// FFmpeg notices a gap after a reference picture. After any other picture it misses the loss of a single
// one, and that is the usual place of a P-frame among B-frames.
#pragma once

#include <array>
#include <optional>

#include "input/libav/nal_units.h"

namespace acuity::libav {

class H264Numbering {
 public:
  // `header` is the stream's extradata. It tells how NAL units are framed, and may hold parameter sets.
  explicit H264Numbering(std::string_view header);

  // For each packet, in the order of decoding. What cannot be parsed is left to the decoder.
  NalFindings read(const std::vector<std::string_view>& units);
  NalFindings read(std::string_view packet) { return read(nal_units_of(packet, length_bytes_)); }

 private:
  struct Sequence {
    int frame_num_bits = 0;  // 0 until the parameter set has come
    bool separate_planes = false;
  };

  void read_unit(std::string_view unit, NalFindings& findings);
  void read_sequence(std::string_view payload);

  std::size_t length_bytes_ = 0;  // before each NAL unit; 0 for start codes
  std::array<Sequence, 32> sequences_{};
  std::array<unsigned, 256> sequence_of_picture_set_{};
  std::optional<unsigned> due_;  // the next frame_num, if the last picture was no reference
};

}  // namespace acuity::libav

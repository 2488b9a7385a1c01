// Finds the pictures of an HEVC stream at which a decoder is sure to start afresh.
#pragma once

#include "input/libav/nal_units.h"

namespace acuity::libav {

class HevcKeys {
 public:
  // `header` is the stream's extradata.
  explicit HevcKeys(std::string_view header);

  // For each packet, in the order of decoding. An IDR picture counts unless it discards earlier ones.
  NalFindings read(std::string_view packet);

 private:
  void read_unit(std::string_view unit, NalFindings& findings);

  std::size_t length_bytes_ = 0;  // before each NAL unit; 0 for start codes
  NalSetup setup_;
  bool in_header_ = true;
};

}  // namespace acuity::libav

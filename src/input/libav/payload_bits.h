#pragma once

#include <cstdint>
#include <string_view>

namespace acuity::libav {

// The bits of a NAL unit's payload, without the bytes that keep start codes out of it. Past its end they
// are ones.
class PayloadBits {
 public:
  explicit PayloadBits(std::string_view bytes) : bytes_(bytes) {}

  // Up to 32.
  unsigned take(int count) {
    unsigned number = 0;
    while (count-- > 0) {
      if (left_ == 0) load_byte();
      number = number << 1 | (byte_ >> --left_ & 1);
    }
    return number;
  }

  // The standard's ue(v).
  unsigned golomb() {
    int zeros = 0;
    while (zeros < 31 && take(1) == 0) ++zeros;
    return (1U << zeros) - 1 + take(zeros);
  }

 private:
  void load_byte() {
    if (zero_bytes_ >= 2 && bytes_.starts_with('\3')) {
      bytes_.remove_prefix(1);
      zero_bytes_ = 0;
    }
    byte_ = bytes_.empty() ? 0xff : static_cast<std::uint8_t>(bytes_[0]);
    bytes_.remove_prefix(bytes_.empty() ? 0 : 1);
    zero_bytes_ = byte_ == 0 ? zero_bytes_ + 1 : 0;
    left_ = 8;
  }

  std::string_view bytes_;
  unsigned byte_ = 0;
  int left_ = 0;
  int zero_bytes_ = 0;
};

}  // namespace acuity::libav

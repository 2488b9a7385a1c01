#include "input/libav/h264_numbering.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace acuity::libav {
namespace {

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

// A list is differences modulo 256, and ends early where they add up to 0.
void skip_scaling_list(PayloadBits& bits, int length) {
  unsigned scale = 8;
  for (int i = 0; i < length && scale != 0; ++i) {
    const unsigned code = bits.golomb();
    scale = (code % 2 == 1 ? scale + (code + 1) / 2 : scale - code / 2) % 256;
  }
}

// Removes it from `bytes`, with the length that precedes it.
}  // namespace

H264Numbering::H264Numbering(std::string_view header) {
  if (header.size() < 6 || header[0] != 1) {
    read(header);
    in_header_ = false;
    return;
  }
  // An avcC record: five bytes, then the sequence and the picture parameter sets, each kind after its count.
  length_bytes_ = (header[4] & 3) + 1;
  header.remove_prefix(5);
  NalFindings ignored;
  for (const int mask : {0x1f, 0xff}) {
    if (header.empty()) break;
    int count = header[0] & mask;
    for (header.remove_prefix(1); count > 0; --count) read_unit(take_sized_unit(header, 2), ignored);
  }
  in_header_ = false;
}

NalFindings H264Numbering::read(std::string_view packet) {
  NalFindings findings;
  for (const std::string_view unit : nal_units_of(packet, length_bytes_)) read_unit(unit, findings);
  findings.has_changed = setup_.has_changed();
  return findings;
}

void H264Numbering::read_unit(std::string_view unit, NalFindings& findings) {
  enum : unsigned { slice = 1, idr_slice = 5, sei = 6, sequence_set = 7, picture_set = 8 };
  if (unit.empty()) return;
  const unsigned type = unit[0] & 0x1f;
  const bool reference = (unit[0] & 0x60) != 0;
  PayloadBits bits(unit.substr(1));
  const bool is_user_data = type == sei && unit.substr(1).starts_with('\5');  // such as x264's build number
  if (is_user_data && setup_.note(unit, !has_user_data_)) has_user_data_ = true;
  if (type == sequence_set || type == picture_set) setup_.note(unit, in_header_);
  if (type == sequence_set) {
    read_sequence(unit.substr(1));
  } else if (type == picture_set) {
    const unsigned id = bits.golomb() % sequence_of_picture_set_.size();
    sequence_of_picture_set_[id] = bits.golomb() % sequences_.size();
  } else if (type == idr_slice) {
    findings.idr = true;
    due_.reset();
  } else if (type == slice) {
    bits.golomb();  // first_mb_in_slice
    bits.golomb();  // slice_type
    const Sequence& sequence =
        sequences_[sequence_of_picture_set_[bits.golomb() % sequence_of_picture_set_.size()]];
    if (sequence.separate_planes) bits.take(2);
    const unsigned frame_num = bits.take(sequence.frame_num_bits);
    if (due_ && frame_num != *due_) findings.lost_reference = true;
    due_ = reference || sequence.frame_num_bits == 0 ? std::nullopt : std::optional(frame_num);
  }
}

void H264Numbering::read_sequence(std::string_view payload) {
  constexpr std::array<unsigned, 14> kProfilesWithChromaFormat{100, 110, 122, 244, 44,  83,  86,
                                                               118, 128, 138, 139, 134, 135, 144};
  PayloadBits bits(payload);
  const unsigned profile = bits.take(8);
  bits.take(16);  // constraints and level
  Sequence& sequence = sequences_[bits.golomb() % sequences_.size()];
  sequence = {};
  if (std::ranges::count(kProfilesWithChromaFormat, profile) > 0) {
    const bool full_chroma = bits.golomb() == 3;
    sequence.separate_planes = full_chroma && bits.take(1) == 1;
    bits.golomb();  // the depth of luma
    bits.golomb();  // and of chroma
    bits.take(1);   // transform bypass
    const int lists = bits.take(1) == 0 ? 0 : full_chroma ? 12 : 8;
    for (int list = 0; list < lists; ++list) {
      if (bits.take(1) == 1) skip_scaling_list(bits, list < 6 ? 16 : 64);
    }
  }
  if (const unsigned extra_bits = bits.golomb(); extra_bits <= 12)
    sequence.frame_num_bits = static_cast<int>(extra_bits) + 4;
}

}  // namespace acuity::libav

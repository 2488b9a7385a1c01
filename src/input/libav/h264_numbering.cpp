#include "input/libav/h264_numbering.h"

#include <algorithm>

#include "input/libav/payload_bits.h"

namespace acuity::libav {
namespace {

// A list is differences modulo 256, and ends early where they add up to 0.
void skip_scaling_list(PayloadBits& bits, int length) {
  unsigned scale = 8;
  for (int i = 0; i < length && scale != 0; ++i) {
    const unsigned code = bits.golomb();
    scale = (code % 2 == 1 ? scale + (code + 1) / 2 : scale - code / 2) % 256;
  }
}

}  // namespace

H264Numbering::H264Numbering(std::string_view header) {
  const NalHeader parsed = parse_header(NalCodec::h264, header);
  length_bytes_ = parsed.length_bytes;
  read(parsed.units);
}

NalFindings H264Numbering::read(const std::vector<std::string_view>& units) {
  NalFindings findings;
  for (const std::string_view unit : units) read_unit(unit, findings);
  return findings;
}

void H264Numbering::read_unit(std::string_view unit, NalFindings& findings) {
  enum : unsigned { slice = 1, idr_slice = 5, sequence_set = 7, picture_set = 8 };
  if (unit.empty()) return;
  const unsigned type = unit[0] & 0x1f;
  const bool reference = (unit[0] & 0x60) != 0;
  PayloadBits bits(unit.substr(1));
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

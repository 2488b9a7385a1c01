#include "input/conversion.h"

#include <fmt/core.h>

#include <algorithm>

#include "input/libav_module.h"
#include "input/picture_buffer.h"

namespace acuity {
namespace {

void shift_left(const WritablePlane& plane, int from_bits, int to_bits) {
  const int shift = to_bits - from_bits;
  std::array<std::uint8_t, kMaxSide> narrow;  // 8-bit samples arrive in the first half of their row
  for (int y = 0; plane.data != nullptr && y < plane.height; ++y) {
    auto* const row = plane.row<std::uint16_t>(y);
    if (from_bits == 8) {
      std::copy_n(plane.row<std::uint8_t>(y), plane.width, narrow.begin());
      for (int x = 0; x < plane.width; ++x) row[x] = static_cast<std::uint16_t>(narrow[x] << shift);
    } else {
      for (int x = 0; x < plane.width; ++x) row[x] = static_cast<std::uint16_t>(row[x] << shift);
    }
  }
}

// Loads a raw or Y4M picture straight into its place, and changes it there.
class ShiftingConverter final : public Converter {
 public:
  ShiftingConverter(const Format& stored, int bits) : stored_(stored), bits_(bits) {}

  void convert(const Frame& frame, const WritablePicture& picture) const override {
    frame.load(picture);
    if (stored_.chroma == Chroma::grey) fill_neutral_chroma(picture, stored_.bits);
    if (stored_.bits == bits_) return;
    for (const WritablePlane& plane : picture) shift_left(plane, stored_.bits, bits_);
  }

  [[nodiscard]] bool changes_nothing() const override {
    return stored_.chroma != Chroma::grey && stored_.bits == bits_;
  }

 private:
  Format stored_;
  int bits_;
};

// Whether shifting samples left, and giving grey pictures neutral chroma, is all that it takes.
bool shifting_suffices(const SourceInfo& source, const PictureTarget& target) {
  const Format& from = source.format;
  const Format& to = target.format;
  const Reading& reading = target.reading;
  const bool full_range = reading.colour.is_full_range();
  // The top of the full range must stay the top, which a shift would miss.
  return from.width == to.width && from.height == to.height && !reading.crop &&
         reading.orientation == Orientation{} && !target.changes_matrix() &&
         (from.chroma == to.chroma || from.chroma == Chroma::grey) &&
         full_range == target.colour.is_full_range() && (from.bits == to.bits || !full_range);
}

}  // namespace

std::unique_ptr<Converter> make_converter(const SourceInfo& source, const PictureTarget& target) {
  if (!target.rgb && !source.is_decoded() && shifting_suffices(source, target)) {
    return std::make_unique<ShiftingConverter>(source.format, target.format.bits);
  }
  const std::string purpose = fmt::format(
      "converting {} from {} to {}{}", source.name, to_string(source.format), to_string(target.format),
      target.reading.colour.is_full_range() != target.colour.is_full_range() ? " in limited range" : "");
  return require_libav(purpose).make_converter(source, target);
}

}  // namespace acuity

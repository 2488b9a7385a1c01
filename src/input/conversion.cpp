#include "input/conversion.h"

#include <algorithm>
#include <array>

namespace acuity {
namespace {

SourceInfo with_format(SourceInfo info, const Format& format) {
  info.format = format;
  return info;
}

// Lets `inner` load each picture, then has `convert` change it in place.
class ConvertedSource final : public Source {
 public:
  using Conversion = void (*)(const Format& from, const Format& to, const WritablePicture& picture);

  ConvertedSource(std::unique_ptr<Source> inner, const Format& format, Conversion convert)
      : Source(with_format(inner->info(), format)), inner_(std::move(inner)), convert_(convert) {}

  PictureLoader next() override {
    PictureLoader load = inner_->next();
    if (!load) return {};
    return [this, load = std::move(load)](const WritablePicture& picture) {
      load(picture);
      convert_(inner_->info().format, info().format, picture);
    };
  }

 private:
  std::unique_ptr<Source> inner_;
  Conversion convert_;
};

void shift_left(const Format& from, const Format& to, const WritablePicture& picture) {
  const int shift = to.bits - from.bits;
  std::array<std::uint8_t, kMaxSide> narrow;  // 8-bit samples arrive in the first half of their row
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    if (picture[plane].data == nullptr) continue;
    const int width = to.plane_width(plane);
    for (int y = 0; y < to.plane_height(plane); ++y) {
      auto* const row = picture[plane].row<std::uint16_t>(y);
      if (from.bits == 8) {
        std::copy_n(picture[plane].row<std::uint8_t>(y), width, narrow.begin());
        for (int x = 0; x < width; ++x) row[x] = static_cast<std::uint16_t>(narrow[x] << shift);
      } else {
        for (int x = 0; x < width; ++x) row[x] = static_cast<std::uint16_t>(row[x] << shift);
      }
    }
  }
}

void fill_chroma(const Format& /*from*/, const Format& to, const WritablePicture& picture) {
  const int middle = 1 << (to.bits - 1);
  for (int plane = 1; plane < kMaxPlanes; ++plane) {
    if (picture[plane].data == nullptr) continue;
    for (int y = 0; y < to.plane_height(plane); ++y) {
      if (to.bits == 8) {
        std::fill_n(picture[plane].row<std::uint8_t>(y), to.plane_width(plane), middle);
      } else {
        std::fill_n(picture[plane].row<std::uint16_t>(y), to.plane_width(plane), middle);
      }
    }
  }
}

}  // namespace

std::unique_ptr<Source> deepen(std::unique_ptr<Source> source, int bits) {
  Format format = source->info().format;
  format.bits = bits;
  return std::make_unique<ConvertedSource>(std::move(source), format, shift_left);
}

std::unique_ptr<Source> add_neutral_chroma(std::unique_ptr<Source> source) {
  Format format = source->info().format;
  format.chroma = Chroma::yuv420;
  return std::make_unique<ConvertedSource>(std::move(source), format, fill_chroma);
}

}  // namespace acuity

#include "engine/frame_layout.h"

#include <fmt/core.h>

#include <cstring>

namespace acuity {
namespace {

// Enough for a GPU's widest loads, and small enough that rows of common sizes lie as they do in files.
constexpr int kRowAlignment = 16;
constexpr std::size_t kPlaneAlignment = 256;

}  // namespace

FrameLayout::FrameLayout(const WorkPlan& plan)
    : format_(plan.format),
      filled_chroma_(plan.needs.whole_chroma ? with_whole_chroma(format_) : format_),
      rgb_(plan.needs.rgb.value_or(Format{})),
      pictures_(1 + plan.encodes),
      planes_((plan.needs.rgb ? 2 : 1) * pictures_) {
  for (int picture = 0; picture < std::ssize(planes_); ++picture) {
    const PlaneSet wanted = picture == 0 ? plan.needs.reference : plan.needs.distorted;
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      if (!wanted[plane]) continue;
      const Format& format = format_of(picture, plane, true);
      const int stride = round_up(format.plane_width(plane) * format.sample_bytes(), kRowAlignment);
      planes_[picture][plane] = {bytes_, stride};
      bytes_ += round_up(static_cast<std::size_t>(stride) * format.plane_height(plane), kPlaneAlignment);
    }
  }
  bytes_ += kPictureSlack;
}

const Format& FrameLayout::format_of(int picture, int plane, bool to_fill) const {
  if (picture >= pictures_) return rgb_;
  return to_fill && plane > 0 ? filled_chroma_ : format_;
}

template <class Byte>
std::array<BasicPlane<Byte>, kMaxPlanes> FrameLayout::view(Byte* block, int picture, bool to_fill) const {
  std::array<BasicPlane<Byte>, kMaxPlanes> planes;
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    const auto [offset, stride] = planes_[picture][plane];
    const Format& format = format_of(picture, plane, to_fill);
    planes[plane] = {stride == 0 ? nullptr : block + offset, stride, format.plane_width(plane),
                     format.plane_height(plane)};
  }
  return planes;
}

WritablePicture FrameLayout::writable(std::byte* block, int picture) const {
  return view(block, picture, true);
}

Picture FrameLayout::readable(const std::byte* block, int picture) const {
  return view(block, picture, false);
}

gpu::DevicePlane FrameLayout::on_device(Address block, int picture, int plane, bool to_fill) const {
  const auto [offset, stride] = planes_[picture][plane];
  const Format& format = format_of(picture, plane, to_fill);
  return {block + offset, stride / format.sample_bytes(), format.plane_width(plane),
          format.plane_height(plane)};
}

void copy_picture(const Picture& from, const WritablePicture& to, const Format& format) {
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    const Plane& source = from[plane];
    const WritablePlane& target = to[plane];
    if (target.data == nullptr) continue;
    // Chroma of an odd size may come rounded up, as decoders give it.
    const int excess = plane == 0 ? 0 : 1;
    const auto fits = [excess](int given, int wanted) { return given >= wanted && given <= wanted + excess; };
    if (source.data == nullptr || !fits(source.width, target.width) || !fits(source.height, target.height)) {
      throw Error(ErrorKind::usage,
                  fmt::format("plane {} of a picture is missing, or is not {}x{} as {} needs", plane,
                              target.width, target.height, to_string(format)));
    }
    const std::size_t row_bytes = static_cast<std::size_t>(target.width) * format.sample_bytes();
    for (int y = 0; y < target.height; ++y) std::memcpy(target.row<u8>(y), source.row<u8>(y), row_bytes);
  }
}

}  // namespace acuity

#include "engine/frame_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace acuity {
namespace {

// Enough for a GPU's widest loads, and small enough that rows of common sizes lie as they do in files.
constexpr int kRowAlignment = 16;
constexpr std::size_t kPlaneAlignment = 256;

}  // namespace

FrameLayout::FrameLayout(const WorkPlan& plan) {
  const std::optional<PlannedConversion>& conversion = plan.conversion;
  const int pushed = 1 + plan.encodes;
  const auto wanted_of = [&plan](int picture) {
    return picture == 0 ? plan.needs.reference : plan.needs.distorted;
  };
  for (int picture = 0; picture < pushed; ++picture) {
    add_picture(conversion ? conversion->of(picture).from.format : plan.format, wanted_of(picture),
                plan.needs.whole_chroma);
    unconverted_.push_back(conversion && conversion->matched[picture].any() ? pushed + picture : picture);
  }
  if (conversion && std::ranges::max(unconverted_) >= pushed) {
    for (const PlaneSet wanted : conversion->matched)
      add_picture(plan.format, wanted, plan.needs.whole_chroma);
  }
  pictures_ = static_cast<int>(planes_.size());
  rgb_pictures_ = plan.needs.rgb ? pushed : 0;
  for (int picture = 0; picture < rgb_pictures_; ++picture)
    add_picture(*plan.needs.rgb, wanted_of(picture), false);
  bytes_ = staging_bytes_ = whole_bytes_ += kPictureSlack;
  if (!conversion) return;

  for (int picture = 0; picture < pushed; ++picture) add_picture(conversion->format, kAllPlanes, false);
  whole_bytes_ += kPictureSlack;
  const auto lacks_kernels = [](const PlannedMetric& planned) {
    return planned.converted && !planned.definition->runs_on_gpu;
  };
  if (std::ranges::any_of(plan.metrics, lacks_kernels)) staging_bytes_ = whole_bytes_;
}

void FrameLayout::add_picture(const Format& read, PlaneSet wanted, bool whole_chroma) {
  formats_.push_back(read);
  filled_chroma_.push_back(whole_chroma ? with_whole_chroma(read) : read);
  planes_.emplace_back();
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    if (!wanted[plane]) continue;
    const Format& format = plane > 0 ? filled_chroma_.back() : read;
    const int stride = round_up(format.plane_width(plane) * format.sample_bytes(), kRowAlignment);
    planes_.back()[plane] = {whole_bytes_, stride};
    whole_bytes_ += round_up(static_cast<std::size_t>(stride) * format.plane_height(plane), kPlaneAlignment);
  }
}

const Format& FrameLayout::format_of(int picture, int plane, bool to_fill) const {
  return (to_fill && plane > 0 ? filled_chroma_ : formats_)[picture];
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

void clear_picture(const WritablePicture& picture) {
  for (const WritablePlane& plane : picture) {
    if (plane.data != nullptr) std::memset(plane.data, 0, plane.stride * plane.height);
  }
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

#include "input/libav/pixel_formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace acuity::libav {
namespace {

const AVPixFmtDescriptor& descriptor_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

}  // namespace

AVPixelFormat pixel_format_of(const Format& format) {
  constexpr std::array kFamilies{"gray", "yuv420p", "yuv422p", "yuv444p"};
  const std::string family = kFamilies.at(static_cast<std::size_t>(format.chroma));
  return av_get_pix_fmt((format.bits == 8 ? family : fmt::format("{}{}le", family, format.bits)).c_str());
}

Format planar_format_of(const AVFrame& frame) {
  const AVPixFmtDescriptor& descriptor = descriptor_of(frame);
  Format format{frame.width, frame.height, std::clamp(descriptor.comp[0].depth, 8, 16), Chroma::yuv444};
  if (descriptor.log2_chroma_w > 0)
    format.chroma = descriptor.log2_chroma_h > 0 ? Chroma::yuv420 : Chroma::yuv422;
  if (descriptor.nb_components < 3 && !is_rgb(frame)) format.chroma = Chroma::grey;
  return format;
}

std::string rare_chroma_of(const AVFrame& frame) {
  const AVPixFmtDescriptor& descriptor = descriptor_of(frame);
  if (descriptor.log2_chroma_w == 2) return descriptor.log2_chroma_h == 0 ? "4:1:1" : "4:1:0";
  return descriptor.log2_chroma_w < descriptor.log2_chroma_h ? "4:4:0" : "";
}

AVPixelFormat plain_pixel_format(const AVFrame& frame) {
  std::string name = descriptor_of(frame).name;
  if (!name.starts_with("yuvj")) return static_cast<AVPixelFormat>(frame.format);
  return av_get_pix_fmt(name.erase(3, 1).c_str());
}

bool is_rgb(const AVFrame& frame) {
  return (descriptor_of(frame).flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

bool has_alpha(const AVFrame& frame) { return (descriptor_of(frame).flags & AV_PIX_FMT_FLAG_ALPHA) != 0; }

bool has_full_range(const AVFrame& frame) {
  return !is_rgb(frame) &&
         (frame.color_range == AVCOL_RANGE_JPEG || plain_pixel_format(frame) != frame.format);
}

Owned<AVFrame> allocate_frame(int width, int height, AVPixelFormat pixels, bool full_range) {
  Owned<AVFrame> frame = own(av_frame_alloc());
  frame->width = width;
  frame->height = height;
  frame->format = pixels;
  frame->color_range = full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
  return frame;
}

WritablePicture planes_of(const AVFrame& frame) {
  const AVPixFmtDescriptor& descriptor = descriptor_of(frame);
  WritablePicture picture;
  for (int plane = 0; plane < std::min<int>(descriptor.nb_components, kMaxPlanes); ++plane) {
    picture[plane] = {reinterpret_cast<std::byte*>(frame.data[plane]), frame.linesize[plane],
                      AV_CEIL_RSHIFT(frame.width, plane > 0 ? descriptor.log2_chroma_w : 0),
                      AV_CEIL_RSHIFT(frame.height, plane > 0 ? descriptor.log2_chroma_h : 0)};
  }
  return picture;
}

#ifdef AV_FRAME_FLAG_INTERLACED

bool is_key_frame(const AVFrame& frame) { return (frame.flags & AV_FRAME_FLAG_KEY) != 0; }

FieldOrder field_order_of(const AVFrame& frame) {
  if ((frame.flags & AV_FRAME_FLAG_INTERLACED) == 0) return FieldOrder::progressive;
  return (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0 ? FieldOrder::top_first
                                                            : FieldOrder::bottom_first;
}

void set_field_order(AVFrame& frame, FieldOrder order) {
  frame.flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
  if (order != FieldOrder::progressive) frame.flags |= AV_FRAME_FLAG_INTERLACED;
  if (order == FieldOrder::top_first) frame.flags |= AV_FRAME_FLAG_TOP_FIELD_FIRST;
}

#else

bool is_key_frame(const AVFrame& frame) { return frame.key_frame != 0; }

FieldOrder field_order_of(const AVFrame& frame) {
  if (frame.interlaced_frame == 0) return FieldOrder::progressive;
  return frame.top_field_first != 0 ? FieldOrder::top_first : FieldOrder::bottom_first;
}

void set_field_order(AVFrame& frame, FieldOrder order) {
  frame.interlaced_frame = order != FieldOrder::progressive;
  frame.top_field_first = order == FieldOrder::top_first;
}

#endif

}  // namespace acuity::libav

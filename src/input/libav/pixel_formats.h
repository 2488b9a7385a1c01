// Between FFmpeg's pixel formats and Acuity's, and the flags of its frames.
#pragma once

#include "input/libav/handles.h"
#include "input/source_info.h"

namespace acuity::libav {

// None for a depth that FFmpeg lacks: 11, 13 and 15.
[[nodiscard]] AVPixelFormat pixel_format_of(const Format& format);

// The planar format that holds a decoded picture without loss, as stored.
[[nodiscard]] Format planar_format_of(const AVFrame& frame);
// The name of a chroma layout that no planar format has; otherwise empty.
[[nodiscard]] std::string rare_chroma_of(const AVFrame& frame);

// The picture's format, with a name that only tells of full range replaced by the plain one.
[[nodiscard]] AVPixelFormat plain_pixel_format(const AVFrame& frame);
[[nodiscard]] bool is_rgb(const AVFrame& frame);
[[nodiscard]] bool has_alpha(const AVFrame& frame);
[[nodiscard]] bool has_full_range(const AVFrame& frame);

// The samples start undefined.
[[nodiscard]] Owned<AVFrame> allocate_frame(int width, int height, AVPixelFormat pixels, bool full_range);
// Of a picture in a planar format.
[[nodiscard]] WritablePicture planes_of(const AVFrame& frame);

[[nodiscard]] bool is_key_frame(const AVFrame& frame);

enum class FieldOrder { progressive, top_first, bottom_first };
[[nodiscard]] FieldOrder field_order_of(const AVFrame& frame);
void set_field_order(AVFrame& frame, FieldOrder order);

}  // namespace acuity::libav

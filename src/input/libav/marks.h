// HEVC's decoder takes a slice that ends too soon for whole, and leaves the rest of the picture as the memory
// was. So its pictures are marked beforehand, and a mark that is left tells of damage.
#pragma once

#include "input/libav/handles.h"

namespace acuity::libav {

inline constexpr const char* kPartMissing = "a part of a picture is missing";

// For AVCodecContext::get_buffer2, if `opaque` points to Messages. They are given the picture to hold.
int get_marked_buffer(AVCodecContext* codec, AVFrame* frame, int flags);

[[nodiscard]] bool has_marks(const AVFrame& frame);

}  // namespace acuity::libav

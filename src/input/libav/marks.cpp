#include "input/libav/marks.h"

#include <algorithm>
#include <array>

#include "input/libav/messages.h"
#include "input/libav/pixel_formats.h"

namespace acuity::libav {
namespace {

constexpr std::array<std::uint8_t, 8> kMark{0xfd, 0x02, 0x6b, 0xe1, 0x14, 0xc7, 0x38, 0xa9};

// The end of every 16th row, clear of the deblocking of a neighbour.
template <class Action>
void for_each_mark(const AVFrame& frame, Action action) {
  const int bytes = planar_format_of(frame).sample_bytes();
  for (int y = 3; y < frame.height && frame.width >= 8 && frame.hw_frames_ctx == nullptr; y += 16)
    action(frame.data[0] + std::ptrdiff_t{y} * frame.linesize[0] +
           std::ptrdiff_t{frame.width / 8 - 1} * 8 * bytes);
}

}  // namespace

int get_marked_buffer(AVCodecContext* codec, AVFrame* frame, int flags) {
  const int code = avcodec_default_get_buffer2(codec, frame, flags);
  if (code < 0 || frame->hw_frames_ctx != nullptr) return code;
  try {
    Owned<AVFrame> shown = own(av_frame_clone(frame));
    shown->width = codec->width;
    shown->height = codec->height;
    for_each_mark(*shown, [](std::uint8_t* at) { std::ranges::copy(kMark, at); });
    static_cast<Messages*>(codec->opaque)->hold(std::move(shown));
    return code;
  } catch (const std::bad_alloc&) {  // it must not unwind through C
    return AVERROR(ENOMEM);
  }
}

bool has_marks(const AVFrame& frame) {
  bool found = false;
  for_each_mark(frame, [&found](const std::uint8_t* at) {
    found = found || std::equal(kMark.begin(), kMark.end(), at);
  });
  return found;
}

}  // namespace acuity::libav

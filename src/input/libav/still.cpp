#include <fmt/core.h>

#include "input/libav/module.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include "acuity/error.h"
#include "input/libav/pixel_formats.h"

namespace acuity::libav {
namespace {

Error still_error(const Format& format) {
  return {ErrorKind::unsupported,
          fmt::format("FFmpeg's libraries cannot make an image of {}", to_string(format))};
}

Owned<AVFrame> blank_frame(const Format& format, AVPixelFormat pixels) {
  Owned<AVFrame> frame = own(av_frame_alloc());
  frame->width = format.width;
  frame->height = format.height;
  frame->format = pixels;
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw still_error(format);
  return frame;
}

// Players take untagged video for BT.709 from 720 lines up.
int matrix_of(const PictureTarget& shape) {
  if (shape.colour.matrix == Matrix::bt2020) return SWS_CS_BT2020;
  const bool high_definition = shape.format.width >= 1280 || shape.format.height >= 720;
  return shape.colour.matrix == Matrix::bt709 ||
                 (shape.colour.matrix == Matrix::unspecified && high_definition)
             ? SWS_CS_ITU709
             : SWS_CS_ITU601;
}

// The result has full range.
Owned<AVFrame> recolour(const AVFrame& from, const PictureTarget& shape, AVPixelFormat pixels) {
  Owned<AVFrame> to = blank_frame(shape.format, pixels);
  const Owned<SwsContext> scaler(sws_getContext(
      from.width, from.height, static_cast<AVPixelFormat>(from.format), from.width, from.height, pixels,
      SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, nullptr, nullptr, nullptr));
  if (!scaler) throw still_error(shape.format);
  const int* const matrix = sws_getCoefficients(matrix_of(shape));
  constexpr int kUnchanged = 1 << 16;
  sws_setColorspaceDetails(scaler.get(), matrix, shape.colour.is_full_range(), matrix, 1, 0, kUnchanged,
                           kUnchanged);
  sws_scale(scaler.get(), from.data, from.linesize, 0, from.height, to->data, to->linesize);
  return to;
}

}  // namespace

std::string encode_still(const Picture& picture, const PictureTarget& shape, StillFormat format) {
  // A copy, since libswscale reads past the ends of rows.
  const Owned<AVFrame> stored = blank_frame(shape.format, pixel_format_of(shape.format));
  for (int plane = 0; plane < kMaxPlanes && picture[plane].data != nullptr; ++plane) {
    const Plane& from = picture[plane];
    av_image_copy_plane(stored->data[plane], stored->linesize[plane], from.row<std::uint8_t>(0),
                        static_cast<int>(from.stride), from.width * shape.format.sample_bytes(), from.height);
  }
  Owned<AVFrame> frame = recolour(*stored, shape, AV_PIX_FMT_RGB24);
  const bool jpeg = format == StillFormat::jpeg;
  if (jpeg)
    frame = recolour(*frame, {.format = shape.format, .colour = {Range::full, Matrix::bt601}},
                     AV_PIX_FMT_YUVJ444P);

  const AVCodec* const codec = avcodec_find_encoder(jpeg ? AV_CODEC_ID_MJPEG : AV_CODEC_ID_PNG);
  if (codec == nullptr) throw still_error(shape.format);
  const Owned<AVCodecContext> encoder = own(avcodec_alloc_context3(codec));
  encoder->width = frame->width;
  encoder->height = frame->height;
  encoder->pix_fmt = static_cast<AVPixelFormat>(frame->format);
  encoder->color_range = frame->color_range = AVCOL_RANGE_JPEG;
  encoder->time_base = {1, 1};
  if (jpeg) {
    encoder->flags |= AV_CODEC_FLAG_QSCALE;
    encoder->qmin = 1;
    encoder->global_quality = frame->quality = FF_QP2LAMBDA;  // the finest quantiser
  } else {
    encoder->compression_level = 3;
    av_opt_set(encoder->priv_data, "pred", "paeth", 0);
  }
  const Owned<AVPacket> packet = own(av_packet_alloc());
  if (avcodec_open2(encoder.get(), codec, nullptr) < 0 ||
      avcodec_send_frame(encoder.get(), frame.get()) < 0 || avcodec_send_frame(encoder.get(), nullptr) < 0 ||
      avcodec_receive_packet(encoder.get(), packet.get()) < 0) {
    throw still_error(shape.format);
  }
  return {reinterpret_cast<const char*>(packet->data), static_cast<std::size_t>(packet->size)};
}

}  // namespace acuity::libav

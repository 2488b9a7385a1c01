#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstring>

#include "acuity/error.h"
#include "input/libav/decoder.h"
#include "input/libav/pixel_formats.h"

namespace acuity::libav {
namespace {

using DisplayMatrix = std::array<std::int32_t, 9>;

std::optional<DisplayMatrix> to_matrix(const std::uint8_t* bytes, std::size_t size) {
  DisplayMatrix matrix;
  if (bytes == nullptr || size < sizeof matrix) return std::nullopt;
  std::memcpy(matrix.data(), bytes, sizeof matrix);
  return matrix;
}

// A picture's own, from Exif or the bit stream, goes before the container's.
std::optional<DisplayMatrix> find_display_matrix(const AVStream& stream, const AVFrame& frame) {
  if (const AVFrameSideData* const data = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX)) {
    return to_matrix(data->data, data->size);
  }
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVPacketSideData* const data = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  return data != nullptr ? to_matrix(data->data, data->size) : std::nullopt;
#else
  std::size_t size = 0;
  const std::uint8_t* const bytes = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
  return to_matrix(bytes, size);
#endif
}

// The matrix takes the stored point (x, y) to (a x + c y, b x + d y). None for an oblique angle.
std::optional<Orientation> orientation_of(const DisplayMatrix& matrix) {
  constexpr double kSlack = 0.02;  // about one degree
  const double a = matrix[0];
  const double b = matrix[1];
  const double c = matrix[3];
  const double d = matrix[4];
  if (std::abs(b) <= kSlack * std::abs(a)) return Orientation{false, a < 0, d < 0};
  if (std::abs(a) <= kSlack * std::abs(b)) return Orientation{true, c < 0, b < 0};
  return std::nullopt;
}

void turn_upright(SourceInfo& info) {
  if (!info.orientation.transposed) return;
  std::swap(info.format.width, info.format.height);
  if (info.uncropped) std::swap(info.uncropped->width, info.uncropped->height);
  if (info.format.chroma == Chroma::yuv422) info.format.chroma = Chroma::yuv444;
  if (info.sample_aspect) std::swap(info.sample_aspect->numerator, info.sample_aspect->denominator);
}

// FFmpeg too numbers these after H.273. The container's tags fill what the bit stream leaves open, as only
// some decoders do by themselves.
Colour colour_of(const AVFrame& frame, ColourTags tags) {
  if (frame.color_primaries != AVCOL_PRI_UNSPECIFIED) tags.primaries = frame.color_primaries;
  if (frame.color_trc != AVCOL_TRC_UNSPECIFIED) tags.transfer = frame.color_trc;
  if (frame.colorspace != AVCOL_SPC_UNSPECIFIED) tags.matrix = frame.colorspace;
  Colour colour;
  if (tags.primaries != AVCOL_PRI_RESERVED0 && tags.primaries != AVCOL_PRI_RESERVED)
    colour.primaries = static_cast<Primaries>(tags.primaries);
  if (tags.transfer != AVCOL_TRC_RESERVED0 && tags.transfer != AVCOL_TRC_RESERVED)
    colour.transfer = static_cast<Transfer>(tags.transfer);
  if (is_rgb(frame)) return colour;
  if (frame.color_range == AVCOL_RANGE_MPEG) colour.range = Range::limited;
  if (has_full_range(frame)) colour.range = Range::full;
  if (tags.matrix != AVCOL_SPC_RGB && tags.matrix != AVCOL_SPC_RESERVED)
    colour.matrix = tags.matrix == AVCOL_SPC_BT470BG ? Matrix::bt601 : static_cast<Matrix>(tags.matrix);
  return colour;
}

std::optional<Fraction> rate_of(AVFormatContext& context, AVStream& stream, const AVFrame& frame) {
  if (std::string_view(context.iformat->name).ends_with("_pipe")) return std::nullopt;  // images
  AVRational rate = av_guess_frame_rate(&context, &stream, nullptr);
  // The guess may be the rate of the fields.
  if (field_order_of(frame) != FieldOrder::progressive &&
      av_cmp_q(rate, av_mul_q(stream.avg_frame_rate, {2, 1})) == 0)
    rate = stream.avg_frame_rate;
  return Fraction::of(rate.num, rate.den);
}

std::optional<std::int64_t> estimate_frames(const AVFormatContext& context, const AVStream& stream,
                                            const std::optional<Fraction>& rate) {
  constexpr double kMostFrames = 1e15;
  if (stream.nb_frames > 0) return stream.nb_frames;
  if (!rate || context.duration <= 0) return std::nullopt;
  return std::llround(
      std::min(static_cast<double>(context.duration) / AV_TIME_BASE * rate->value(), kMostFrames));
}

}  // namespace

SourceInfo describe_input(Decoder& decoder, const AVFrame& first, const WarningSink& warn) {
  const Demuxer& demuxer = decoder.demuxer();
  const Origin& origin = demuxer.origin();
  AVFormatContext& context = demuxer.context();
  AVStream& stream = demuxer.stream();
  const AVRational aspect =
      stream.sample_aspect_ratio.num > 0 ? stream.sample_aspect_ratio : first.sample_aspect_ratio;
  const std::string_view container = context.iformat->name;
  const bool has_parts = origin.is_sequence || find_list_format(container) != nullptr;
  SourceInfo info{.path = origin.path,
                  .name = origin.name,
                  .container = std::string(container.substr(0, container.find(','))),
                  .codec = avcodec_get_name(stream.codecpar->codec_id),
                  .pixel_format = av_get_pix_fmt_name(static_cast<AVPixelFormat>(first.format)),
                  .parts = origin.parts,
                  .is_one_file = origin.path && origin.is_seekable() && !has_parts,
                  .stream = origin.variant ? origin.variant : demuxer.stream_number(),
                  .format = planar_format_of(first),
                  .rare_chroma = rare_chroma_of(first),
                  .uncropped = decoder.cropped() ? std::optional(demuxer.crop().whole()) : std::nullopt,
                  .rgb = is_rgb(first),
                  .alpha = has_alpha(first),
                  .colour = colour_of(first, demuxer.colour()),
                  .interlaced = field_order_of(first) != FieldOrder::progressive,
                  .bottom_field_first = field_order_of(first) == FieldOrder::bottom_first,
                  .sample_aspect = Fraction::of(aspect.num, aspect.den),
                  .rate = origin.is_sequence ? std::nullopt : rate_of(context, stream, first),
                  .bytes = origin.file ? origin.file->size() : std::nullopt};
  info.decoding.emplace();
  info.expected_frames =
      origin.is_sequence ? std::ssize(origin.parts) : estimate_frames(context, stream, info.rate);
  // Other containers may only repeat the encoder's limit.
  if (info.container == "mov" && stream.codecpar->bit_rate > 0) info.bitrate = stream.codecpar->bit_rate;

  if (const std::optional<DisplayMatrix> matrix = find_display_matrix(stream, first)) {
    const std::optional<Orientation> orientation = orientation_of(*matrix);
    if (!orientation) warn(fmt::format("{} is tagged with an oblique rotation, which is ignored", info.name));
    info.orientation = orientation.value_or(Orientation{});
  }
  turn_upright(info);
  try {
    validate(info.format);
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("cannot read {}: {}", info.name, error.what()));
  }
  return info;
}

std::string describe_picture(const AVFrame& frame) {
  return fmt::format("{}x{} {}{}", frame.width, frame.height, av_get_pix_fmt_name(plain_pixel_format(frame)),
                     has_full_range(frame) ? " in full range" : "");
}

}  // namespace acuity::libav

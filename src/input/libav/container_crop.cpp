#include "input/libav/container_crop.h"

#include <algorithm>
#include <cmath>

#include "input/libav/boxes.h"

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace acuity::libav {
namespace {

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 10, 100)

Margins read_margins(const Origin& /*origin*/, AVStream& stream) {
  const AVPacketSideData* const crop = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_FRAME_CROPPING);
  if (crop == nullptr || crop->size < 16) return {};
  return {AV_RL32(crop->data), AV_RL32(crop->data + 4), AV_RL32(crop->data + 8), AV_RL32(crop->data + 12)};
}

#else  // Before FFmpeg 7.1 the demuxers do not tell, so the header is read here.

// A clean aperture is four fractions: its width, its height, and how far its centre is from the picture's.
Margins clean_aperture(InputFile& file, const AVStream& stream) {
  constexpr int kSampleDescriptionHeader = 8;
  constexpr int kVisualEntryHeader = 78;
  const Box track = Box::whole(file).child("moov").child("trak", stream.index);
  const Box entry =
      track.child("mdia").child("minf").child("stbl").child("stsd").after(kSampleDescriptionHeader).child("");
  const std::string fields = entry.after(kVisualEntryHeader).child("clap").bytes(32);
  if (fields.size() < 32) return {};
  const auto fraction = [&](int index) {
    return static_cast<std::int32_t>(AV_RB32(&fields[8 * index])) /
           std::max<double>(AV_RB32(&fields[8 * index + 4]), 1);
  };
  const double spare_width = stream.codecpar->width - fraction(0);
  const double spare_height = stream.codecpar->height - fraction(1);
  const auto left = static_cast<std::int64_t>(spare_width / 2 + fraction(2));
  const auto top = static_cast<std::int64_t>(spare_height / 2 + fraction(3));
  return {top, static_cast<std::int64_t>(std::ceil(spare_height)) - top, left,
          static_cast<std::int64_t>(std::ceil(spare_width)) - left};
}

Margins pixel_crop(InputFile& file, AVStream& stream) {
  const Box tracks = Box::whole(file).element(0x18538067).element(0x1654AE6B);  // Segment, Tracks
  const Box video = tracks.element(0xAE, stream.index).element(0xE0);           // TrackEntry, Video
  const Margins margins{video.element(0x54BB).number(), video.element(0x54AA).number(),
                        video.element(0x54CC).number(), video.element(0x54DD).number()};
  // The display size is that of the cropped picture, but FFmpeg has related it to the whole.
  const std::int64_t width = stream.codecpar->width - margins.left - margins.right;
  const std::int64_t height = stream.codecpar->height - margins.top - margins.bottom;
  if (margins != Margins{} && width > 0 && height > 0 &&
      video.element(0x54B0).number() > 0) {  // DisplayWidth
    AVRational& aspect = stream.sample_aspect_ratio;
    aspect = av_mul_q(av_mul_q(aspect, {stream.codecpar->width, stream.codecpar->height}),
                      {static_cast<int>(height), static_cast<int>(width)});
  }
  return margins;
}

Margins read_margins(const Origin& origin, AVStream& stream) {
  if (!origin.is_seekable() || origin.format == nullptr) return {};
  const std::string_view format = origin.format->name;
  if (format.starts_with("mov,")) return clean_aperture(*origin.file, stream);
  return format.starts_with("matroska") ? pixel_crop(*origin.file, stream) : Margins{};
}

#endif

}  // namespace

ContainerCrop::ContainerCrop(const Origin& origin, AVStream& stream)
    : whole_{stream.codecpar->width, stream.codecpar->height}, margins_(read_margins(origin, stream)) {}

bool ContainerCrop::apply(AVFrame& frame) const {
  const auto [top, bottom, left, right] = margins_;
  if (margins_ == Margins{} || PictureSize{frame.width, frame.height} != whole_) return false;
  if (std::min({top, bottom, left, right}) < 0 || top + bottom >= frame.height || left + right >= frame.width)
    return false;
  frame.crop_top = top;
  frame.crop_bottom = bottom;
  frame.crop_left = left;
  frame.crop_right = right;
  return av_frame_apply_cropping(&frame, AV_FRAME_CROP_UNALIGNED) >= 0;
}

}  // namespace acuity::libav

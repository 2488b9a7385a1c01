// libswscale takes RGB by way of YCbCr when it scales or deepens it. So components are unpacked here, and
// then turned, cropped and scaled as if they were the planes of 4:4:4.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "acuity/error.h"
#include "core/colour_matrix.h"
#include "input/libav/hardware.h"
#include "input/libav/icc_profile.h"
#include "input/libav/module.h"
#include "input/libav/pixel_formats.h"
#include "input/picture_buffer.h"

namespace acuity::libav {
namespace {

constexpr int kOpacity = 3;

template <class Value>
void put_codes(const WritablePlane& plane, int bits, int y, const Value& value) {
  for (int x = 0; x < plane.width; ++x) {
    if (bits == 8) {
      plane.row<std::uint8_t>(y)[x] = static_cast<std::uint8_t>(value(x));
    } else {
      plane.row<std::uint16_t>(y)[x] = static_cast<std::uint16_t>(value(x));
    }
  }
}

// Component 0 to 2 of RGB or of grey, or kOpacity, with its peak at that of `bits`.
void unpack_component(const AVFrame& frame, int component, int bits, const WritablePlane& to) {
  const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  const bool palette = (descriptor.flags & AV_PIX_FMT_FLAG_PAL) != 0;
  const int count = descriptor.nb_components;
  const int stored = component == kOpacity ? count - 1 : count < 3 ? 0 : component;
  const std::uint32_t peak = palette ? 255 : (1U << descriptor.comp[stored].depth) - 1;
  const std::uint32_t new_peak = (1U << bits) - 1;
  std::vector<std::uint16_t> row(frame.width);
  for (int y = 0; y < frame.height; ++y) {
    av_read_image_line2(row.data(), const_cast<const std::uint8_t**>(frame.data), frame.linesize, &descriptor,
                        0, y, stored, frame.width, 0, sizeof row[0]);
    if (palette) {
      const auto* const argb = reinterpret_cast<const std::uint32_t*>(frame.data[1]);
      for (std::uint16_t& code : row)
        code = argb[code] >> (component == kOpacity ? 24 : 16 - 8 * component) & 255;
    }
    put_codes(to, bits, y,
              [&](int x) { return peak == new_peak ? row[x] : (row[x] * new_peak + peak / 2) / peak; });
  }
}

class RgbConverter final : public Converter {
 public:
  RgbConverter(const SourceInfo& source, const PictureTarget& target)
      : name_(source.name),
        format_{target.format.width, target.format.height, target.format.bits, Chroma::yuv444},
        colour_(target.reading.colour),
        planes_(make_plane_converter(source, target)) {
    // Images in grey have full range, whether or not their decoders say so.
    const bool grey =
        source.format.chroma == Chroma::grey && source.is_decoded() && colour_.range != Range::limited;
    if (source.rgb || grey) return;
    const Matrix matrix = colour_.matrix != Matrix::unspecified ? colour_.matrix : target.colour.matrix;
    const auto weights = luma_weights(matrix != Matrix::unspecified ? matrix : Matrix::bt601);
    if (!weights) {
      throw Error(ErrorKind::unsupported,
                  fmt::format("cannot make RGB of {}, which has the matrix {}", name_, to_string(matrix)));
    }
    weights_ = *weights;
    PictureTarget full_chroma{
        .format = format_, .colour = {colour_.range}, .scaler = target.scaler, .reading = target.reading};
    full_chroma.format.bits = ycbcr_bits_ = source.format.bits;
    // The decoders of JPEG and AVIF interpolate chroma linearly.
    const Area area =
        target.reading.crop.value_or(area_of(upright_format(source, target.reading.orientation)));
    if (area.width == format_.width && area.height == format_.height) full_chroma.scaler = "bilinear";
    ycbcr_ = make_scaling_converter(source, full_chroma);
  }

  void convert(const Frame& frame, const WritablePicture& picture) const override {
    const Owned<AVFrame> own_samples =
        frame.decoded ? on_host(*static_cast<const AVFrame*>(frame.decoded.get()), frame.on_device.get())
                      : nullptr;
    const AVFrame* const decoded = own_samples.get();
    if (decoded != nullptr) require_readable(*decoded);
    WritablePicture colours = picture;
    for (WritablePlane& plane : colours) plane.height = format_.height;
    if (ycbcr_) {
      convert_ycbcr(frame, colours);
    } else if (decoded != nullptr) {
      convert_components(*decoded, {0, 1, 2}, colours);
    }
    if (picture[0].height == format_.height) return;

    WritablePicture opacity = colours;
    for (WritablePlane& plane : opacity) plane.data = plane.row<std::byte>(format_.height);
    if (decoded != nullptr && has_alpha(*decoded))
      return convert_components(*decoded, {kOpacity, kOpacity, kOpacity}, opacity);
    for (const WritablePlane& plane : opacity) {
      for (int y = 0; y < plane.height; ++y) put_codes(plane, format_.bits, y, [](int) { return 0xffff; });
    }
  }

 private:
  [[nodiscard]] std::unique_ptr<Converter> make_plane_converter(SourceInfo source,
                                                                PictureTarget target) const {
    source.format.bits = format_.bits;
    source.format.chroma = Chroma::yuv444;
    source.rgb = false;
    source.colour = target.colour = target.reading.colour = {};
    target.format = format_;
    return make_scaling_converter(source, target);
  }

  // A tag or the user may say that the colours are sRGB's, whatever the profile.
  void require_readable(const AVFrame& frame) const {
    const AVFrameSideData* const profile = av_frame_get_side_data(&frame, AV_FRAME_DATA_ICC_PROFILE);
    if (profile != nullptr && colour_.primaries != Primaries::bt709 &&
        !describes_srgb({profile->data, profile->size})) {
      throw Error(
          ErrorKind::unsupported,
          fmt::format(
              "{} has a colour profile other than sRGB; convert it, or state that its primaries are bt709 "
              "to have it taken for sRGB",
              name_));
    }
    const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
    const bool other_kind = !ycbcr_ && !is_rgb(frame) && descriptor.nb_components >= 3;
    if (other_kind || (descriptor.flags & (AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_BAYER)) != 0) {
      throw Error(ErrorKind::unsupported,
                  fmt::format("cannot read the {} pictures of {} as RGB", descriptor.name, name_));
    }
  }

  void convert_components(const AVFrame& frame, const std::array<int, kMaxPlanes>& components,
                          const WritablePicture& to) const {
    Owned<AVFrame> planar = allocate_frame(frame.width, frame.height, pixel_format_of(format_), false);
    for (int plane = 0; plane < kMaxPlanes; ++plane)
      unpack_component(frame, components.at(plane), format_.bits, planes_of(*planar).at(plane));
    planes_->convert({.decoded = std::move(planar)}, to);
  }

  // Clipped and rounded, as in a picture that was saved from the decoder.
  void convert_ycbcr(const Frame& frame, const WritablePicture& to) const {
    PictureBuffer buffer({format_.width, format_.height, ycbcr_bits_, Chroma::yuv444});
    ycbcr_->convert(frame, buffer.writable());
    const Picture codes = buffer.view();
    const double step = 1 << (ycbcr_bits_ - 8);
    const bool full = colour_.is_full_range();
    const double peak = (1 << format_.bits) - 1;
    const double luma_gain = peak / (full ? 256 * step - 1 : 219 * step);
    const double chroma_gain = 2 * peak / (full ? 256 * step - 1 : 224 * step);
    const auto [red, blue] = weights_;
    const double green = 1 - red - blue;
    const std::array of_cb{0.0, -(1 - blue) * blue / green, 1 - blue};
    const std::array of_cr{1 - red, -(1 - red) * red / green, 0.0};
    for (int y = 0; y < format_.height; ++y) {
      const auto code = [&](int plane, int x) -> double {
        return ycbcr_bits_ > 8 ? codes[plane].row<std::uint16_t>(y)[x] : codes[plane].row<std::uint8_t>(y)[x];
      };
      for (int channel = 0; channel < kMaxPlanes; ++channel) {
        put_codes(to[channel], format_.bits, y, [&](int x) {
          const double chroma =
              of_cb[channel] * (code(1, x) - 128 * step) + of_cr[channel] * (code(2, x) - 128 * step);
          return std::clamp(luma_gain * (code(0, x) - (full ? 0 : 16 * step)) + chroma_gain * chroma, 0.0,
                            peak) +
                 0.5;
        });
      }
    }
  }

  std::string name_;
  Format format_;
  Colour colour_;
  std::unique_ptr<Converter> planes_;
  std::unique_ptr<Converter> ycbcr_;  // null for RGB and grey
  int ycbcr_bits_ = 8;
  std::pair<double, double> weights_;
};

}  // namespace

std::unique_ptr<Converter> make_rgb_converter(const SourceInfo& source, const PictureTarget& target) {
  return std::make_unique<RgbConverter>(source, target);
}

}  // namespace acuity::libav

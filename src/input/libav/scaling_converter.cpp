#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "acuity/error.h"
#include "core/colour_matrix.h"
#include "input/libav/hardware.h"
#include "input/libav/module.h"
#include "input/libav/pixel_formats.h"
#include "input/picture_buffer.h"

namespace acuity::libav {
namespace {

// What a scaler must know of one side.
struct Shape {
  int width = 0;
  int height = 0;
  AVPixelFormat pixels = AV_PIX_FMT_NONE;
  bool full_range = false;

  bool operator==(const Shape&) const = default;
};

Shape shape_of(const Format& format, bool full_range) {
  return {format.width, format.height, pixel_format_of(format), full_range};
}

Shape shape_of(const AVFrame& frame) {
  return {frame.width, frame.height, plain_pixel_format(frame), has_full_range(frame)};
}

Picture view_of(const AVFrame& frame) {
  const WritablePicture planes = planes_of(frame);
  return {readable(planes[0]), readable(planes[1]), readable(planes[2])};
}

// A picture that keeps its memory while its shape stays.
class Canvas {
 public:
  const AVFrame& shaped(const Shape& shape) {
    if (!frame_ || shape_of(*frame_) != shape)
      frame_ = allocate_frame(shape.width, shape.height, shape.pixels, shape.full_range);
    return *frame_;
  }

 private:
  Owned<AVFrame> frame_;
};

class Scaler {
 public:
  // Valid until the next call.
  const AVFrame& scale(const AVFrame& from, const Shape& to, const PictureTarget& target) {
    if (!context_ || from_ != shape_of(from) || to_ != to) prepare(from, to, target);
    const AVFrame& result = canvas_.shaped(to);
    if (sws_scale(context_.get(), from.data, from.linesize, 0, from.height, result.data, result.linesize) <
        0) {
      throw failure();
    }
    return result;
  }

 private:
  void prepare(const AVFrame& from, const Shape& to, const PictureTarget& target) {
    from_ = shape_of(from);
    to_ = to;
    context_.reset();
    Owned<SwsContext> context = own(sws_alloc_context());
    // Without the two flags, results depend on the processor.
    av_opt_set(context.get(), "sws_flags", (target.scaler + "+accurate_rnd+bitexact").c_str(), 0);
    for (const auto& [name, value] :
         std::initializer_list<std::pair<const char*, int>>{{"srcw", from_.width},
                                                            {"srch", from_.height},
                                                            {"src_format", from_.pixels},
                                                            {"src_range", from_.full_range},
                                                            {"dstw", to.width},
                                                            {"dsth", to.height},
                                                            {"dst_format", to.pixels},
                                                            {"dst_range", to.full_range}}) {
      av_opt_set_int(context.get(), name, value, 0);
    }
    if (sws_init_context(context.get(), nullptr, nullptr) < 0) throw failure();
    if (is_rgb(from)) {
      const int* const matrix = sws_getCoefficients(target.colour.matrix == Matrix::bt709    ? SWS_CS_ITU709
                                                    : target.colour.matrix == Matrix::bt2020 ? SWS_CS_BT2020
                                                                                             : SWS_CS_ITU601);
      constexpr int kUnchanged = 1 << 16;
      sws_setColorspaceDetails(context.get(), matrix, 1, matrix, to.full_range, 0, kUnchanged, kUnchanged);
    }
    context_ = std::move(context);
  }

  [[nodiscard]] Error failure() const {
    return {ErrorKind::unsupported, fmt::format("libswscale cannot convert {}x{} {} to {}x{} {}", from_.width,
                                                from_.height, av_get_pix_fmt_name(from_.pixels), to_.width,
                                                to_.height, av_get_pix_fmt_name(to_.pixels))};
  }

  Shape from_;
  Shape to_;
  Owned<SwsContext> context_;
  Canvas canvas_;
};

// In tiles, so that reading columns stays in cache.
template <class Sample>
void turn_plane(const Plane& from, const WritablePlane& to, const Orientation& orientation) {
  constexpr int kTile = 64;
  for (int left = 0; left < to.width; left += kTile) {
    for (int y = 0; y < to.height; ++y) {
      const int v = orientation.mirror_y ? to.height - 1 - y : y;
      for (int x = left; x < std::min(left + kTile, to.width); ++x) {
        const int u = orientation.mirror_x ? to.width - 1 - x : x;
        to.row<Sample>(y)[x] = orientation.transposed ? from.row<Sample>(u)[v] : from.row<Sample>(v)[u];
      }
    }
  }
}

// What one thread needs for one picture.
struct Workshop {
  Canvas loaded;
  Scaler to_planar;
  Canvas upright;
  Scaler to_target;
  Canvas scaled;
};

class ScalingConverter final : public Converter {
 public:
  ScalingConverter(const SourceInfo& source, PictureTarget target)
      : stored_(source.format),
        upright_(upright_format(source, target.reading.orientation)),
        overrules_range_(target.reading.colour.is_full_range() != source.colour.is_full_range()),
        orientation_(target.reading.orientation),
        target_(std::move(target)),
        matrix_change_(target_.changes_matrix() && !source.rgb
                           ? matrix_change(target_.reading.colour.matrix, target_.colour.matrix,
                                           target_.colour.is_full_range())
                           : std::nullopt),
        target_shape_(shape_of(target_.format, target_.colour.is_full_range())) {}

  void convert(const Frame& frame, const WritablePicture& picture) const override {
    std::unique_ptr<Workshop> workshop = take_workshop();
    const AVFrame* current = static_cast<const AVFrame*>(frame.decoded.get());
    const Owned<AVFrame> downloaded = frame.on_device ? on_host(*current, frame.on_device.get()) : nullptr;
    if (downloaded) current = downloaded.get();
    if (current == nullptr) {
      current = &workshop->loaded.shaped(shape_of(stored_, target_.reading.colour.is_full_range()));
      frame.load(planes_of(*current));
    }
    const Owned<AVFrame> retagged = overrules_range_ ? with_stated_range(*current) : nullptr;
    if (retagged) current = retagged.get();
    if (orientation_ != Orientation{} || planar_format_of(*current).chroma == Chroma::grey) {
      current = &upright_with_chroma(*current, *workshop);
    }
    const Owned<AVFrame> part = target_.reading.crop ? cropped(*current, *target_.reading.crop) : nullptr;
    if (part) current = part.get();
    finish(*current, picture, *workshop);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(workshop));
  }

  [[nodiscard]] Plane luma_in_place(const Frame& frame) const override {
    const auto* const decoded = static_cast<const AVFrame*>(frame.decoded.get());
    const bool as_stored =
        !overrules_range_ && orientation_ == Orientation{} && !target_.reading.crop && !matrix_change_;
    return decoded != nullptr && !frame.on_device && as_stored && shape_of(*decoded) == target_shape_
               ? view_of(*decoded)[0]
               : Plane{};
  }

  [[nodiscard]] std::optional<KernelConversion> on_device(const Frame& frame) const override {
    Shape shape = shape_of(*static_cast<const AVFrame*>(frame.decoded.get()));
    // Hardware gives up where the size changes, but may take over after such a change.
    if (orientation_ != Orientation{} || matrix_change_ ||
        area_of(upright_) != Area{0, 0, shape.width, shape.height})
      return std::nullopt;
    const Area area = target_.reading.crop.value_or(area_of(upright_));
    if (overrules_range_) shape.full_range = target_.reading.colour.is_full_range();
    shape.width = area.width;
    shape.height = area.height;
    if (shape == target_shape_) return KernelConversion{area.left, area.top};
    std::shared_ptr<const scaling::Scaler> scaler = own_scaler(shape);
    return scaler ? std::optional(KernelConversion{area.left, area.top, std::move(scaler)}) : std::nullopt;
  }

 private:
  // The size, layout, depth and range, and then the matrix.
  void finish(const AVFrame& from, const WritablePicture& picture, Workshop& workshop) const {
    const AVFrame* scaled = &from;
    if (const Shape shape = shape_of(from); shape != target_shape_) {
      const std::shared_ptr<const scaling::Scaler> scaler = own_scaler(shape);
      if (scaler && !matrix_change_) return scaler->scale(view_of(from), picture, level_);
      scaled = scaler ? &workshop.scaled.shaped(target_shape_)
                      : &workshop.to_target.scale(from, target_shape_, target_);
      if (scaler) scaler->scale(view_of(from), planes_of(*scaled), level_);
    }
    if (matrix_change_) {
      change_matrix(*matrix_change_, target_.format, view_of(*scaled), picture);
    } else {
      copy_planes(view_of(*scaled), picture, target_.format.sample_bytes());
    }
  }

  // Null for what is left to libswscale.
  [[nodiscard]] std::shared_ptr<const scaling::Scaler> own_scaler(const Shape& from) const {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(scaler_input_, from) == from) return scaler_;
    AVFrame described{};
    described.width = from.width;
    described.height = from.height;
    described.format = from.pixels;
    const Format format = planar_format_of(described);
    scaler_ = pixel_format_of(format) != from.pixels
                  ? nullptr
                  : scaling::Scaler::make({format, from.full_range},
                                          {target_.format, target_shape_.full_range}, target_.scaler);
    return scaler_;
  }

  [[nodiscard]] Owned<AVFrame> with_stated_range(const AVFrame& frame) const {
    Owned<AVFrame> copy = own(av_frame_clone(&frame));
    copy->format = plain_pixel_format(frame);
    copy->color_range = target_.reading.colour.is_full_range() ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    return copy;
  }

  // The area grows and shrinks with a size that changes in mid-stream.
  [[nodiscard]] Owned<AVFrame> cropped(const AVFrame& frame, const Area& area) const {
    Owned<AVFrame> part = own(av_frame_clone(&frame));
    const auto scaled = [](int margin, int now, int first) {
      return static_cast<std::size_t>(margin) * now / first;
    };
    part->crop_left = scaled(area.left, frame.width, upright_.width);
    part->crop_right = scaled(upright_.width - area.left - area.width, frame.width, upright_.width);
    part->crop_top = scaled(area.top, frame.height, upright_.height);
    part->crop_bottom = scaled(upright_.height - area.top - area.height, frame.height, upright_.height);
    if (av_frame_apply_cropping(part.get(), AV_FRAME_CROP_UNALIGNED) < 0) {
      throw Error(ErrorKind::unsupported,
                  fmt::format("cannot crop a picture of {}x{}", frame.width, frame.height));
    }
    return part;
  }

  std::unique_ptr<Workshop> take_workshop() const {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<Workshop>();
    std::unique_ptr<Workshop> workshop = std::move(idle_.back());
    idle_.pop_back();
    return workshop;
  }

  // Grey gets its chroma here, since libswscale would take it for full range.
  const AVFrame& upright_with_chroma(const AVFrame& stored, Workshop& workshop) const {
    Format format = planar_format_of(stored);
    // Chroma that is halved in one direction only has no format on its side.
    if (orientation_.transposed && format.chroma == Chroma::yuv422) format.chroma = Chroma::yuv444;
    const bool full_range = is_rgb(stored) ? target_.colour.is_full_range() : has_full_range(stored);
    const Shape planar = shape_of(format, full_range);
    const Picture from =
        view_of(shape_of(stored) == planar ? stored : workshop.to_planar.scale(stored, planar, target_));

    const bool grey = format.chroma == Chroma::grey;
    if (grey) format.chroma = target_.format.chroma;
    if (orientation_.transposed) std::swap(format.width, format.height);
    const AVFrame& upright = workshop.upright.shaped(shape_of(format, full_range));
    const WritablePicture to = planes_of(upright);
    for (int plane = 0; plane < (grey ? 1 : kMaxPlanes); ++plane) {
      (format.bits == 8 ? turn_plane<std::uint8_t> : turn_plane<std::uint16_t>)(from[plane], to[plane],
                                                                                orientation_);
    }
    if (grey) fill_neutral_chroma(to, format.bits);
    return upright;
  }

  Format stored_;
  Format upright_;
  bool overrules_range_;
  Orientation orientation_;
  PictureTarget target_;
  std::optional<MatrixChange> matrix_change_;
  Shape target_shape_;
  SimdLevel level_ = choose_simd_level(0);
  mutable std::mutex mutex_;
  mutable Shape scaler_input_;
  mutable std::shared_ptr<const scaling::Scaler> scaler_;
  mutable std::vector<std::unique_ptr<Workshop>> idle_;
};

}  // namespace

std::unique_ptr<Converter> make_scaling_converter(const SourceInfo& source, const PictureTarget& target) {
  for (const Format& format : {source.format, target.format}) {
    if (pixel_format_of(format) != AV_PIX_FMT_NONE) continue;
    throw Error(ErrorKind::unsupported,
                fmt::format("cannot convert {} to {}: libswscale has no {}-bit formats", source.name,
                            to_string(target.format), format.bits));
  }
  return std::make_unique<ScalingConverter>(source, target);
}

}  // namespace acuity::libav

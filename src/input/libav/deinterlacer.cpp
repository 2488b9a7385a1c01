#include <fmt/core.h>

#include <cmath>

#include "acuity/error.h"
#include "core/os/module.h"
#include "input/libav/hardware.h"
#include "input/libav/messages.h"
#include "input/libav/module.h"
#include "input/libav/pixel_formats.h"

extern "C" {
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace acuity::libav {
namespace {

constexpr int kTicksPerSecond = 90'000'000;    // a whole number for each frame at the common rates
constexpr Fraction kNominalRate{30000, 1001};  // for a source that has none

// libavfilter is loaded on demand: with the libraries that it pulls in, it takes about 20 ms.
struct FilterLibrary {
  decltype(&avfilter_graph_alloc) graph_alloc;
  decltype(&avfilter_graph_free) graph_free;
  decltype(&avfilter_graph_parse_ptr) graph_parse;
  decltype(&avfilter_graph_config) graph_config;
  decltype(&avfilter_graph_get_filter) graph_get_filter;
  decltype(&av_buffersrc_add_frame) add_frame;
  decltype(&av_buffersink_get_frame) get_frame;
  decltype(&av_buffersink_get_time_base) get_time_base;
};

FilterLibrary load_filter_library() {
  const os::Module library(os::library_file_name("avfilter" ACUITY_LIBAV_SUFFIX, LIBAVFILTER_VERSION_MAJOR),
                           true);
  const auto find = [&]<class Function>(Function*& function, const char* name) {
    function = library.find<Function*>(name);
    if (function != nullptr) return;
    throw Error(ErrorKind::unsupported,
                fmt::format("deinterlacing needs FFmpeg's libavfilter: {}",
                            library ? fmt::format("it lacks {}", name) : library.problem()));
  };
  FilterLibrary calls{};
  find(calls.graph_alloc, "avfilter_graph_alloc");
  find(calls.graph_free, "avfilter_graph_free");
  find(calls.graph_parse, "avfilter_graph_parse_ptr");
  find(calls.graph_config, "avfilter_graph_config");
  find(calls.graph_get_filter, "avfilter_graph_get_filter");
  find(calls.add_frame, "av_buffersrc_add_frame");
  find(calls.get_frame, "av_buffersink_get_frame");
  find(calls.get_time_base, "av_buffersink_get_time_base");
  return calls;
}

// Throws ErrorKind::unsupported.
const FilterLibrary& filter_library() {
  static const FilterLibrary library = load_filter_library();
  return library;
}

// Frames that come out for each that goes in.
Fraction yield_of(Deinterlace mode) {
  if (mode == Deinterlace::telecine) return {4, 5};
  return {mode == Deinterlace::yadif_field || mode == Deinterlace::bwdif_field ? 2 : 1, 1};
}

std::string_view filters_for(Deinterlace mode, int bits) {
  switch (mode) {
    // With 16-bit samples yadif's SIMD code writes past a row's end, into a row that another thread may have
    // finished.
    case Deinterlace::yadif:
      return bits == 8 ? "yadif=mode=send_frame" : "yadif=mode=send_frame:threads=1";
    case Deinterlace::yadif_field:
      return bits == 8 ? "yadif=mode=send_field" : "yadif=mode=send_field:threads=1";
    case Deinterlace::bwdif:
      return "bwdif=mode=send_frame";
    case Deinterlace::bwdif_field:
      return "bwdif=mode=send_field";
    default:
      // fieldmatch judges at 8 bits, and keeps deeper samples only through its second input. With that it
      // holds back the last frame, hence the padding.
      return bits == 8 ? "fieldmatch,decimate"
                       : "tpad=stop=1:stop_mode=clone,split[copy][deep];[copy]scale=flags=bicubic+accurate_"
                         "rnd+bitexact[judged];"
                         "[judged][deep]fieldmatch=ppsrc=1,decimate";
  }
}

// The filters, for pictures of one size and format.
class FieldFilters {
 public:
  FieldFilters(const AVFrame& frame, Deinterlace mode, Fraction rate)
      : graph_(library_.graph_alloc(), [](AVFilterGraph* graph) { filter_library().graph_free(&graph); }),
        kind_(kind_of(frame)) {
    if (!graph_) throw std::bad_alloc();
    const std::string text = fmt::format(
        "sws_flags=bicubic+accurate_rnd+bitexact;buffer@in=video_size={}x{}:pix_fmt={}:time_base=1/{}:"
        "frame_rate={}/{},{},buffersink@out",
        frame.width, frame.height, frame.format, kTicksPerSecond, rate.numerator, rate.denominator,
        filters_for(mode, planar_format_of(frame).bits));
    check(library_.graph_parse(graph_.get(), text.c_str(), nullptr, nullptr, nullptr));
    check(library_.graph_config(graph_.get(), nullptr));
    input_ = library_.graph_get_filter(graph_.get(), "buffer@in");
    output_ = library_.graph_get_filter(graph_.get(), "buffersink@out");
  }

  [[nodiscard]] bool takes(const AVFrame& frame) const { return kind_of(frame) == kind_; }
  [[nodiscard]] bool is_draining() const { return draining_; }

  // Null ends the input.
  void send(Owned<AVFrame> frame) {
    draining_ = !frame;
    check(library_.add_frame(input_, frame.get()));
  }

  // Null if more must be sent first, and at the end.
  Owned<AVFrame> receive() {
    Owned<AVFrame> frame = own(av_frame_alloc());
    const int code = library_.get_frame(output_, frame.get());
    if (code == AVERROR(EAGAIN) || code == AVERROR_EOF) return nullptr;
    check(code);
    return frame;
  }

  [[nodiscard]] double time_of(const AVFrame& received) const {
    const AVRational tick = library_.get_time_base(output_);
    return static_cast<double>(received.pts) * tick.num / tick.den;
  }

 private:
  static std::array<int, 3> kind_of(const AVFrame& frame) {
    return {frame.width, frame.height, frame.format};
  }

  void check(int code) const {
    if (code >= 0) return;
    throw Error(ErrorKind::unsupported,
                fmt::format("libavfilter cannot deinterlace {}x{} {}: {}", kind_[0], kind_[1],
                            av_get_pix_fmt_name(static_cast<AVPixelFormat>(kind_[2])), meaning_of(code)));
  }

  const FilterLibrary& library_ = filter_library();
  std::unique_ptr<AVFilterGraph, void (*)(AVFilterGraph*)> graph_;
  std::array<int, 3> kind_;
  AVFilterContext* input_ = nullptr;
  AVFilterContext* output_ = nullptr;
  bool draining_ = false;
};

SourceInfo describe_deinterlaced(SourceInfo info, Deinterlace mode) {
  const Fraction yield = yield_of(mode);
  if (!info.is_decoded()) {
    if (pixel_format_of(info.format) == AV_PIX_FMT_NONE) {
      throw Error(ErrorKind::unsupported,
                  fmt::format("cannot deinterlace {}: libavfilter has no {}-bit formats", info.name,
                              info.format.bits));
    }
    info.codec = "rawvideo";
    info.pixel_format = av_get_pix_fmt_name(pixel_format_of(info.format));
  }
  info.interlaced = false;
  info.bottom_field_first = false;
  if (info.rate) {
    const AVRational rate =
        av_mul_q({info.rate->numerator, info.rate->denominator}, {yield.numerator, yield.denominator});
    info.rate = Fraction::of(rate.num, rate.den);
  }
  // decimate drops a frame of each whole cycle of five, and may keep all of the rest.
  if (info.expected_frames) {
    info.expected_frames = std::llround(
        std::ceil(static_cast<double>(*info.expected_frames) * yield.numerator / yield.denominator));
  }
  return info;
}

class DeinterlacedSource final : public Source {
 public:
  DeinterlacedSource(std::unique_ptr<Source> inner, Deinterlace mode)
      : Source(describe_deinterlaced(inner->info(), mode)), inner_(std::move(inner)), mode_(mode) {}

  Frame next() override {
    while (true) {
      if (filters_) {
        if (Owned<AVFrame> frame = filters_->receive()) return finish(std::move(frame));
        if (filters_->is_draining()) filters_.reset();
      }
      if (!waiting_) waiting_ = read_inner();
      if (!filters_) {
        if (!waiting_) return {};
        filters_.emplace(*waiting_, mode_, inner_->info().rate.value_or(kNominalRate));
        true_format_ = waiting_format_;
      }
      // Where the size or format changes, the old filters run dry first.
      const bool fits = waiting_ && filters_->takes(*waiting_) && true_format_ == waiting_format_;
      filters_->send(fits ? std::move(waiting_) : nullptr);
    }
  }

 private:
  // Null at the end.
  Owned<AVFrame> read_inner() {
    const Frame frame = ended_ ? Frame{} : inner_->next();
    const SourceInfo& inner = inner_->info();
    changing_info().bitrate = inner.bitrate;
    changing_info().changes = inner.changes;
    ended_ = !frame;
    if (ended_) return nullptr;
    Owned<AVFrame> picture =
        frame.decoded ? on_host(*static_cast<const AVFrame*>(frame.decoded.get()), frame.on_device.get())
                      : load(frame);
    if (has_full_range(*picture)) picture->color_range = AVCOL_RANGE_JPEG;
    picture->format = plain_pixel_format(*picture);
    if (field_order_of(*picture) == FieldOrder::progressive) {
      set_field_order(*picture, inner.bottom_field_first ? FieldOrder::bottom_first : FieldOrder::top_first);
    }
    const double time = inner.rate ? frame.time : static_cast<double>(frames_read_) / kNominalRate.value();
    picture->pts = std::llround(time * kTicksPerSecond);
    ++frames_read_;
    disguise(*picture);
    return picture;
  }

  [[nodiscard]] Owned<AVFrame> load(const Frame& frame) const {
    const Format& format = info().format;
    Owned<AVFrame> picture =
        allocate_frame(format.width, format.height, pixel_format_of(format), info().colour.is_full_range());
    frame.load(planes_of(*picture));
    return picture;
  }

  // Labels a picture as a format that the filters treat rightly, without changing its samples.
  void disguise(AVFrame& picture) {
    Format format = planar_format_of(picture);
    waiting_format_ = AV_PIX_FMT_NONE;
    if (pixel_format_of(format) != picture.format) return;
    waiting_format_ = pixel_format_of(format);
    // They lack most grey formats, and libswscale would change the levels on the way to another.
    if (format.chroma == Chroma::grey) {
      format.chroma = Chroma::yuv444;
      picture.data[1] = picture.data[2] = picture.data[0];
      picture.linesize[1] = picture.linesize[2] = picture.linesize[0];
    }
    // At 14 bits, yadif's code for x86 overflows where its plain code does not.
    if (format.bits == 14 && (mode_ == Deinterlace::yadif || mode_ == Deinterlace::yadif_field))
      format.bits = 16;
    picture.format = pixel_format_of(format);
  }

  Frame finish(Owned<AVFrame> picture) {
    if (true_format_ != AV_PIX_FMT_NONE) picture->format = true_format_;
    set_field_order(*picture, FieldOrder::progressive);
    const double time = filters_ ? filters_->time_of(*picture) : 0;
    return {.decoded = std::shared_ptr<AVFrame>(std::move(picture)), .time = time};
  }

  std::unique_ptr<Source> inner_;
  Deinterlace mode_;
  std::optional<FieldFilters> filters_;
  Owned<AVFrame> waiting_;
  AVPixelFormat waiting_format_ = AV_PIX_FMT_NONE;  // the true format of waiting_, if it may be disguised
  AVPixelFormat true_format_ = AV_PIX_FMT_NONE;     // and of the pictures in the filters
  std::int64_t frames_read_ = 0;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Source> deinterlace(std::unique_ptr<Source> source, Deinterlace mode) {
  if (mode == Deinterlace::off) return source;
  std::ignore = filter_library();  // fails now, and not at the first frame
  return std::make_unique<DeinterlacedSource>(std::move(source), mode);
}

}  // namespace acuity::libav

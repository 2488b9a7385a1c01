// SSIM and MS-SSIM: options and scores. There are kScaleSums sums for each scale of each plane.
#include "metrics/ssim/ssim.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace acuity {
namespace ssim {
namespace {

enum class Kind { single_scale, multi_scale };

// Wang, Simoncelli and Bovik's weights, from the finest scale.
constexpr std::array kExponents{0.0448F, 0.2856F, 0.3001F, 0.2363F, 0.1333F};
constexpr int kScales = kExponents.size();

constexpr std::array kTermNames{'l', 'c', 's'};  // in the order of their sums
constexpr int kTerms = kTermNames.size();

constexpr const char* name_of(Kind kind) {
  return kind == Kind::multi_scale ? "float_ms_ssim" : "float_ssim";
}

// A chroma plane is measured like a picture of its size.
Pyramid choose_pyramid(Kind kind, const Options& options, const Format& format, int plane) {
  const int width = format.plane_width(plane);
  const int height = format.plane_height(plane);
  Pyramid pyramid{.bits = format.bits};
  if (kind == Kind::multi_scale) {
    pyramid.scales = kScales;
  } else {
    const int chosen = options.integer("scale");
    pyramid.box = chosen > 0 ? chosen : std::max(1, (std::min(width, height) + 128) / 256);
  }

  const auto fits = [&](int side) { return pyramid.side(side, pyramid.scales - 1) >= kWindow; };
  if (fits(width) && fits(height)) return pyramid;
  int least = 1;  // from which every side fits, odd or even
  while (!fits(least) || !fits(least + 1)) ++least;
  std::string user = name_of(kind);
  if (plane > 0) user += " with enable_chroma";
  if (pyramid.box > 1) user += fmt::format(" {} scale={}", plane > 0 ? "and" : "with", pyramid.box);
  throw Error(ErrorKind::unsupported,
              fmt::format("{} needs {} of at least {}x{}, but these are {}x{}", user,
                          plane == 0 ? "pictures" : "chroma planes", least, least, width, height));
}

class SsimMeter final : public Meter {
 public:
  SsimMeter(ComparePlanes compare, std::span<const Pyramid> pyramids)
      : compare_(compare), pyramids_(pyramids) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    const std::size_t plane_sums = sums.size() / pyramids_.size();
    for (std::size_t plane = 0; plane < pyramids_.size(); ++plane) {
      compare_(frame.reference[0][plane], frame.distorted[0][plane], pyramids_[plane], memory_,
               sums.subspan(plane * plane_sums, plane_sums));
    }
  }

 private:
  ComparePlanes compare_;
  std::span<const Pyramid> pyramids_;
  AlignedArray<f32> memory_;
};

// The means of the terms and of their product at one scale, in the order of their sums.
using Means = std::array<f32, kUnequalWindows>;

// A negative mean has no power, and counts as no similarity at all.
double combine_scales(std::span<const Means> scales) {
  const auto power = [&](int scale, int term) {
    return std::pow(std::max(double{scales[scale][term]}, 0.0), double{kExponents[scale]});
  };
  double product = 1;
  for (int scale = 0; scale < kScales; ++scale) {
    const double luminance = scale == kScales - 1 ? power(scale, kLuminanceLoss) : 1;
    product *= luminance * power(scale, kContrastLoss) * power(scale, kStructureLoss);
  }
  return product;
}

// No option enters the score names, so there is one variant.
class Ssim final : public Metric {
 public:
  Ssim(Kind kind, const Format& format, const Options& options)
      : kind_(kind),
        format_(format),
        with_terms_(options.flag("enable_lcs")),
        in_decibels_(options.flag("enable_db")),
        capped_(options.flag("clip_db")) {
    const bool with_chroma = options.flag("enable_chroma");
    if (with_chroma) require_chroma(fmt::format("{} with enable_chroma", name_of(kind)), format);
    for (int plane = 0; plane < (with_chroma ? kMaxPlanes : 1); ++plane) {
      pyramids_.push_back(choose_pyramid(kind, options, format, plane));
    }
  }

  [[nodiscard]] Needs needs() const override {
    const PlaneSet read = planes() == 1 ? kLuma : kAllPlanes;
    return {.reference = read, .distorted = read, .sums = planes() * plane_sums()};
  }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return std::make_unique<SsimMeter>(
        level == SimdLevel::reference ? reference_compare_planes : simd_compare_planes(level), pyramids_);
  }

  void plan(gpu::Plan& plan) const override { plan_comparisons(plan, pyramids_); }

  void score(int /*variant*/, const SumWindow& window, std::vector<double>& values) const override {
    for (int plane = 0; plane < planes(); ++plane) {
      const std::vector<Means> scales = means(plane, window.current().subspan(plane * plane_sums()));
      const double similarity = kind_ == Kind::multi_scale ? combine_scales(scales) : scales[0][kSsimLoss];
      values.push_back(in_decibels_ ? decibels(similarity, plane) : similarity);
      if (!with_terms_ || plane > 0) continue;
      for (int term = 0; term < kTerms; ++term) {
        for (const Means& scale : scales) values.push_back(scale[term]);
      }
    }
  }

 private:
  [[nodiscard]] int planes() const { return static_cast<int>(pyramids_.size()); }
  [[nodiscard]] int plane_sums() const { return pyramids_[0].scales * kScaleSums; }

  // Between equal planes the losses are only rounding residue, and are dropped.
  [[nodiscard]] std::vector<Means> means(int plane, std::span<const u64> sums) const {
    const Pyramid& pyramid = pyramids_[plane];
    bool equal = true;
    for (int scale = 0; scale < pyramid.scales; ++scale)
      equal &= sums[scale * kScaleSums + kUnequalWindows] == 0;

    std::vector<Means> scales(pyramid.scales);
    for (int scale = 0; scale < pyramid.scales; ++scale) {
      const double windows = (pyramid.side(format_.plane_width(plane), scale) - kWindow + 1.0) *
                             (pyramid.side(format_.plane_height(plane), scale) - kWindow + 1.0);
      for (int i = 0; i < kUnequalWindows; ++i) {
        const double loss = static_cast<double>(static_cast<i64>(sums[scale * kScaleSums + i])) / kLossScale;
        scales[scale][i] = equal ? 1 : static_cast<f32>(1 - loss / windows);
      }
    }
    return scales;
  }

  [[nodiscard]] double decibels(double similarity, int plane) const {
    const double peak = (1 << format_.bits) - 1;
    const double samples = format_.plane_width(plane) * format_.plane_height(plane);
    const double cap = capped_ ? std::ceil(10 * std::log10(peak * peak * 2 * samples))
                               : std::numeric_limits<double>::infinity();
    // Subtracting from 0 avoids a negative zero.
    return similarity >= 1 ? cap : std::min(0 - 10 * std::log10(1 - similarity), cap);
  }

  Kind kind_;
  Format format_;
  bool with_terms_;
  bool in_decibels_;
  bool capped_;
  std::vector<Pyramid> pyramids_;  // for each plane
};

template <Kind kKind>
std::vector<Output> outputs(const Options& options, const Format& /*format*/) {
  const std::string name = name_of(kKind);
  std::vector<Output> all{{name}};
  for (int term = 0; options.flag("enable_lcs") && term < kTerms; ++term) {
    const std::string stem = name + '_' + kTermNames[term];
    if (kKind == Kind::single_scale) {
      all.push_back({stem});
    } else {
      for (int scale = 0; scale < kScales; ++scale) all.push_back({fmt::format("{}_scale{}", stem, scale)});
    }
  }
  if (options.flag("enable_chroma")) all.insert(all.end(), {{name + "_cb"}, {name + "_cr"}});
  for (Output& output : all) output.better = Better::higher;
  all.front().headline = true;
  return all;
}

template <Kind kKind>
Format shrink(const Format& format, std::span<Options> variants) {
  Options& options = variants[0];
  if (kKind == Kind::single_scale)
    options.set("scale", std::min(2, choose_pyramid(kKind, options, format, 0).box));
  const int side = (kWindow + 1) << (kKind == Kind::multi_scale ? kScales - 1 : 1);
  const int factor = options.flag("enable_chroma") ? 2 : 1;
  return {side * factor + 2, side * factor, format.bits, format.chroma};
}

template <Kind kKind>
MetricDefinition define(std::string_view summary) {
  return {
      .name = name_of(kKind),
      .summary = summary,
      .runs_on_gpu = true,
      .options = {flag_option("enable_lcs", "", "also report luma's luminance, contrast and structure terms"),
                  flag_option("enable_db", "", "report the score in decibels"),
                  flag_option("clip_db", "", "cap the decibels, so that equal pictures score a finite value"),
                  flag_option("enable_chroma", "", "also measure Cb and Cr", Merge::true_wins)},
      .outputs = outputs<kKind>,
      .create = [](const PairDescription& pair, std::span<const Options> variants)
          -> std::unique_ptr<Metric> { return std::make_unique<Ssim>(kKind, pair, variants[0]); },
      .shrink = shrink<kKind>,
      .older_outputs = {{.name = kKind == Kind::multi_scale ? "ms_ssim" : "ssim", .better = Better::higher}}};
}

}  // namespace
}  // namespace ssim

MetricDefinition define_float_ssim() {
  MetricDefinition definition = ssim::define<ssim::Kind::single_scale>("structural similarity");
  definition.options.push_back(number_option(
      "scale", "", 0, {0, 10}, "factor by which pictures are first shrunk; 0 chooses it by their size"));
  return definition;
}

MetricDefinition define_float_ms_ssim() {
  return ssim::define<ssim::Kind::multi_scale>("structural similarity over five scales");
}

}  // namespace acuity

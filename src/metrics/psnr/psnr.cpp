// Peak signal-to-noise ratio: options, device plan and scores. The sums are each plane's squared error.
#include "metrics/psnr/psnr.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/psnr_error.h"

namespace acuity {
namespace psnr {
namespace {

#include "metrics/psnr/kernel_parameters.h"

constexpr std::array<const char*, kMaxPlanes> kPlaneNames{"y", "cb", "cr"};

int plane_count(const Options& options, const Format& format) {
  return options.flag("enable_chroma") && format.has_chroma() ? kMaxPlanes : 1;
}

class PsnrMeter final : public Meter {
 public:
  PsnrMeter(SquaredError squared_error, int bits) : squared_error_(squared_error), bits_(bits) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    for (std::size_t plane = 0; plane < sums.size(); ++plane) {
      sums[plane] = squared_error_(frame.reference[0][plane], frame.distorted[0][plane], bits_);
    }
  }

 private:
  SquaredError squared_error_;
  int bits_;
};

// No option enters the score names, so there is one variant.
class Psnr final : public Metric {
 public:
  Psnr(const Format& format, std::span<const Options> variants)
      : format_(format),
        planes_(plane_count(variants[0], format)),
        with_mse_(variants[0].flag("enable_mse")),
        with_apsnr_(variants[0].flag("enable_apsnr")),
        min_sse_(variants[0].number("min_sse")) {
    const u64 peak = variants[0].flag("reduced_hbd_peak") ? 255 << (format.bits - 8) : (1 << format.bits) - 1;
    peak_squared_ = peak * peak;
  }

  [[nodiscard]] Needs needs() const override {
    const PlaneSet planes = planes_ == 1 ? kLuma : kAllPlanes;
    return {.reference = planes, .distorted = planes, .sums = planes_, .every_frame = with_apsnr_};
  }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return std::make_unique<PsnrMeter>(
        level == SimdLevel::reference ? reference_squared_error : simd_squared_error(level), format_.bits);
  }

  void plan(gpu::Plan& plan) const override {
    for (int plane = 0; plane < planes_; ++plane) {
      const gpu::DevicePlane reference = plan.reference(plane);
      plan.launch(
          kernels::psnr_error[format_.sample_bytes() - 1], {.y = divide_up(reference.height, kGroupRows)},
          ErrorParameters{reference.address, plan.distorted(plane).address, plan.sums() + plane * sizeof(u64),
                          reference.stride, reference.width, reference.height});
    }
  }

  void score(int /*variant*/, const SumWindow& window, std::vector<double>& values) const override {
    const auto decibels = [this](double mse) {
      return 10 * std::log10(static_cast<double>(peak_squared_) / mse);
    };
    for (int plane = 0; plane < planes_; ++plane) {
      const auto count = static_cast<double>(samples(plane));
      const double mse = static_cast<double>(window.current()[plane]) / count;
      const double cap = min_sse_ == 0 ? 6 * format_.bits + 12 : std::ceil(decibels(min_sse_ / count));
      values.push_back(std::min(decibels(std::max(mse, 1e-16)), cap));
      if (with_mse_) values.push_back(mse);
    }
  }

  [[nodiscard]] bool has_aggregates() const override { return with_apsnr_; }

  [[nodiscard]] std::vector<Aggregate> aggregates(const ClipTotals& totals) const override {
    const auto log = [](__uint128_t value) { return std::log10(static_cast<double>(value)); };
    std::vector<Aggregate> all;
    for (int plane = 0; plane < planes_; ++plane) {
      const __uint128_t count = static_cast<__uint128_t>(totals.frames) * samples(plane);
      const double cap = std::ceil(10 * log(count * peak_squared_ * 2));
      const double apsnr = 10 * (log(peak_squared_) + log(count) - log(totals.sums[plane]));
      all.push_back({std::string("apsnr_") + kPlaneNames[plane], std::min(apsnr, cap)});
    }
    return all;
  }

 private:
  [[nodiscard]] u64 samples(int plane) const {
    return u64{1} * format_.plane_width(plane) * format_.plane_height(plane);
  }

  Format format_;
  int planes_;
  bool with_mse_;
  bool with_apsnr_;
  double min_sse_;
  u64 peak_squared_ = 0;
};

std::vector<Output> outputs(const Options& options, const Format& format) {
  std::vector<Output> all;
  for (int plane = 0; plane < plane_count(options, format); ++plane) {
    const std::string ending = kPlaneNames[plane];
    all.push_back({.name = "psnr_" + ending, .better = Better::higher, .headline = plane == 0});
    if (options.flag("enable_mse")) all.push_back({.name = "mse_" + ending, .better = Better::lower});
  }
  return all;
}

}  // namespace
}  // namespace psnr

MetricDefinition define_psnr() {
  return {.name = "psnr",
          .summary = "peak signal-to-noise ratio of Y, Cb and Cr",
          .runs_on_gpu = true,
          .options = {{.name = "enable_chroma", .default_value = true, .help = "also measure Cb and Cr"},
                      flag_option("enable_mse", "", "also report the mean squared error"),
                      flag_option("enable_apsnr", "", "also report the PSNR of the whole clip's error"),
                      flag_option("reduced_hbd_peak", "", "take 255, shifted to the bit depth, as the peak"),
                      number_option("min_sse", "", 0.0, {0, std::numeric_limits<double>::max()},
                                    "if not 0, cap the PSNR at that of this squared error")},
          .outputs = psnr::outputs,
          .create = create_metric<psnr::Psnr>,
          .older_outputs = {{.name = "psnr", .better = Better::higher}}};
}

}  // namespace acuity

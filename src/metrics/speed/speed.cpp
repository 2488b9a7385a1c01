// SpEED: options, the order of the device passes, and scores. Variants that filter alike share a measurement.
#include <fmt/core.h>

#include "metrics/speed/measurement.h"

namespace acuity {
namespace speed {
namespace {

constexpr std::string_view kChromaName = "speed_chroma";
constexpr std::string_view kTemporalName = "speed_temporal";

Geometry checked_geometry(std::string_view metric, const Format& format, int plane, const Options& options) {
  const f32 kernel_scale = checked_kernel_scale(metric, options, "speed_kernelscale");
  const double prescale = options.number("speed_prescale");
  const int least = size_before_prescale(kMinSide, prescale);
  if (plane != 0) require_chroma(metric, format);
  require_size(
      prescale == 1 ? std::string(metric) : fmt::format("{} with speed_prescale={:g}", metric, prescale),
      format, least << (plane == 0 ? 0 : format.chroma_shift_x()),
      least << (plane == 0 ? 0 : format.chroma_shift_y()));
  return {format.plane_width(plane), format.plane_height(plane), prescale,
          parse_resize_method(options.text("speed_prescale_method")), kernel_scale};
}

Weighting make_weighting(const Options& options, int mode) {
  const auto noise = static_cast<f32>(options.number("speed_sigma_nn"));
  const f32 least_variance = (1 + static_cast<f32>(options.number("speed_nn_floor"))) * noise;
  const i64 entropy_floor = kOrder * exact::entropy_term(exact::host_log_table(), least_variance);
  return {noise, exact::entropy_as_float(entropy_floor), mode};
}

// A measurement, and where its sums start.
struct Part {
  Measurement measurement;
  int first_sum = 0;

  bool operator==(const Part&) const = default;
};

class SpeedMeter final : public Meter {
 public:
  SpeedMeter(std::span<const Part> parts, const Stages& stages) : parts_(parts), bench_{.stages = stages} {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    for (const Part& part : parts_) part.measurement.measure(frame, bench_, sums.subspan(part.first_sum));
  }

 private:
  std::span<const Part> parts_;
  Bench bench_;
};

Stages stages_for(SimdLevel level) {
  return level == SimdLevel::reference ? reference_stages() : simd_stages(level);
}

class Speed : public Metric {
 public:
  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return std::make_unique<SpeedMeter>(parts_, stages_for(level));
  }

  void plan(gpu::Plan& plan) const override {
    if (parts_.empty()) return;
    const auto sums = [&](std::size_t i) { return plan.sums() + parts_[i].first_sum * sizeof(u64); };
    std::vector<BandImages> bands(parts_.size());
    for (std::size_t i = 0; i < parts_.size(); ++i) bands[i] = parts_[i].measurement.plan_low_pass(plan);
    plan.barrier();
    for (std::size_t i = 0; i < parts_.size(); ++i)
      parts_[i].measurement.plan_moments(plan, bands[i], sums(i));
    plan.host_step();
    for (std::size_t i = 0; i < parts_.size(); ++i)
      parts_[i].measurement.plan_blocks(plan, bands[i], sums(i));
  }

  void after_pass(int pass, std::span<u64> sums) const override {
    for (const Part& part : parts_) {
      if (pass == 0) {
        part.measurement.replace_moments_by_factors(host_multiply_, sums.subspan(part.first_sum));
      } else {
        part.measurement.clear_exchange(sums.subspan(part.first_sum));
      }
    }
  }

 protected:
  void add_variant(Subject subject, Geometry geometry, int bits, const Weighting& weighting) {
    Variant& variant = variants_.emplace_back();
    if (!geometry.can_score()) return;
    variant.part = index_among(parts_, Part{Measurement(subject, std::move(geometry), bits)});
    variant.weighting = parts_[variant.part].measurement.add_weighting(weighting);
  }

  // After the last variant.
  void lay_out_sums() {
    for (Part& part : parts_) part.first_sum = std::exchange(sums_, sums_ + part.measurement.sum_count());
  }

  [[nodiscard]] Needs needs_of(PlaneSet planes, int history) const {
    if (parts_.empty()) return {.sums = 1};
    return {.reference = planes, .distorted = planes, .sums = sums_, .history = history};
  }

  [[nodiscard]] std::optional<f32> pair_score(int number, const SumWindow& window, int pair) const {
    const Variant& variant = variants_[number];
    if (variant.part < 0) return std::nullopt;
    const Part& part = parts_[variant.part];
    return part.measurement.score(window.current().subspan(part.first_sum), variant.weighting, pair);
  }

 private:
  struct Variant {
    int part = -1;  // none if the planes are too small to be regular
    int weighting = 0;
  };

  std::vector<Variant> variants_;
  std::vector<Part> parts_;
  int sums_ = 0;
  MultiplyRows host_multiply_ = stages_for(choose_simd_level(0)).multiply;
};

class SpeedChroma final : public Speed {
 public:
  SpeedChroma(const Format& format, std::span<const Options> variants) {
    for (const Options& options : variants) {
      add_variant(Subject::chroma, checked_geometry(kChromaName, format, 1, options), format.bits,
                  make_weighting(options, options.integer("speed_weight_var_mode")));
      limits_.push_back(options.number("speed_max_val"));
    }
    lay_out_sums();
  }

  [[nodiscard]] Needs needs() const override { return needs_of(kChromaPlanes, 0); }

  void score(int variant, const SumWindow& window, std::vector<double>& values) const override {
    const std::optional<f32> u = pair_score(variant, window, 0);
    const std::optional<f32> v = pair_score(variant, window, 1);
    const f32 both = u && v ? (*u + *v) / 2 : u.value_or(v.value_or(0));
    // NaN also gives the limit.
    for (const double value : {u.value_or(0), v.value_or(0), both}) {
      values.push_back(value < limits_[variant] ? value : limits_[variant]);
    }
  }

 private:
  std::vector<double> limits_;
};

class SpeedTemporal final : public Speed {
 public:
  SpeedTemporal(const Format& format, std::span<const Options> variants) {
    for (const Options& options : variants) {
      add_variant(
          options.flag("speed_use_ref_diff") ? Subject::against_the_reference : Subject::frame_differences,
          checked_geometry(kTemporalName, format, 0, options), format.bits, make_weighting(options, 0));
    }
    lay_out_sums();
  }

  [[nodiscard]] Needs needs() const override { return needs_of(kLuma, 1); }

  void score(int variant, const SumWindow& window, std::vector<double>& values) const override {
    const f32 value = window.frame() == 0 ? 0 : pair_score(variant, window, 0).value_or(0);
    // An undefined block shows that the covariance was singular after all.
    values.push_back(std::isnan(value) ? 0 : value);
  }
};

// Twice the least side gives enough patches for a score, without which nothing is launched.
template <bool kOfChroma>
Format shrink(const Format& format, std::span<Options> variants) {
  int side = 0;
  for (const Options& options : variants)
    side = std::max(side, size_before_prescale(2 * kMinSide, options.number("speed_prescale")));
  return {side << (kOfChroma ? format.chroma_shift_x() : 0),
          side << (kOfChroma ? format.chroma_shift_y() : 0), format.bits, format.chroma};
}

std::vector<OptionSpec> options_with(OptionSpec own, std::string_view limit_help) {
  return {number_option("speed_kernelscale", "ks", 1.0, {0.1, 4}, "size of the filters, from a fixed list"),
          number_option("speed_max_val", "mxv", 1000.0, {0, 1000}, limit_help),
          number_option("speed_nn_floor", "nnf", 0.0, {0, 1},
                        "ignore blocks whose variance is below this share of the noise"),
          number_option("speed_prescale", "ps", 1.0, {0.1, 4}, "factor on the size of the planes"),
          resize_method_option("speed_prescale_method", "psm"),
          number_option("speed_sigma_nn", "snn", 0.29, {0.1, 2}, "variance of the viewer's neural noise"),
          std::move(own)};
}

std::vector<Output> chroma_outputs(const Options& /*options*/, const Format& /*format*/) {
  return {{"speed_chroma_u", "Speed_chroma_feature_speed_chroma_u_score"},
          {"speed_chroma_v", "Speed_chroma_feature_speed_chroma_v_score"},
          {"speed_chroma_uv", "Speed_chroma_feature_speed_chroma_uv_score"}};
}

std::vector<Output> temporal_outputs(const Options& /*options*/, const Format& /*format*/) {
  return {{"speed_temporal", "Speed_temporal_feature_speed_temporal_score"}};
}

}  // namespace
}  // namespace speed

MetricDefinition define_speed_chroma() {
  return {.name = speed::kChromaName,
          .summary = "difference in local entropy between the coarse detail of the chroma planes",
          .runs_on_gpu = true,
          .options = speed::options_with(number_option("speed_weight_var_mode", "wvm", 0, {0, 6},
                                                       "whose local variance weighs each entropy"),
                                         "upper limit of the scores"),
          .outputs = speed::chroma_outputs,
          .create = create_metric<speed::SpeedChroma>,
          .shrink = speed::shrink<true>};
}

MetricDefinition define_speed_temporal() {
  return {.name = speed::kTemporalName,
          .summary = "difference in local entropy between the coarse changes of luma from frame to frame",
          .runs_on_gpu = true,
          .options =
              speed::options_with(flag_option("speed_use_ref_diff", "urd",
                                              "take the encode's change against the reference's next frame"),
                                  "only renames the score, as in libvmaf"),
          .outputs = speed::temporal_outputs,
          .create = create_metric<speed::SpeedTemporal>,
          .shrink = speed::shrink<false>};
}

}  // namespace acuity

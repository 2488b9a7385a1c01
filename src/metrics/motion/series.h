// From frame differences to motion2 and motion3, with the options that shape them. Integer and float motion
// share this.
#pragma once

#include <algorithm>
#include <vector>

#include "metrics/metric.h"

namespace acuity::motion {

// The options that SeriesSettings reads, and then `others`.
[[nodiscard]] inline std::vector<OptionSpec> with_series_options(const std::vector<OptionSpec>& others) {
  std::vector<OptionSpec> all{
      number_option("motion_blend_factor", "mbf", 1.0, {0, 1},
                    "share of motion above the offset that motion3 keeps"),
      number_option("motion_blend_offset", "mbo", 40.0, {0, 1000}, "motion above which motion3 is blended"),
      flag_option("motion_force_zero", "force_0", "report no motion"),
      number_option("motion_fps_weight", "mfw", 1.0, {0, 5}, "factor on all motion scores"),
      number_option("motion_max_val", "mmxv", 10000.0, {0, 10000}, "upper limit of all motion scores")};
  all.insert(all.end(), others.begin(), others.end());
  return all;
}

struct SeriesSettings {
  explicit SeriesSettings(const Options& options)
      : force_zero(options.flag("motion_force_zero")),
        blend_factor(options.number("motion_blend_factor")),
        blend_offset(options.number("motion_blend_offset")),
        weight(options.number("motion_fps_weight")),
        limit(options.number("motion_max_val")) {}

  bool force_zero;
  double blend_factor;
  double blend_offset;
  double weight;
  double limit;
  int distance = 1;  // between the two frames of a difference
  bool moving_average = false;
};

// The scores of any frame in a window. measured(frame) is the frame's weighted mean difference.
template <class Measured>
class Series {
 public:
  Series(const SeriesSettings& settings, const SumWindow& window, Measured measured)
      : settings_(settings), window_(window), measured_(measured) {}

  [[nodiscard]] double difference(i64 frame) const {
    return frame < settings_.distance || settings_.force_zero ? 0 : measured_(frame);
  }

  // The smaller of two neighbouring differences, which hides a scene cut.
  [[nodiscard]] double motion2(i64 frame) const {
    if (frame < settings_.distance) return 0;
    if (!window_.has(frame + 1)) return difference(frame);
    const i64 earlier = frame + 1 - settings_.distance;
    if (earlier < settings_.distance) return difference(frame + 1);
    return std::min(difference(earlier), difference(frame + 1));
  }

  [[nodiscard]] double motion3(i64 frame) const {
    if (!settings_.moving_average || frame < settings_.distance) return blended(frame);
    return (blended(frame) + blended(frame - 1)) / 2;
  }

 private:
  // The leading frames, which have no difference of their own, take the first one that exists.
  [[nodiscard]] double blended(i64 frame) const {
    if (!window_.has(settings_.distance)) return 0;
    const double value = frame < settings_.distance ? difference(settings_.distance) : motion2(frame);
    const double factor = settings_.blend_factor;
    return std::min(value * factor + (1 - factor) * std::min(settings_.blend_offset, value), settings_.limit);
  }

  const SeriesSettings& settings_;
  const SumWindow& window_;
  Measured measured_;
};

}  // namespace acuity::motion

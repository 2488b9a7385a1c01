// CAMBI on a device: six stages of one launch for each measurement.

#include "kernels/cambi_banding.h"
#include "kernels/cambi_excess.h"
#include "kernels/cambi_first_scale.h"
#include "kernels/cambi_later_scales.h"
#include "kernels/cambi_pool.h"
#include "metrics/cambi/cambi.h"
#include "metrics/cambi/visibility.h"

namespace acuity::cambi {
namespace {

class Launches {
 public:
  Launches(const Measurement& measurement, Address sums, gpu::Plan& plan)
      : m_(measurement),
        plan_(plan),
        sums_(sums),
        stride_(round_up(m_.width(0), kLoadPixels)),
        pyramid_(plan.scratch<u16>(std::size_t{1} * stride_ * first_row_of_scale(m_.height(0), kScales))),
        maps_(m_.keeps_maps ? sums + m_.map_offset(0) : plan.scratch<f32>(m_.first_value(kScales))),
        histograms_(plan.zeroed<u32>(kScales * kKeyDigits * kDigitValues)) {}

  void first_scale() const {
    const gpu::DevicePlane plane = m_.of_reference ? plan_.reference(0) : plan_.distorted(0);
    const Address excess = sums_ + kExcessSum * sizeof(u64);
    if (m_.resamples && m_.bits > 8) {
      plan_.launch(kernels::cambi_excess[0], {divide_up(plane.height, kExcessRows)},
                   ExcessParameters{plane.address, excess, plane.stride, plane.width, plane.height,
                                    static_cast<u32>(m_.peak())});
    }
    plan_.launch(
        kernels::cambi_first_scale[m_.bits > 8 ? 1 : 0],
        {divide_up(m_.working_width(), kFirstTileWidth), divide_up(m_.working_height(), kFirstTileHeight)},
        FirstScaleParameters{plane.address, plan_.table(m_.columns), plan_.table(m_.rows), pyramid_, excess,
                             plane.stride, m_.bits, m_.working_width(), m_.working_height(),
                             m_.smooths ? 1 : 0, m_.halvings, m_.flat_threshold, stride_});
  }

  void later_scales() const {
    plan_.launch(kernels::cambi_later_scales[0],
                 {divide_up(m_.width(1), kLaterTileSide), divide_up(m_.height(1), kLaterTileSide)},
                 LaterScalesParameters{pyramid_, stride_, m_.width(0), m_.height(0)});
  }

  void banding() const {
    gpu::Groups groups{divide_up(m_.width(0), kBandingTileSide), 0};
    for (int scale = 0; scale < kScales; ++scale) groups.y += divide_up(m_.height(scale), kBandingTileSide);
    plan_.launch(kernels::cambi_banding[m_.radius <= kNarrowRadius ? 0 : 1], groups,
                 BandingParameters{pyramid_, plan_.table(m_.grouped_steps()),
                                   plan_.table(reciprocals().first(m_.window_area() + 1)), maps_, histograms_,
                                   stride_, m_.width(0), m_.height(0), m_.radius, m_.step_count(),
                                   m_.lowest_level(), m_.highest_level()});
  }

  void pool(int known_digits) const {
    PoolParameters parameters{maps_, histograms_, sums_, m_.width(0), m_.height(0), known_digits};
    for (int scale = 0; scale < kScales; ++scale) parameters.pooled[scale] = m_.pooled(scale);
    plan_.launch(kernels::cambi_pool[0], {divide_up(m_.width(0) * m_.height(0), kPoolValues), kScales},
                 parameters);
  }

 private:
  const Measurement& m_;
  gpu::Plan& plan_;
  Address sums_;
  int stride_;
  Address pyramid_;
  Address maps_;
  Address histograms_;
};

}  // namespace

void plan_on_device(std::span<const Measurement> measurements, gpu::Plan& plan) {
  std::vector<Launches> all;
  Address sums = plan.sums();
  for (const Measurement& measurement : measurements) {
    all.emplace_back(measurement, sums, plan).first_scale();
    sums += measurement.sum_count() * sizeof(u64);
  }
  plan.barrier();
  for (const Launches& launches : all) launches.later_scales();
  plan.barrier();
  for (const Launches& launches : all) launches.banding();
  for (int known_digits = 1; known_digits <= kKeyDigits; ++known_digits) {
    plan.barrier();
    for (const Launches& launches : all) launches.pool(known_digits);
  }
}

}  // namespace acuity::cambi

// The kernel launches of VIF. Each scale is summed while the next is made. A ladder's followers are one
// stage behind, and take the reference's pyramid, means and variances from the leader.
#include <algorithm>
#include <cmath>

#include "gpu/binary64.h"
#include "kernels/vif_pyramid.h"
#include "kernels/vif_scale.h"
#include "metrics/vif/vif.h"

namespace acuity::vif {
namespace {

#include "metrics/vif/kernel_parameters.h"

using enum gpu::Plan::Role;
constexpr auto kAllEncodes = gpu::Plan::Owner::all_encodes;

GainLimit describe_limit(double limit) {
  const gpu::Binary64 square = gpu::split_binary64(limit * limit);
  const auto ceiling = static_cast<u32>(std::ceil(limit * limit));
  return {square.mantissa, square.exponent, ceiling, ~u32{0} / ceiling};
}

f32 exact_gain(double limit) { return limit == std::floor(limit) ? 1e9F : static_cast<f32>(limit * 0.9999); }

void sum_scale(const Work& work, int scale, const Level& level, Address packed_logs, gpu::Plan& plan) {
  // More steps spread a group's sums over more pixels, as long as the groups still fill a large device.
  constexpr int kEnoughGroups = 600;
  const int columns = divide_up(level.width, kTileWidth);
  const int all_steps = columns * divide_up(level.height, kStepRows);
  const int steps = std::clamp(all_steps / kEnoughGroups, 1, 4);
  const Address moments =
      plan.role() == alone ? 0 : plan.scratch<u32>(std::size_t{kStepWords} * all_steps, kAllEncodes);
  const bool follows = plan.role() == follower;
  const std::vector<double>& limits = work.gain_limits;
  for (int first = 0; first < std::ssize(limits); first += 2) {
    const int last = std::min(first + 1, static_cast<int>(limits.size()) - 1);
    plan.launch(kernels::vif_scale[(level.bits == 8 ? 0 : scale + 1) + (follows ? kFirstFollower : 0)],
                {columns, divide_up(level.height, steps * kStepRows)},
                ScaleParameters{.level = level,
                                .sums = plan.sums() + scale * work.sums_per_scale() * sizeof(u64),
                                .packed_logs = packed_logs,
                                .reference_moments = follows || first == 0 ? moments : 0,
                                .first_limit = describe_limit(limits[first]),
                                .second_limit = describe_limit(limits[last]),
                                .limit_count = last - first + 1,
                                .first_limit_sum = kKeptInformation + first,
                                .exact_gain = std::min(exact_gain(limits[first]), exact_gain(limits[last])),
                                .steps = steps,
                                .columns = columns});
  }
}

Level shrink(const Level& from, int scale, gpu::Plan& plan) {
  const int width = from.width / 2;
  const int height = from.height / 2;
  const Level to{plan.scratch<u16>(width * height, kAllEncodes),
                 plan.scratch<u16>(width * height),
                 width,
                 width,
                 height,
                 16};
  plan.launch(kernels::vif_pyramid[from.bits == 8 ? 0 : scale],
              {divide_up(width, kPyramidTileWidth), divide_up(height, kPyramidTileHeight),
               plan.role() == follower ? 1 : 2},
              PyramidParameters{from, to});
  return to;
}

}  // namespace

void plan_kernels(const Work& work, gpu::Plan& plan) {
  const Address packed_logs = plan.table(packed_mantissa_logs());
  const gpu::DevicePlane luma = plan.reference(0);
  Level level{luma.address, plan.distorted(0).address, luma.stride, luma.width,
              luma.height,  work.format.bits};
  if (plan.role() == follower) plan.barrier();
  for (int scale = 0; scale < kScales; ++scale) {
    if (scale >= work.first_scale) sum_scale(work, scale, level, packed_logs, plan);
    if (scale + 1 < kScales) level = shrink(level, scale + 1, plan);
    plan.barrier();
  }
}

}  // namespace acuity::vif

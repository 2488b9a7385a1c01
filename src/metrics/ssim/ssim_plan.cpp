#include "kernels/ssim_compare.h"
#include "kernels/ssim_halve.h"
#include "kernels/ssim_shrink.h"
#include "metrics/ssim/ssim.h"

namespace acuity::ssim {
namespace {

constexpr int kFloatVariant = 2;

struct Scale {
  PlanePair planes;
  int variant;  // of the kernels that read it
};

Scale reduce(gpu::Plan& plan, const gpu::Kernel* variants, const Scale& from, const Pyramid& pyramid,
             int width, int height) {
  const auto allocate = [&] { return plan.scratch<f32>(static_cast<std::size_t>(width) * height); };
  const PlanePair to{allocate(), allocate(), width, width, height, 1.0F};
  plan.launch(variants[from.variant], {divide_up(width, kTileWidth), divide_up(height, kReduceTileHeight), 2},
              ReduceParameters{from.planes, to, pyramid.box, pyramid.box_weight()});
  plan.barrier();
  return {to, kFloatVariant};
}

}  // namespace

// The comparisons come last, so that the small ones run beside the large.
void plan_comparisons(gpu::Plan& plan, std::span<const Pyramid> pyramids) {
  std::vector<Scale> scales;
  for (int plane = 0; plane < std::ssize(pyramids); ++plane) {
    const Pyramid& pyramid = pyramids[plane];
    const gpu::DevicePlane full = plan.reference(plane);
    Scale scale{
        {full.address, plan.distorted(plane).address, full.stride, full.width, full.height, pyramid.unit()},
        pyramid.bits > 8 ? 1 : 0};
    for (int i = 0; i < pyramid.scales; ++i) {
      if (i > 0 || pyramid.box > 1) {
        scale = reduce(plan, i > 0 ? &kernels::ssim_halve[0] : &kernels::ssim_shrink[0], scale, pyramid,
                       pyramid.side(full.width, i), pyramid.side(full.height, i));
      }
      scales.push_back(scale);
    }
  }
  Address sums = plan.sums();
  for (const auto& [planes, variant] : scales) {
    plan.launch(kernels::ssim_compare[variant],
                {divide_up(planes.width - kWindow + 1, kTileWidth),
                 divide_up(planes.height - kWindow + 1, kCompareTileHeight)},
                CompareParameters{planes, sums});
    sums += kScaleSums * sizeof(u64);
  }
}

}  // namespace acuity::ssim

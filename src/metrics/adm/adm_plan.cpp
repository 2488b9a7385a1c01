// The kernel launches of ADM. Each scale is masked while the next is transformed. Rows must be complete
// before they are rounded, so tiles add to a sum for each row, and a last kernel totals those.
#include <cmath>

#include "gpu/binary64.h"
#include "kernels/adm_mask.h"
#include "kernels/adm_total.h"
#include "kernels/adm_wavelet.h"
#include "metrics/adm/adm.h"

namespace acuity::adm {
namespace {

#include "metrics/adm/kernel_parameters.h"

Rectangle rectangle(Interval x, Interval y) { return {x.begin, y.begin, x.end, y.end}; }

std::vector<RowRange> lay_out_rows(const Work& work) {
  std::vector<RowRange> ranges;
  i32 first = 0;
  for (const ScaleGeometry& geometry : work.scales) {
    for (int sum = 0; sum < work.sums_per_scale(); ++sum) {
      const SumRounding& rounding =
          sum < kBands ? geometry.reference_rounding : geometry.masked_rounding[sum % kBands];
      ranges.push_back({first, geometry.y.summed.size(), rounding.row_shift, sum < kBands ? 1 : 0});
      first += ranges.back().count;
    }
  }
  return ranges;
}

bool follows(const gpu::Plan& plan) { return plan.role() == gpu::Plan::Role::follower; }

// Memory that holds values of both pictures. Only a ladder's followers have two blocks.
struct Blocks {
  Address reference;
  Address own;
};

void mask_scale(const Work& work, int scale, Blocks bands, Blocks rows, std::span<const RowRange> ranges,
                gpu::Plan& plan) {
  const ScaleGeometry& geometry = work.scales[scale];
  const auto rows_of = [&](int sum) {
    return rows.own + work.sums_of(scale, ranges)[sum].first * sizeof(u64);
  };
  for (int index = 0; index < std::ssize(work.maskings); ++index) {
    const Masking& masking = work.maskings[index];
    const bool whole_gain = masking.gain_limit == std::floor(masking.gain_limit);
    const gpu::Binary64 gain = gpu::split_binary64(masking.gain_limit);
    plan.launch(kernels::adm_mask[(scale > 0 ? 1 : 0) + (whole_gain ? 0 : 2)],
                {divide_up(geometry.x.summed.size(), kMaskTileWidth),
                 divide_up(geometry.y.summed.size(), kMaskTileHeight)},
                MaskParameters{.detail = bands.own,
                               .reference_detail = bands.reference,
                               .reference_rows = index == 0 && !follows(plan) ? rows_of(0) : 0,
                               .masked_rows = rows_of(Work::restored_sums(index)),
                               .gain_mantissa = gain.mantissa,
                               .gain_exponent = gain.exponent,
                               .whole_gain = static_cast<u32>(masking.gain_limit),
                               .summed = rectangle(geometry.x.summed, geometry.y.summed),
                               .width = geometry.x.size,
                               .height = geometry.y.size,
                               .straight_weight = masking.weights[scale][0],
                               .diagonal_weight = masking.weights[scale][kDiagonal],
                               .straight_term_shift = geometry.masked_rounding[0].term_shift,
                               .diagonal_term_shift = geometry.masked_rounding[kDiagonal].term_shift,
                               .reference_term_shift = geometry.reference_rounding.term_shift,
                               .reference_square_shift = reference_square_shift(scale)});
  }
}

}  // namespace

void plan_kernels(const Work& work, gpu::Plan& plan) {
  const std::vector<RowRange> ranges = lay_out_rows(work);
  constexpr auto kAllEncodes = gpu::Plan::Owner::all_encodes;
  const int row_count = ranges.back().first + ranges.back().count;
  Blocks rows{plan.zeroed<u64>(row_count, kAllEncodes)};
  rows.own = follows(plan) ? plan.zeroed<u64>(row_count) : rows.reference;

  const gpu::DevicePlane luma = plan.reference(0);
  Address reference = luma.address;
  Address distorted = plan.distorted(0).address;
  for (int scale = 0; scale < kScales; ++scale) {
    const Axis& x = work.scales[scale].x;
    const Axis& y = work.scales[scale].y;
    const std::size_t band_words = (scale == 0 ? 1 : 2) * x.size * y.size;
    Blocks bands{plan.scratch<u32>((kBands + 1) * band_words, kAllEncodes)};
    bands.own = follows(plan) ? plan.scratch<u32>((kBands + 1) * band_words) : bands.reference;
    const WaveletParameters wavelet{.reference_source = reference,
                                    .distorted_source = distorted,
                                    .bands = bands.own,
                                    .needed = rectangle(x.needed, y.needed),
                                    .input_stride = scale == 0 ? luma.stride : x.input_size,
                                    .input_width = x.input_size,
                                    .input_height = y.input_size,
                                    .width = x.size,
                                    .height = y.size,
                                    .bits = work.format.bits,
                                    .with_reference = follows(plan) ? 0 : 1};
    plan.launch(
        kernels::adm_wavelet[scale == 0 && work.format.bits == 8 ? 0 : scale + 1],
        {divide_up(x.needed.size(), kWaveletTileWidth), divide_up(y.needed.size(), kWaveletTileHeight)},
        wavelet);
    plan.barrier();
    if (scale >= work.first_scale) mask_scale(work, scale, bands, rows, ranges, plan);
    reference = bands.own + kBands * band_words * sizeof(u32);
    distorted = reference + (scale == 0 ? sizeof(i16) : sizeof(i32));
  }
  plan.barrier();
  plan.launch(kernels::adm_total[0], {static_cast<int>(ranges.size())},
              TotalParameters{rows.own, rows.reference, plan.table(ranges), plan.sums()});
}

}  // namespace acuity::adm

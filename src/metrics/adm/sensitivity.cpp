// The mix of binary32 and binary64 here is libvmaf's, and the fixed-point weights depend on it.
#include "metrics/adm/sensitivity.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numbers>

#include "acuity/error.h"

namespace acuity::adm {
namespace {

using ByScale = std::array<double, 4>;

float narrow(double value) { return static_cast<float>(value); }

// Watson, Yang, Solomon and Villasenor, "Visibility of wavelet quantization noise", 1997.
float watson(float pixels_per_degree, int scale, bool diagonal) {
  constexpr std::array kStraightAmplitudes{0.67234F, 0.41317F, 0.22727F, 0.11792F};
  constexpr std::array kDiagonalAmplitudes{0.72709F, 0.49428F, 0.28688F, 0.15214F};
  const float amplitude = (diagonal ? kDiagonalAmplitudes : kStraightAmplitudes).at(scale);
  const float octaves =
      narrow(std::log10(std::ldexp(2.0, scale) * 0.401F * (diagonal ? 0.534F : 1.0F) / pixels_per_degree));
  return 1 / narrow(2.0 * 0.495F * std::pow(10.0, double{0.466F * octaves * octaves}) / amplitude);
}

// Barten's model at 100 cd/m2, with the eye's modulation transfer as four exponentials.
float barten(float cycles_per_degree) {
  constexpr std::array kShares{0.424838596301290F, 0.572435103936480F, 0.000167576239164937F,
                               0.00255872352306433F};
  constexpr std::array kDecays{0.028F, 0.37F, 37.0F, 360.0F};
  const float high_cut = narrow(1 + std::pow(double{0.382407725F * cycles_per_degree}, double{2.9807415F}));
  const double relative = cycles_per_degree / 7;
  const float low_cut = narrow(1 / std::pow(1 - std::exp(-relative * relative), double{1.147156F}));
  float transfer = 0;
  for (std::size_t i = 0; i < kShares.size(); ++i) {
    transfer = narrow(transfer + kShares[i] * std::exp(double{-kDecays[i] * cycles_per_degree}));
  }
  return narrow(7.25679541F / std::sqrt(double{high_cut * low_cut})) * transfer * 30.1219521F;
}

struct Blend {
  int mode;
  int display_height;
  double distance;
  ByScale straight;
  ByScale diagonal;
};

constexpr std::array<Blend, 10> kBlends{{
    {2, 1080, 3, {0.01183, 0.025026, 0.04295, 0.058621}, {0.004302, 0.011778, 0.023918, 0.035901}},
    {2, 1080, 5, {0.004212, 0.014809, 0.029642, 0.047464}, {0.000984, 0.005852, 0.0146, 0.027574}},
    {2, 2160, 3, {0.00226, 0.01183, 0.025026, 0.04295}, {0.000479, 0.004302, 0.011778, 0.023918}},
    {2, 2160, 5, {0.000092, 0.004212, 0.014809, 0.029642}, {0.00005, 0.000984, 0.005852, 0.0146}},
    {2, 720, 5, {0.010144, 0.022561, 0.040309, 0.05672}, {0.003463, 0.010282, 0.021839, 0.034641}},
    {3, 1080, 3, {0.011249, 0.022606, 0.03593, 0.045673}, {0.004097, 0.010921, 0.02143, 0.031313}},
    {3, 1080, 5, {0.004052, 0.013939, 0.026298, 0.038833}, {0.000927, 0.005544, 0.013415, 0.024515}},
    {3, 2160, 3, {0.002166, 0.011249, 0.022606, 0.03593}, {0.000447, 0.004097, 0.010921, 0.02143}},
    {3, 2160, 5, {0.000077, 0.004052, 0.013939, 0.026298}, {0.000045, 0.000927, 0.005544, 0.013415}},
    {3, 720, 5, {0.009689, 0.020577, 0.034162, 0.044523}, {0.003302, 0.009579, 0.019661, 0.030318}},
}};

Sensitivity blend(Viewing viewing, int scale) {
  if (viewing.display_height == 2160 && viewing.distance == 1.5)
    viewing = {.mode = viewing.mode};  // the same angle
  for (const Blend& row : kBlends) {
    if (row.mode == viewing.mode && row.display_height == viewing.display_height &&
        row.distance == viewing.distance) {
      return {narrow(row.straight.at(scale)), narrow(row.diagonal.at(scale))};
    }
  }
  throw Error(
      ErrorKind::option,
      fmt::format("adm_csf_mode {} has no values for a display height of {} at a distance of {:g}; it has "
                  "720 at 5, 1080 at 3 or 5, and 2160 at 1.5, 3 or 5",
                  viewing.mode, viewing.display_height, viewing.distance));
}

}  // namespace

Sensitivity sensitivity(const Viewing& viewing, int scale) {
  const float pixels_per_degree = narrow(viewing.distance * viewing.display_height * std::numbers::pi / 180);
  if (viewing.mode == 0)
    return {watson(pixels_per_degree, scale, false), watson(pixels_per_degree, scale, true)};
  if (viewing.mode != 1) return blend(viewing, scale);
  const float unscaled = barten(std::ldexp(pixels_per_degree, -scale - 1));
  return {narrow(unscaled * viewing.straight_scale), narrow(unscaled * viewing.diagonal_scale)};
}

}  // namespace acuity::adm

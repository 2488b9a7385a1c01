#include "metrics/adm/adm.h"

#include <cmath>
#include <numbers>
#include <random>

#include "metrics/adm/sensitivity.h"
#include "support/host_kernel.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

FeatureRequest adm_with_limit(const char* limit) { return {"adm", {{"adm_enhn_gain_limit", limit}}}; }

FeatureRequest barten(const char* scale, const char* diagonal_scale) {
  return {"adm", {{"adm_csf_mode", "1"}, {"adm_csf_scale", scale}, {"adm_csf_diag_scale", diagonal_scale}}};
}

class Adm : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(Adm);

TEST_P(Adm, EqualsTheReference) {
  for (const Format& format : {Format{17, 17, 8}, Format{18, 22, 16}, Format{33, 32, 9}, Format{67, 37, 8},
                               Format{170, 41, 10}, Format{41, 90, 12}, Format{64, 64, 16}}) {
    for (const Pattern pattern : kAllPatterns) {
      expect_reference_result(make_clip(format, pattern, 1), {adm_with_limit("100"), adm_with_limit("1")});
    }
  }
}

// From here on, the coarse scales have margins too, and rows and columns are skipped.
TEST_P(Adm, EqualsTheReferenceOnLargePictures) {
  for (const Format& format : {Format{1283, 35, 8}, Format{36, 721, 10}}) {
    expect_reference_result(make_clip(format, Pattern::natural, 2), {{"adm", {{"debug", "true"}}}});
  }
}

TEST_P(Adm, EqualsTheReferenceWithAnyOptions) {
  for (const Pattern pattern :
       {Pattern::sharpened, Pattern::binary_noise, Pattern::checker, Pattern::lines}) {
    const Clip clip = make_clip({70, 40, 10}, pattern, 1);
    expect_reference_result(clip,
                            {adm_with_limit("1.2"), adm_with_limit("3"), {"adm", {{"adm_csf_mode", "2"}}}});
    expect_reference_result(clip, {{"adm", {{"adm_skip_scale0", "true"}, {"debug", "true"}}}});
    expect_reference_result(clip, {barten("0.025", "0.006")});  // nearly the largest weights
  }
}

// Vector code restores the finest scale without a division, unless a coefficient is very large.
TEST_P(Adm, EqualsTheReferenceWhereNearlyAllOfFullContrastIsKept) {
  Clip clip = make_clip({140, 60, 16}, Pattern::binary_noise, 1);
  std::mt19937 random(5);
  for (int i = 0; i < 140 * 60; ++i) {
    const int loss = static_cast<int>(random() % 4000);
    clip.distorted[0].set(0, i % 140, i / 140,
                          clip.reference[0].get(0, i % 140, i / 140) > 0 ? 65535 - loss : loss);
  }
  expect_reference_result(clip, {adm_with_limit("100"), adm_with_limit("1")});
}

struct AdmArithmetic : HostKernel {
  static constexpr u32 kCosineSquared = adm::kCosineSquared;
#include "metrics/adm/alignment.k"
};

TEST(AdmKernelArithmetic, DecidesAnglesAtTheLimitAsBinary64Does) {
  std::mt19937 random(3);
  const auto uniform = [&] { return static_cast<double>(random()) / 0x1p32; };
  AdmArithmetic kernel;
  int aligned = 0;
  constexpr int kCases = 300000;
  for (int i = 0; i < kCases; ++i) {
    const double angle = 2 * std::numbers::pi * uniform();
    const double other_angle = angle + std::numbers::pi / 180 * (1 + (uniform() - 0.5) * 2e-3);
    const double length = std::exp2(30 * uniform());
    const double other_length = std::exp2(30 * uniform());
    const auto a0 = static_cast<i32>(length * std::cos(angle));
    const auto a1 = static_cast<i32>(length * std::sin(angle));
    const auto b0 = static_cast<i32>(other_length * std::cos(other_angle));
    const auto b1 = static_cast<i32>(other_length * std::sin(other_angle));
    const bool expected = adm::is_aligned(a0, a1, b0, b1);
    ASSERT_EQ(kernel.gradients_align(a0, a1, b0, b1), expected) << a0 << ' ' << a1 << ' ' << b0 << ' ' << b1;
    aligned += expected ? 1 : 0;
  }
  EXPECT_NEAR(aligned, kCases / 2.0, kCases / 4.0) << "the cases must lie on both sides of the limit";
}

TEST(AdmSensitivity, HasLibvmafsWeights) {
  const auto fixed = [](float weight) { return static_cast<u32>(std::ldexp(weight, 32)); };
  const adm::Viewing barten_viewing{.mode = 1, .straight_scale = 0.002893, .diagonal_scale = 0.001586};
  const std::array<std::array<u32, 4>, 3> expected{{{137373792, 61414028, 62651332, 34346704},
                                                    {186284160, 104783920, 181746256, 99636904},
                                                    {196165808, 134487184, 335184512, 183754800}}};
  for (int scale = 1; scale < adm::kScales; ++scale) {
    const adm::Sensitivity watson = adm::sensitivity({}, scale);
    const adm::Sensitivity scaled = adm::sensitivity(barten_viewing, scale);
    EXPECT_EQ((std::array{fixed(watson.straight), fixed(watson.diagonal), fixed(scaled.straight),
                          fixed(scaled.diagonal)}),
              expected[scale - 1]);
  }
}

TEST(AdmScores, BlurLosesAndContrastAddsDetail) {
  const auto adm2 = [](Pattern pattern, const FeatureRequest& request) {
    return score_features(make_clip({96, 64}, pattern, 1), {request}).rows[0][0];
  };
  EXPECT_NEAR(adm2(Pattern::identical, {"adm"}), 1, 1e-4);
  EXPECT_LT(adm2(Pattern::natural, {"adm"}), 0.99);
  EXPECT_GT(adm2(Pattern::sharpened, {"adm"}), adm2(Pattern::sharpened, adm_with_limit("1")));
}

TEST(AdmScores, AFlatReferenceWithoutNoiseIsDefined) {
  const ClipScores scores =
      score_features(make_clip({40, 40}, Pattern::black_white, 1), {{"adm", {{"adm_noise_weight", "0"}}}});
  EXPECT_EQ(scores.at(0, "integer_adm2_nw_0"), 1);
  EXPECT_EQ(scores.at(0, "integer_aim_nw_0"), 0);
}

TEST(AdmScores, AimIsKeptIfAnyRequestWantsIt) {
  const Clip clip = make_clip({40, 40}, Pattern::binary_noise, 1);
  const FeatureRequest skipping{"adm", {{"adm_skip_aim", "true"}}};
  EXPECT_EQ(score_features(clip, {skipping}).at(0, "integer_aim"), 0);
  EXPECT_GT(score_features(clip, {skipping, {"adm"}}).at(0, "integer_aim"), 0);
}

TEST(AdmScores, WhatHasNoMeaningIsRefused) {
  EXPECT_THROW((void)score_features(make_clip({16, 40}, Pattern::noise, 1), {{"adm"}}), Error);
  const Clip clip = make_clip({20, 20}, Pattern::noise, 1);
  for (const OptionValues& options :
       {OptionValues{{"adm_csf_mode", "1"}}, OptionValues{{"adm_norm_view_dist", "2"}},
        OptionValues{{"adm_csf_mode", "2"}, {"adm_norm_view_dist", "4"}}}) {
    EXPECT_THROW((void)score_features(clip, {{"adm", options}}), Error);
  }
}

}  // namespace
}  // namespace acuity::test

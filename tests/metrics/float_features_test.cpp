#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "support/processors.h"

namespace acuity::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::vector<FeatureRequest> kDefaults{{"float_vif"},  {"float_adm"},   {"float_motion"},
                                            {"float_psnr"}, {"float_ansnr"}, {"float_moment"}};

const std::vector<FeatureRequest> kVariants{
    {"float_vif", {{"vif_prescale", "4"}, {"vif_kernelscale", "3.71134"}, {"vif_skip_scale0", "true"}}},
    {"float_vif", {{"vif_prescale", "0.9"}, {"vif_prescale_method", "lanczos4"}}},
    {"float_vif", {{"vif_prescale", "1.3"}, {"vif_prescale_method", "bicubic"}, {"debug", "true"}}},
    {"float_adm", {{"adm_p_norm", "2.5"}, {"adm_bypass_cm", "1"}, {"debug", "true"}}},
    {"float_motion", {{"motion_filter_size", "1"}}},
    {"float_motion", {{"motion_add_scale1", "true"}, {"motion_add_uv", "true"}}}};

using Painter = std::function<int(int frame, int x, int y)>;

// All planes of a picture get the same values.
Clip paint(const Format& format, int frames, const Painter& reference, const Painter& distorted) {
  Clip clip = make_clip(format, Pattern::identical, frames);
  for (int frame = 0; frame < frames; ++frame) {
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      for (int y = 0; y < format.plane_height(plane); ++y) {
        for (int x = 0; x < format.plane_width(plane); ++x) {
          clip.reference[frame].set(plane, x, y, reference(frame, x, y));
          clip.distorted[frame].set(plane, x, y, distorted(frame, x, y));
        }
      }
    }
  }
  return clip;
}

Painter flat(const std::vector<int>& levels) {
  return [levels](int frame, int, int) { return levels[frame]; };
}

double first_score(const Clip& clip, const FeatureRequest& feature, const std::string& name) {
  return score_features(clip, {feature}).at(0, name);
}

// Empty if the request is accepted.
std::string refusal(const Format& format, const FeatureRequest& feature) {
  try {
    EXPECT_EQ(score_features(make_clip(format, Pattern::noise, 2), {feature}).rows.size(), 2U);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

class FloatFeatures : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(FloatFeatures);

TEST_P(FloatFeatures, EqualTheReference) {
  for (const Format& format : {Format{17, 17, 8}, Format{64, 18, 10}, Format{131, 21, 16}}) {
    for (const Pattern pattern : kAllPatterns)
      expect_reference_result(make_clip(format, pattern, 2), kDefaults);
  }
  expect_reference_result(make_clip({37, 22, 12}, Pattern::natural, 2), kVariants);
}

TEST_P(FloatFeatures, RunOnTheCpuBesideAGpuMetric) {
  std::vector<FeatureRequest> features = kDefaults;
  features.insert(features.begin() + 1, {"psnr"});
  const Clip clip = make_clip({40, 24, 10}, Pattern::natural, 12);
  expect_reference_result(clip, features);

  const Backend backend = GetParam().backend;
  const Scorer scorer(clip.format, {.features = features, .backend = backend}, {});
  std::vector<std::string> reported;
  for (const FeatureRequest& feature : kDefaults) {
    if (backend != Backend::cpu) reported.push_back(feature.name);
  }
  EXPECT_EQ(scorer.metrics_on_cpu(), reported);
}

// Meters keep rows between frames, and get other frames when there are more threads or a range.
TEST(FloatScores, DoNotDependOnEarlierWork) {
  std::vector<FeatureRequest> features = kDefaults;
  features.insert(features.end(), kVariants.begin() + 1, kVariants.end());
  const Clip clip = make_clip({35, 33, 8}, Pattern::natural, 6);
  const ClipScores alone = score_features(clip, features);
  EXPECT_EQ(score_clip(clip, {.features = features, .threads = 3}).rows, alone.rows);
  EXPECT_THAT(score_clip(clip, {.features = features, .range = {4, 5}}).rows, ElementsAre(alone.rows[4]));
}

TEST(FloatScores, VariantsEqualSeparateRuns) {
  const Clip clip = make_clip({37, 22, 8}, Pattern::natural, 2);
  const ClipScores together = score_features(clip, kVariants);
  for (const FeatureRequest& variant : kVariants) {
    const ClipScores alone = score_features(clip, {variant});
    for (const std::string& name : alone.names) EXPECT_EQ(together.at(1, name), alone.at(1, name)) << name;
  }
}

TEST(FloatScores, ComeInLibvmafsOrder) {
  const Clip clip = make_clip({8, 8, 8}, Pattern::natural, 2);
  EXPECT_THAT(score_features(clip, {{"float_motion"}, {"null"}, {"float_psnr"}}).names,
              ElementsAre("motion2", "motion", "float_psnr", "motion3"));
  EXPECT_THAT(score_features(clip, {{"float_motion", {{"motion_force_zero", "true"}}}, {"float_psnr"}}).names,
              ElementsAre("motion2_force_0", "motion3_force_0", "motion_force_0", "float_psnr"));
  EXPECT_THAT(score_features(clip, {{"null"}}).rows, ElementsAre(testing::IsEmpty(), testing::IsEmpty()));
}

TEST(FloatScores, IdenticalPicturesLoseNothing) {
  const ClipScores scores = score_features(make_clip({48, 40, 10}, Pattern::identical, 1), kDefaults);
  for (const char* name : {"vif_scale0", "vif_scale3", "adm2", "adm3", "adm_scale0", "adm_scale3"}) {
    EXPECT_NEAR(scores.at(0, name), 1, 1e-5) << name;
  }
  EXPECT_EQ(scores.at(0, "aim"), 0);
  EXPECT_EQ(scores.at(0, "float_psnr"), 72);
}

TEST(FloatScores, FlatPicturesHaveKnownMeans) {
  const ClipScores scores = score_features(paint({20, 20, 10}, 1, flat({400}), flat({408})), kDefaults);
  EXPECT_DOUBLE_EQ(scores.at(0, "float_psnr"), 20 * std::log10(1023.0 / 8));
  EXPECT_NEAR(scores.at(0, "float_anpsnr"), 20 * std::log10(1023.0 / 8), 1e-4);
  EXPECT_NEAR(scores.at(0, "float_ansnr"), 20 * std::log10((512.0 - 400) / 8), 1e-4);
  EXPECT_EQ(scores.at(0, "float_moment_ref1st"), 100);
  EXPECT_EQ(scores.at(0, "float_moment_dis1st"), 102);
  EXPECT_EQ(scores.at(0, "float_moment_ref2nd"), 100 * 100);
  EXPECT_EQ(scores.at(0, "float_moment_dis2nd"), 102 * 102);
}

TEST(FloatScores, SixteenBitSquaresAreRoundedToBinary32) {
  const Clip white = paint({3, 3, 16}, 1, flat({65535}), flat({0}));
  EXPECT_EQ(first_score(white, {"float_moment"}, "float_moment_ref2nd"), 65534);
}

TEST(FloatScores, AnsnrOfMidGrey) {
  EXPECT_EQ(first_score(paint({4, 4, 8}, 1, flat({128}), flat({128})), {"float_ansnr"}, "float_ansnr"), 60);
  EXPECT_EQ(first_score(paint({4, 4, 8}, 1, flat({128}), flat({129})), {"float_ansnr"}, "float_ansnr"),
            -HUGE_VAL);
}

TEST(FloatScores, GainLimitsRemoveTheRewardForSharpening) {
  const Clip clip = make_clip({64, 64, 8}, Pattern::sharpened, 1);
  EXPECT_GT(first_score(clip, {"float_adm"}, "adm2"), 1);
  EXPECT_LE(first_score(clip, {"float_adm", {{"adm_enhn_gain_limit", "1"}}}, "adm2_egl_1"), 1);
  EXPECT_GT(first_score(clip, {"float_vif"}, "vif_scale2"), 1);
  EXPECT_LE(first_score(clip, {"float_vif", {{"vif_enhn_gain_limit", "1"}}}, "vif_scale2_egl_1"), 1);
}

TEST(FloatAdm, AReferenceWithoutDetailLosesNone) {
  const Clip clip = paint({20, 20, 8}, 1, flat({128}), [](int, int x, int y) { return x * y % 256; });
  EXPECT_THAT(score_features(clip, {{"float_adm", {{"adm_noise_weight", "0"}}}}).rows[0],
              ElementsAre(1, 0, 1, 1, 1, 1, 1));
}

// Doubling every pixel and taking the nearest gives the picture back.
TEST(FloatVif, PrescalingUndoesAnEnlargement) {
  const Clip small = make_clip({24, 20, 8}, Pattern::natural, 1);
  const Clip large = paint(
      {48, 40, 8}, 1, [&](int, int x, int y) { return small.reference[0].get(0, x / 2, y / 2); },
      [&](int, int x, int y) { return small.distorted[0].get(0, x / 2, y / 2); });
  for (const char* method : {"nearest", "bilinear"}) {
    EXPECT_EQ(
        score_features(large, {{"float_vif", {{"vif_prescale", "0.5"}, {"vif_prescale_method", method}}}})
            .rows,
        score_features(small, {{"float_vif"}}).rows);
  }
}

// Rows of motion2, motion and motion3. Without a blur, flat differences are exact.
std::vector<std::vector<double>> motion_of(const std::vector<int>& levels, OptionValues options) {
  options["motion_filter_size"] = "1";
  const Clip clip = paint({6, 6, 8}, static_cast<int>(levels.size()), flat(levels), flat(levels));
  return score_features(clip, {{"float_motion", options}}).rows;
}

TEST(FloatMotion, HidesASceneCut) {
  EXPECT_THAT(motion_of({10, 15, 115, 119}, {}), ElementsAre(ElementsAre(0, 0, 5), ElementsAre(5, 5, 5),
                                                             ElementsAre(4, 100, 4), ElementsAre(4, 4, 4)));
  EXPECT_THAT(motion_of({10}, {}), ElementsAre(ElementsAre(0, 0, 0)));
}

TEST(FloatMotion, BlendsBeforeItLimits) {
  EXPECT_THAT(motion_of({0, 20}, {{"motion_fps_weight", "2"},
                                  {"motion_blend_factor", "0.5"},
                                  {"motion_blend_offset", "4"},
                                  {"motion_max_val", "30"}})[1],
              ElementsAre(30, 30, 22));
}

TEST(FloatMotion, AddsEachPlaneAtEachSize) {
  EXPECT_EQ(motion_of({0, 7}, {{"motion_add_scale1", "true"}})[1][0], 2 * 7);
  EXPECT_EQ(motion_of({0, 7}, {{"motion_add_uv", "true"}})[1][0], 3 * 7);
  EXPECT_EQ(motion_of({0, 7}, {{"motion_add_scale1", "true"}, {"motion_add_uv", "true"}})[1][0], 6 * 7);
}

TEST(FloatRefusals, NameTheLeastSize) {
  const std::vector<std::pair<FeatureRequest, int>> least_sides{
      {{"float_vif"}, 16},
      {{"float_vif", {{"vif_kernelscale", "2"}}}, 32},
      {{"float_vif", {{"vif_prescale", "0.5"}, {"vif_prescale_method", "lanczos4"}}}, 31},
      {{"float_vif", {{"vif_prescale", "4"}, {"vif_prescale_method", "lanczos4"}}}, 4},
      {{"float_adm"}, 17},
      {{"float_ansnr"}, 3},
      {{"float_motion", {{"motion_add_scale1", "true"}}}, 3},
      {{"float_motion", {{"motion_add_uv", "true"}}}, 6}};
  for (const auto& [feature, side] : least_sides) {
    const auto names_it = testing::AllOf(
        HasSubstr(feature.name), HasSubstr("at least " + std::to_string(side) + "x" + std::to_string(side)));
    EXPECT_EQ(refusal({side, side, 8}, feature), "");
    EXPECT_THAT(refusal({side - 1, side, 8}, feature), names_it);
    EXPECT_THAT(refusal({side, side - 1, 8}, feature), names_it);
  }
}

TEST(FloatRefusals, NameTheOption) {
  EXPECT_THAT(refusal({32, 32, 8}, {"float_vif", {{"vif_sigma_nsq", "0"}}}), HasSubstr("vif_sigma_nsq"));
  EXPECT_THAT(refusal({32, 32, 8}, {"float_vif", {{"vif_kernelscale", "0.9"}}}),
              HasSubstr("vif_kernelscale"));
  EXPECT_THAT(refusal({32, 32, 8, Chroma::grey}, {"float_motion", {{"motion_add_uv", "true"}}}),
              HasSubstr("motion_add_uv needs chroma"));
}

// Integer arithmetic only, so that the same pictures can be written for libvmaf.
Clip libvmaf_clip() {
  const auto reference = [](int frame, int x, int y) {
    const int moved = x + 2 * frame;
    return 100 + (moved * moved + 3 * y * y + moved * y) / 4 % 600 + (moved * 7 + y * 13) % 11 * 9;
  };
  return paint({67, 50, 10, Chroma::yuv444}, 2, reference, [&](int frame, int x, int y) {
    return (7 * reference(frame, x, y) + 2 * reference(frame, x + 1, y)) / 8 / 12 * 12;
  });
}

struct Recorded {
  FeatureRequest feature;
  std::vector<std::pair<std::string, double>> scores;
};

// What libvmaf f85a8536 prints for the second frame, to six decimals.
const std::vector<Recorded> kRecorded{
    {{"float_vif"},
     {{"vif_scale0", 0.542045},
      {"vif_scale1", 0.940154},
      {"vif_scale2", 1.001367},
      {"vif_scale3", 1.035146}}},
    {{"float_vif", {{"vif_kernelscale", "1.5"}, {"vif_sigma_nsq", "4.5"}}},
     {{"vif_scale1_ks_1.5_snsq_4.5", 1.034283}}},
    {{"float_vif", {{"vif_skip_scale0", "true"}, {"debug", "true"}}},
     {{"vif_scale0_ssclz", 0.000000},
      {"vif_ssclz", 0.952787},
      {"vif_num_scale0_ssclz", 0.000000},
      {"vif_den_scale0_ssclz", -1.000000}}},
    {{"float_vif", {{"vif_scale1_min_val", "1"}, {"vif_enhn_gain_limit", "1"}}},
     {{"vif_scale0_egl_1_s1miv_1", 0.526832}, {"vif_scale1_egl_1_s1miv_1", 1.000000}}},
    {{"float_vif", {{"vif_prescale", "1.3"}, {"vif_prescale_method", "nearest"}}},
     {{"vif_scale0_ps_1.3", 0.548738}}},
    {{"float_vif", {{"vif_prescale", "1.3"}, {"vif_prescale_method", "bilinear"}}},
     {{"vif_scale0_ps_1.3_pm_bilinear", 0.646154}}},
    {{"float_vif", {{"vif_prescale", "0.7"}, {"vif_prescale_method", "bicubic"}}},
     {{"vif_scale0_ps_0.7_pm_bicubic", 0.589082}}},
    {{"float_vif", {{"vif_prescale", "0.7"}, {"vif_prescale_method", "lanczos4"}}},
     {{"vif_scale0_ps_0.7_pm_lanczos4", 0.566333}}},
    {{"float_adm"},
     {{"adm2", 1.028968},
      {"aim", 0.002683},
      {"adm3", 1.013143},
      {"adm_scale0", 0.903454},
      {"adm_scale1", 0.973881},
      {"adm_scale2", 1.022295},
      {"adm_scale3", 1.087379}}},
    {{"float_adm", {{"adm_csf_mode", "1"}, {"adm_csf_scale", "0.5"}, {"adm_csf_diag_scale", "0.2"}}},
     {{"adm2_scfd_0.2_csf_1_scf_0.5", 1.061985}}},
    {{"float_adm", {{"adm_csf_mode", "2"}, {"adm_norm_view_dist", "1.5"}}},
     {{"adm2_csf_2_nvd_1.5", 1.037183}}},
    {{"float_adm", {{"adm_ref_display_height", "2160"}, {"adm_f1s1", "0.1"}, {"adm_f2s2", "0.2"}}},
     {{"adm2_f1s1_0.1_f2s2_0.2_rdf_2160", 1.004768}}},
    {{"float_adm", {{"adm_p_norm", "2"}, {"adm_bypass_cm", "1"}, {"adm_noise_weight", "2"}}},
     {{"adm2_bcm_1_nw_2_apn_2", 1.023403}}},
    {{"float_adm", {{"adm_skip_scale0", "true"}, {"adm_skip_aim_scale", "1"}, {"adm_dlm_weight", "0.7"}}},
     {{"adm2_dlmw_0.7_sasc_1_ssz", 1.042932},
      {"aim_dlmw_0.7_sasc_1_ssz", 0.000000},
      {"adm3_dlmw_0.7_sasc_1_ssz", 1.030053}}},
    {{"float_adm", {{"adm_adm3_apply_hm", "true"}, {"debug", "true"}}},
     {{"adm3_aah", 0.005352}, {"adm", 1.028968}}},
    {{"float_adm", {{"adm_enhn_gain_limit", "1.05"}, {"adm_min_val", "0.99"}}},
     {{"adm2_egl_1.05_min_0.99", 0.974971}, {"adm3_egl_1.05_min_0.99", 0.990000}}},
    {{"float_motion"}, {{"motion2", 13.410062}}},
    {{"float_motion",
      {{"motion_filter_size", "3"}, {"motion_add_scale1", "true"}, {"motion_add_uv", "true"}}},
     {{"motion2_mdc_mau_mfs_3", 94.194798}}},
    {{"float_ansnr"}, {{"float_ansnr", 9.931967}, {"float_anpsnr", 25.979667}}},
    {{"float_psnr"}, {{"float_psnr", 24.966084}}}};

TEST(FloatScores, EqualLibvmafs) {
  const Clip clip = libvmaf_clip();
  for (const auto& [feature, expected] : kRecorded) {
    const ClipScores scores = score_features(clip, {feature});
    for (const auto& [name, value] : expected) EXPECT_NEAR(scores.at(1, name), value, 1e-6) << name;
  }
}

}  // namespace
}  // namespace acuity::test

#include <cmath>
#include <fstream>
#include <limits>

#include "core/refusal.h"
#include "metrics/grid.h"
#include "metrics/ssim/ssim.h"
#include "support/folders.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

const FeatureRequest kSingle{"float_ssim", {{"enable_lcs", "true"}}};
const FeatureRequest kMulti{"float_ms_ssim", {{"enable_lcs", "true"}}};

std::vector<FeatureRequest> both(const OptionValues& options) {
  return {{"float_ssim", options}, {"float_ms_ssim", options}};
}

FeatureRequest with_scale(int scale) { return {"float_ssim", {{"scale", std::to_string(scale)}}}; }

// One grey frame, from the samples at(side, x, y), where side 0 is the reference.
template <class Function>
Clip paint(int width, int height, int bits, Function at) {
  const Format format{width, height, bits, Chroma::grey};
  Clip clip{format, {OwnedPicture(format)}, {OwnedPicture(format)}, to_string(format)};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      clip.reference[0].set(0, x, y, at(0, x, y));
      clip.distorted[0].set(0, x, y, at(1, x, y));
    }
  }
  return clip;
}

// Nearly flat, so that rounding errors repeat where they would otherwise average out.
Clip dithered(int side_length, int bits, int level) {
  return paint(side_length, side_length, bits,
               [level](int side, int x, int y) { return level + (x * x + y * (side + 1)) % 7 / 5; });
}

class Ssim : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(Ssim);

TEST_P(Ssim, SingleScaleEqualsTheReference) {
  for (const Format& format :
       {Format{11, 11, 8}, Format{43, 32, 10}, Format{139, 12, 16}, Format{12, 54, 13}}) {
    for (const Pattern pattern : kAllPatterns)
      expect_reference_result(make_clip(format, pattern, 1), {kSingle});
  }
  for (const int level : {0, 64, 940}) expect_reference_result(dithered(30, 10, level), {kSingle});
}

TEST_P(Ssim, ShrinkingEqualsTheReference) {
  for (int scale = 2; scale <= 10; ++scale) {
    const int odd = 11 * scale | 1;
    expect_reference_result(make_clip({odd, 12 * scale, 8, Chroma::grey}, Pattern::noise, 1),
                            {with_scale(scale)});
    expect_reference_result(make_clip({12 * scale, odd, 16, Chroma::grey}, Pattern::noise, 1),
                            {with_scale(scale)});
  }
  expect_reference_result(make_clip({2041, 34, 10, Chroma::grey}, Pattern::noise, 1), {with_scale(3)});
}

TEST_P(Ssim, MultiScaleEqualsTheReference) {
  expect_reference_result(make_clip({161, 161, 8, Chroma::grey}, Pattern::natural, 2), {kMulti});
  expect_reference_result(make_clip({256, 162, 10, Chroma::grey}, Pattern::binary_noise, 1), {kMulti});
  expect_reference_result(make_clip({163, 176, 16, Chroma::grey}, Pattern::lines, 1), {kMulti});
  // The filters spread this speck into ever smaller numbers, down to those that some devices flush to zero.
  expect_reference_result(
      paint(161, 161, 16, [](int side, int x, int y) { return x == 80 + side && y == 77; }), {kMulti});
}

TEST_P(Ssim, ChromaEqualsTheReference) {
  expect_reference_result(make_clip({323, 161, 10, Chroma::yuv422}, Pattern::sharpened, 1),
                          both({{"enable_chroma", "true"}}));
}

TEST_P(Ssim, SamplesBeyondTheirDepthEqualTheReference) {
  const Clip clip = paint(161, 161, 9, [](int side, int x, int y) {
    return x < 80 ? 65535 - (x + y * side) % 3 : (x * 7919 + y * y * (side + 31)) % 65536;
  });
  expect_reference_result(clip, {with_scale(3), kMulti});
}

// The weighted sum as libvmaf takes it: binary32 products, added in binary64.
Grid<f32> filter_in_binary64(const Grid<f32>& from, int step_x, int step_y) {
  return {from.width() - 10 * step_x, from.height() - 10 * step_y, [&](int x, int y) {
            double sum = 0;
            for (int k = 0; k < 11; ++k) sum += ssim::window_tap(k) * from(x + k * step_x, y + k * step_y);
            return sum;
          }};
}

double ssim_in_binary64(const Clip& clip) {
  const f32 unit = std::ldexp(1.0F, 8 - clip.format.bits);
  const auto means = [&](auto moment) {
    const Grid<f32> moments(clip.format.width, clip.format.height, [&](int x, int y) {
      return moment(clip.reference[0].get(0, x, y) * unit, clip.distorted[0].get(0, x, y) * unit);
    });
    return filter_in_binary64(filter_in_binary64(moments, 1, 0), 0, 1);
  };
  const Grid<f32> mean_a = means([](f32 a, f32) { return a; });
  const Grid<f32> mean_b = means([](f32, f32 b) { return b; });
  const Grid<f32> mean_aa = means([](f32 a, f32) { return a * a; });
  const Grid<f32> mean_bb = means([](f32, f32 b) { return b * b; });
  const Grid<f32> mean_ab = means([](f32 a, f32 b) { return a * b; });
  double sum = 0;
  for (int y = 0; y < mean_a.height(); ++y) {
    for (int x = 0; x < mean_a.width(); ++x) {
      const f32 a = mean_a(x, y);
      const f32 b = mean_b(x, y);
      const f32 variance_a = std::max(mean_aa(x, y) - a * a, 0.0F);
      const f32 variance_b = std::max(mean_bb(x, y) - b * b, 0.0F);
      const f32 root = std::sqrt(variance_a * variance_b);
      const f32 covariance = mean_ab(x, y) - a * b;
      sum += (2.0 * a * b + ssim::kC1) / (a * a + b * b + ssim::kC1) * (2.0 * root + ssim::kC2) /
             (variance_a + variance_b + ssim::kC2) *
             (((root == 0 && covariance < 0 ? 0 : covariance) + ssim::kC3) / (root + ssim::kC3));
    }
  }
  return sum / (mean_a.width() * mean_a.height());
}

TEST(SsimScores, SumsAreFarCloserToBinary64ThanOneStepOfTheScore) {
  for (const Clip& clip :
       {make_clip({60, 50, 8}, Pattern::natural, 1), make_clip({60, 50, 10}, Pattern::ramp, 1),
        dithered(40, 8, 235), dithered(40, 10, 940), dithered(40, 16, 3)}) {
    const ClipScores scores = score_features(clip, {kSingle});
    const double windows = (clip.format.width - 10) * (clip.format.height - 10);
    const double loss =
        static_cast<double>(static_cast<i64>(scores.sums[0][ssim::kSsimLoss])) / ssim::kLossScale;
    EXPECT_NEAR(1 - loss / windows, ssim_in_binary64(clip), 5e-10) << clip.description;
  }
}

TEST(SsimScores, HaveLibvmafsBitsOnARealFrame) {
  std::array<std::vector<u16>, 2> luma;
  for (const int side : {0, 1}) {
    std::ifstream file(
        shared_folder() + "/clips/src01_" + (side == 0 ? "ref" : "dis") + "_576x324_420_10.yuv",
        std::ios::binary);
    luma[side].resize(576 * 324);
    if (!file.read(reinterpret_cast<char*>(luma[side].data()), 576 * 324 * 2))
      GTEST_SKIP() << "no shared clips";
  }
  const Clip clip = paint(576, 324, 10, [&](int side, int x, int y) { return luma[side][y * 576 + x]; });
  const ClipScores scores = score_features(clip, {kSingle, kMulti});
  EXPECT_EQ(scores.at(0, "float_ssim"), 0.925023139F);
  EXPECT_EQ(scores.at(0, "float_ssim_l"), 0.999523520F);
  EXPECT_EQ(scores.at(0, "float_ms_ssim_c_scale2"), 0.998915732F);
  EXPECT_EQ(scores.at(0, "float_ms_ssim_s_scale4"), 0.999448419F);
  EXPECT_DOUBLE_EQ(scores.at(0, "float_ms_ssim"), 0.9819731867545946);
  EXPECT_EQ(score_features(clip, {with_scale(3)}).at(0, "float_ssim"), 0.982254565F);
}

TEST(SsimScores, TermsAreRoundedToBinary32) {
  const ClipScores scores = score_features(make_clip({20, 20, 8}, Pattern::natural, 1), {kSingle});
  ASSERT_EQ(scores.names,
            (std::vector<std::string>{"float_ssim", "float_ssim_l", "float_ssim_c", "float_ssim_s"}));
  for (const double value : scores.rows[0]) EXPECT_EQ(value, static_cast<f32>(value));
}

TEST(SsimScores, AutomaticScaleFollowsTheShorterSide) {
  for (const auto& [height, scale] : {std::pair{383, 1}, std::pair{384, 2}}) {
    const Clip clip = make_clip({400, height, 8, Chroma::grey}, Pattern::noise, 1);
    EXPECT_EQ(score_features(clip, {with_scale(0)}).rows, score_features(clip, {with_scale(scale)}).rows);
  }
}

TEST(SsimScores, EqualPicturesScoreExactlyOne) {
  for (int level = 0; level < 256; level += 5) {
    const Clip clip = paint(11, 11, 8, [level](int, int, int) { return level; });
    EXPECT_EQ(score_features(clip, {kSingle}).rows[0], std::vector(4, 1.0)) << level;
  }
  const Clip clip = make_clip({161, 161, 8, Chroma::grey}, Pattern::identical, 1);
  EXPECT_EQ(score_features(clip, both({{"enable_db", "true"}})).rows[0],
            std::vector(2, std::numeric_limits<double>::infinity()));
  EXPECT_EQ(score_features(clip, both({{"enable_db", "true"}, {"clip_db", "true"}})).rows[0],
            std::vector(2, 96.0));
}

TEST(SsimScores, DecibelsReplaceOnlyTheMainScore) {
  const Clip clip = make_clip({30, 30, 10}, Pattern::natural, 1);
  std::vector<double> expected = score_features(clip, {kSingle}).rows[0];
  expected[0] = -10 * std::log10(1 - expected[0]);
  EXPECT_EQ(score_features(clip, {{"float_ssim", {{"enable_lcs", "true"}, {"enable_db", "true"}}}}).rows[0],
            expected);
}

TEST(SsimScores, ANegatedPictureHasNoMultiScaleSimilarity) {
  const Clip clip =
      paint(161, 161, 8, [](int side, int x, int y) { return (x / 3 + y / 3 + side) % 2 * 255; });
  const ClipScores scores =
      score_features(clip, {{"float_ms_ssim", {{"enable_lcs", "true"}, {"enable_db", "true"}}}});
  EXPECT_LT(scores.at(0, "float_ms_ssim_s_scale0"), 0);
  EXPECT_EQ(scores.at(0, "float_ms_ssim"), 0);
  EXPECT_FALSE(std::signbit(scores.at(0, "float_ms_ssim")));
}

// Luma is shrunk by 2 here, and chroma is not.
TEST(SsimScores, EachPlaneScoresLikeAGreyPicture) {
  const Clip clip = make_clip({384, 384, 8}, Pattern::natural, 1);
  const ClipScores scores = score_features(clip, both({{"enable_chroma", "true"}}));
  for (const auto& [plane, suffix] : {std::pair{0, ""}, std::pair{1, "_cb"}, std::pair{2, "_cr"}}) {
    const int size = clip.format.plane_width(plane);
    const Clip grey = paint(size, size, 8, [&clip, from = plane](int side, int x, int y) {
      return (side == 0 ? clip.reference : clip.distorted)[0].get(from, x, y);
    });
    const ClipScores expected = score_features(grey, both({}));
    for (const std::string& name : expected.names)
      EXPECT_EQ(scores.at(0, name + suffix), expected.at(0, name));
  }
}

TEST(SsimScores, UnsuitablePicturesAreRefusedByName) {
  const auto expect_refusal = [](const Format& format, const FeatureRequest& feature, const char* message) {
    EXPECT_THAT([&] { (void)score_features({.format = format}, {feature}); },
                is_refused(ErrorKind::unsupported, message));
  };
  const OptionValues chroma{{"enable_chroma", "true"}};
  expect_refusal({10, 40}, kSingle, "float_ssim needs pictures of at least 11x11, but these are 10x40");
  expect_refusal({100, 42}, with_scale(4), "float_ssim with scale=4 needs pictures of at least 43x43");
  expect_refusal({200, 160}, kMulti, "float_ms_ssim needs pictures of at least 161x161");
  expect_refusal(
      {352, 288}, {"float_ms_ssim", chroma},
      "float_ms_ssim with enable_chroma needs chroma planes of at least 161x161, but these are 176x144");
  expect_refusal({40, 40, 8, Chroma::grey}, {"float_ssim", chroma},
                 "float_ssim with enable_chroma needs chroma planes");
}

}  // namespace
}  // namespace acuity::test

#include <cmath>

#include "support/processors.h"

namespace acuity::test {
namespace {

const FeatureRequest kEverything{"psnr", {{"enable_mse", "true"}, {"enable_apsnr", "true"}}};

class Psnr : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(Psnr);

TEST_P(Psnr, EqualsTheReference) {
  for (const Format& format : {Format{1, 1, 8}, Format{67, 35, 8}, Format{129, 18, 10, Chroma::yuv422},
                               Format{33, 17, 13, Chroma::grey}, Format{300, 21, 16, Chroma::yuv444}}) {
    for (const Pattern pattern : kAllPatterns)
      expect_reference_result(make_clip(format, pattern, 2), {kEverything});
  }
}

TEST_P(Psnr, WidestRowsDoNotOverflow) {
  for (const int bits : {8, 16}) {
    const Clip clip = make_clip({kMaxSide, 2, bits, Chroma::grey}, Pattern::black_white, 1);
    const double peak = (1 << bits) - 1;
    EXPECT_EQ(score_features(clip, {kEverything}, GetParam()).at(0, "mse_y"), peak * peak);
  }
}

TEST(PsnrScores, FollowFromTheSquaredError) {
  Clip clip = make_clip({10, 10, 10}, Pattern::identical, 2);
  clip.distorted[0].set(0, 3, 4, clip.reference[0].get(0, 3, 4) + 50);
  const ClipScores scores = score_features(clip, {kEverything});
  EXPECT_EQ(scores.at(0, "mse_y"), 25);
  EXPECT_DOUBLE_EQ(scores.at(0, "psnr_y"), 20 * std::log10(1023.0 / 5));
  EXPECT_EQ(scores.at(1, "psnr_y"), 72);
  EXPECT_NEAR(scores.aggregates.at("apsnr_y"), 10 * std::log10(1023.0 * 1023 / 12.5), 1e-12);
  EXPECT_EQ(scores.aggregates.at("apsnr_cb"), std::ceil(10 * std::log10(2 * 1023.0 * 1023 * 50)));
}

TEST(PsnrScores, GreyPicturesHaveLumaOnly) {
  const ClipScores scores =
      score_features(make_clip({8, 8, 8, Chroma::grey}, Pattern::noise, 1), {kEverything});
  EXPECT_EQ(scores.names, (std::vector<std::string>{"psnr_y", "mse_y"}));
  EXPECT_EQ(scores.aggregates.size(), 1U);
}

}  // namespace
}  // namespace acuity::test

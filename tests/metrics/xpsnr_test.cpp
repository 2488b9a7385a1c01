#include <cmath>

#include "metrics/whole_pictures.h"

namespace acuity::test {
namespace {

const FeatureRequest kSlowXpsnr{"xpsnr"};
const FeatureRequest kFastXpsnr{"xpsnr", {{"fps", "60"}}};

class Xpsnr : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(Xpsnr);

TEST_P(Xpsnr, EqualsTheReference) {
  for (const Format& format : {Format{1, 1, 8}, Format{67, 35, 8}, Format{129, 18, 10, Chroma::yuv422},
                               Format{3, 700, 13, Chroma::grey}, Format{110, 21, 16, Chroma::yuv444}}) {
    expect_reference_result(make_clip(format, Pattern::natural, 2), {kSlowXpsnr});
    expect_reference_result(make_clip(format, Pattern::binary_noise, 3), {kFastXpsnr});
  }
}

TEST_P(Xpsnr, EqualsTheReferenceOnCellsOfLargePictures) {
  if (GetParam().backend == Backend::cpu && GetParam().level != supported_simd_levels().back())
    GTEST_SKIP() << "one level is enough for pictures this slow to make";
  static const Clip clip = make_clip({2051, 1151, 16, Chroma::grey}, Pattern::binary_noise, 3);
  expect_reference_result(clip, {kFastXpsnr});
}

TEST_P(Xpsnr, ReadsTheLastChromaOfAnOddSize) {
  const Format format{67, 35, 8};
  const Settings settings{.features = {kSlowXpsnr}, .source = {.whole_chroma = true}};
  Clip clip = make_ample_clip(format, settings.source, Pattern::identical);
  clip.distorted[0].set(1, 33, 17, 255);
  const ClipScores scores = score_whole(clip, format, settings, GetParam());
  EXPECT_TRUE(std::isfinite(scores.at(0, "xpsnr_u")));
  EXPECT_EQ(scores.at(0, "xpsnr_v"), HUGE_VAL);
  expect_same_bits(scores, score_whole(clip, format, settings));
}

TEST(XpsnrScores, AreThePsnrOfTinyPictures) {
  const ClipScores scores =
      score_features(make_clip({44, 44, 10}, Pattern::natural, 1), {kSlowXpsnr, {"psnr"}});
  EXPECT_NEAR(scores.at(0, "xpsnr_y"), scores.at(0, "psnr_y"), 1e-12);
  EXPECT_NEAR(scores.at(0, "xpsnr_v"), scores.at(0, "psnr_cr"), 1e-12);
}

TEST(XpsnrScores, OfAClipComeFromTheMeanRootOfItsErrors) {
  Clip clip = make_clip({64, 48, 8}, Pattern::natural, 2);
  clip.distorted[1] = clip.reference[1];
  const ClipScores scores = score_features(clip, {kSlowXpsnr});
  EXPECT_EQ(scores.at(1, "xpsnr_y"), HUGE_VAL);
  for (const char* name : {"xpsnr_y", "xpsnr_u", "xpsnr_v"})
    EXPECT_NEAR(scores.aggregates.at(name), scores.at(0, name) + 20 * std::log10(2), 1e-6);
}

// FFmpeg gives infinity there.
TEST(XpsnrScores, OfOneColumnOfBlocksAreFinite) {
  EXPECT_TRUE(std::isfinite(
      score_features(make_clip({4, 600, 8}, Pattern::noise, 1), {kSlowXpsnr}).at(0, "xpsnr_y")));
}

}  // namespace
}  // namespace acuity::test

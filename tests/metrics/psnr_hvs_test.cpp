#include <cmath>

#include "core/refusal.h"
#include "support/processors.h"

// Last, since it defines short macros.
#include "metrics/lanes/scalar.h"

namespace acuity::test {
namespace {

#include "metrics/psnr_hvs/transform.k"

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

const std::vector<FeatureRequest> kPsnrHvs{{"psnr_hvs"}};

class PsnrHvs : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(PsnrHvs);

TEST_P(PsnrHvs, EqualsTheReference) {
  for (const Format& format :
       {Format{8, 8, 8, Chroma::yuv444}, Format{16, 16, 12}, Format{131, 61, 8}, Format{240, 17, 10},
        Format{57, 22, 9, Chroma::yuv422}, Format{113, 29, 12, Chroma::yuv444}}) {
    for (const Pattern pattern : kAllPatterns)
      expect_reference_result(make_clip(format, pattern, 2), kPsnrHvs);
  }
}

TEST_P(PsnrHvs, SamplesAboveTheDepthCountAsThePeak) {
  const Clip valid = make_clip({30, 16, 10}, Pattern::binary_noise, 1);
  Clip excessive = make_clip({30, 16, 16}, Pattern::binary_noise, 1);
  excessive.format.bits = 10;
  EXPECT_EQ(score_features(excessive, kPsnrHvs, GetParam()).rows, score_features(valid, kPsnrHvs).rows);
}

std::vector<double> scores(const Clip& clip) { return score_features(clip, kPsnrHvs).rows.at(0); }

TEST(PsnrHvsScores, TransformRoundsAsDaalaDoes) {
  EXPECT_THAT(transform({{10, -3, 255, 7, -128, 64, 1, 99}}).at,
              ElementsAre(108, 20, 45, -168, -117, 53, 193, 5));
}

// At these sizes libvmaf's running sum in binary32 loses little.
TEST(PsnrHvsScores, AreThoseOfLibvmaf) {
  const auto near = [](const std::vector<double>& expected) { return Pointwise(DoubleNear(1e-5), expected); };
  EXPECT_THAT(scores(make_clip({96, 64, 8}, Pattern::natural, 1)),
              near({43.023833, 41.833733, 38.687254, 42.221337}));
  EXPECT_THAT(scores(make_clip({96, 48, 10, Chroma::yuv422}, Pattern::lines, 1)),
              near({11.414829, 10.945096, 13.025980, 11.500670}));
  EXPECT_THAT(scores(make_clip({65, 47, 12, Chroma::yuv444}, Pattern::binary_noise, 1)),
              near({4.872144, 5.239987, 5.824641, 4.994654}));
  EXPECT_THAT(scores(make_clip({65, 47, 12, Chroma::yuv444}, Pattern::black_white, 1)),
              near({-4.186747, -5.625546, -6.186888, -4.591867}));
}

TEST(PsnrHvsScores, DoNotDriftWithTheSizeOfThePicture) {
  EXPECT_THAT(scores(make_clip({640, 360, 8}, Pattern::black_white, 1)),
              Pointwise(DoubleNear(1e-12), scores(make_clip({16, 16, 8}, Pattern::black_white, 1))));
}

TEST(PsnrHvsScores, OnlyWholeBlocksCount) {
  Clip clip = make_clip({21, 21, 8, Chroma::yuv444}, Pattern::identical, 1);
  clip.distorted[0].set(0, 15, 3, 255);
  clip.distorted[0].set(0, 3, 15, 255);
  EXPECT_THAT(scores(clip), testing::Each(HUGE_VAL));
  clip.distorted[0].set(0, 14, 14, 255);
  EXPECT_THAT(scores(clip), ElementsAre(testing::Lt(100), HUGE_VAL, HUGE_VAL, testing::Lt(100)));
}

TEST(PsnrHvsScores, UnsuitablePicturesAreRefused) {
  const auto expect_refusal = [](const Format& format, const std::string& need) {
    EXPECT_THAT([&] { return scores(make_clip(format, Pattern::noise, 1)); },
                is_refused(ErrorKind::unsupported, "psnr_hvs needs " + need));
  };
  expect_refusal({32, 32, 8, Chroma::grey}, "chroma planes");
  expect_refusal({32, 15, 8}, "pictures of at least 16x16");
  expect_refusal({15, 8, 8, Chroma::yuv422}, "pictures of at least 16x8");
  expect_refusal({8, 7, 8, Chroma::yuv444}, "pictures of at least 8x8");
  expect_refusal({32, 32, 13}, "samples of at most 12 bits");
}

}  // namespace
}  // namespace acuity::test

// The stage that SSIMULACRA 2 and Butteraugli share, and those two on every processor.
#include "metrics/linear_rgb/linear_rgb.h"

#include <gmock/gmock.h>

#include "core/refusal.h"
#include "metrics/registry.h"
#include "metrics/whole_pictures.h"

namespace acuity::test {
namespace {

const std::vector<FeatureRequest> kRgbMetrics{{"ssimulacra2"}, {"butteraugli"}};

class RgbMetrics : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(RgbMetrics);

TEST_P(RgbMetrics, EqualTheReference) {
  for (const Pattern pattern : kAllPatterns)
    expect_reference_result(make_clip({37, 21, 8}, pattern, 1), kRgbMetrics);
  // The widest spans several tiles, strips and pieces at both of Butteraugli's sizes, and the next has six
  // scales.
  for (const Format& format : {Format{1011, 15, 10}, Format{115, 113, 8, Chroma::yuv422},
                               Format{8, 75, 16, Chroma::yuv444}, Format{33, 14, 13, Chroma::grey}}) {
    expect_reference_result(make_clip(format, Pattern::natural, 1), kRgbMetrics);
  }
  expect_reference_result(make_clip({40, 24, 10}, Pattern::binary_noise, 1),
                          {{"ssimulacra2", {{"transfer", "srgb"}, {"matrix", "bt2020"}}},
                           {"butteraugli", {{"intensity_target", "10000"}}}});
}

TEST_P(RgbMetrics, EqualTheReferenceWithRgbOpacityAndWholeChroma) {
  for (const SourceTraits& source : {SourceTraits{.whole_chroma = true}, SourceTraits{.rgb_bits = 8},
                                     SourceTraits{.rgb_bits = 16, .reference_has_alpha = true}}) {
    const Format format{45, 19, std::max(source.rgb_bits, 8)};
    const Clip clip = make_ample_clip(format, source, Pattern::noise);
    const Settings settings{.features = kRgbMetrics, .source = source};
    expect_same_bits(score_whole(clip, format, settings, GetParam()), score_whole(clip, format, settings));
  }
}

TEST_P(RgbMetrics, AreExactForEqualPictures) {
  const ClipScores scores =
      score_features(make_clip({50, 30, 10}, Pattern::identical, 1), kRgbMetrics, GetParam());
  EXPECT_THAT(scores.rows.at(0), testing::ElementsAre(100, 0, 0, 0));
}

// Every pixel has the same value, so every norm is the maximum. That holds the sums of powers to their range.
TEST(ButteraugliScores, OfFlatPicturesAreTheirMaximum) {
  for (const auto& [gap, least, most] : {std::tuple(1, 1e-3, 0.1), std::tuple(50'000, 100.0, 4096.0)}) {
    Clip clip = make_clip({64, 64, 16, Chroma::grey}, Pattern::black_white, 1);
    for (int i = 0; i < 64 * 64; ++i) {
      clip.reference[0].set(0, i % 64, i / 64, 10'000);
      clip.distorted[0].set(0, i % 64, i / 64, 10'000 + gap);
    }
    const std::vector<double> row =
        score_features(clip, {{"butteraugli", {{"intensity_target", "10000"}}}}).rows.at(0);
    EXPECT_THAT(row[1], testing::AllOf(testing::Gt(least), testing::Lt(most)));
    EXPECT_THAT(row, testing::Each(testing::DoubleNear(row[1], 0.02 * row[1])));
  }
}

linear_rgb::Stage stage_for(const PairDescription& pair, const OptionValues& values = {}) {
  return {"ssimulacra2", pair, Options("ssimulacra2", find_metric("ssimulacra2").options, values)};
}

TEST(LinearRgb, FollowsTheColourDescription) {
  const auto choices = [](const PairDescription& pair, const OptionValues& values = {}) {
    const OptionValues all = stage_for(pair, values).choices();
    return all.at("matrix") + ' ' + all.at("transfer");
  };
  EXPECT_EQ(choices(Format{64, 650}), "bt601 bt1886");
  EXPECT_EQ(choices(Format{64, 651}), "bt709 bt1886");
  EXPECT_EQ(choices({{64, 64}, {.matrix = Matrix::bt709, .transfer = Transfer::srgb}}), "bt709 srgb");
  EXPECT_EQ(choices({{64, 64}, {.transfer = Transfer::bt709}, {.matrix = Matrix::bt709}}), "bt601 bt1886");
  EXPECT_EQ(choices({{64, 64}, {}, {}, {.rgb_bits = 8}}), "rgb srgb");
  EXPECT_EQ(choices({{64, 64}, {.matrix = Matrix::ictcp}}, {{"matrix", "bt2020"}, {"transfer", "srgb"}}),
            "bt2020 srgb");
}

TEST(LinearRgb, RefusesWhatTheMetricsWereNotMadeFor) {
  const auto expect_refusal = [](const PairDescription& pair, const std::string& words,
                                 const OptionValues& values = {}) {
    EXPECT_THAT([&] { stage_for(pair, values); }, is_refused(ErrorKind::unsupported, words));
  };
  expect_refusal(Format{7, 64}, "at least 8x8");
  expect_refusal({{64, 64}, {.transfer = Transfer::pq}}, "HDR (pq)", {{"transfer", "srgb"}});
  expect_refusal({{64, 64}, {}, {.transfer = Transfer::hlg}}, "HDR (hlg)");
  expect_refusal({{64, 64}, {.primaries = Primaries::bt2020}}, "primaries bt2020");
  expect_refusal({{64, 64}, {.matrix = Matrix::ictcp}}, "matrix ictcp");
  expect_refusal({{64, 64}, {.transfer = Transfer::linear}}, "function linear");
}

// The cubic reproduces a ramp, which shows where chroma is taken to lie. Blue passes 1 and green falls below
// 0.
TEST(LinearRgb, SitesChromaAndClipsNothing) {
  const Format format{16, 16, 10};
  OwnedPicture picture(format);
  for (int i = 0; i < 16 * 16; ++i) picture.set(0, i % 16, i / 16, 283);
  for (int i = 0; i < 8 * 8; ++i) {
    picture.set(1, i % 8, i / 8, 700 + 40 * (i % 8));
    picture.set(2, i % 8, i / 8, 600 + 40 * (i / 8));
  }
  const linear_rgb::Planes light =
      linear_rgb::reference_light(stage_for(format).readings(false, {}).at(0), picture.view());
  for (const auto& [x, y] : {std::pair(10, 8), std::pair(11, 9)}) {
    const double red = 0.25 + 1.402 * (88 + 20 * (y - 0.5)) / 896;
    const double blue = 0.25 + 1.772 * (188 + 20 * x) / 896;
    const double green = (0.25 - 0.299 * red - 0.114 * blue) / 0.587;
    EXPECT_NEAR(light[0](x, y), std::pow(red, 2.4), 3e-7);
    EXPECT_NEAR(light[1](x, y), -std::pow(-green, 2.4), 3e-9);
    EXPECT_NEAR(light[2](x, y), std::pow(blue, 2.4), 1e-6);
  }
}

}  // namespace
}  // namespace acuity::test

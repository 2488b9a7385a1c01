#include <fstream>
#include <random>

#include "core/refusal.h"
#include "metrics/speed/exact.h"
#include "support/folders.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

namespace exact = speed::exact;

const OptionValues kV1{{"speed_max_val", "45"},
                       {"speed_nn_floor", "0.1"},
                       {"speed_sigma_nn", "0.19"},
                       {"speed_weight_var_mode", "5"}};
const std::string kV1Suffix = "_mxv_45_nnf_0.1_snn_0.19_wvm_5";
const std::vector<FeatureRequest> kBoth{{"speed_chroma", kV1}, {"speed_temporal"}};

// The smallest square that is not always singular.
constexpr Format kSmall{160, 160, 8, Chroma::yuv444};

// Sets each sample of one plane to value(x, y).
template <class Function>
void paint(OwnedPicture& picture, int plane, Function value) {
  const Plane view = picture.view()[plane];
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) picture.set(plane, x, y, value(x, y));
  }
}

// Vertical bars with one sample in `rarity` off by one, whose covariance is close to singular.
Clip noisy_bars(unsigned rarity, unsigned seed) {
  Clip clip = make_clip({320, 240, 8, Chroma::yuv444}, Pattern::black_white, 1);
  std::mt19937 random(seed);
  for (OwnedPicture* picture : {clip.reference.data(), clip.distorted.data()}) {
    for (const int plane : {1, 2}) {
      paint(*picture, plane, [&](int x, int /*y*/) {
        const unsigned draw = random() % (2 * rarity);
        return 40 + (x / 46 * 67 * plane) % 170 + (draw == 0 ? 1 : 0) - (draw == 1 ? 1 : 0);
      });
    }
  }
  return clip;
}

class Speed : public ProcessorTest {
 protected:
  // Singular planes would agree without reaching the second pass.
  static void expect_regular_result(const Clip& clip, const std::vector<FeatureRequest>& features) {
    EXPECT_THAT(score_features(clip, features, {.level = choose_simd_level(0)}).rows.back(),
                testing::Each(testing::Gt(0)));
    expect_reference_result(clip, features);
  }
};
ACUITY_ON_FAST_PROCESSORS(Speed);

TEST_P(Speed, EqualsTheReference) {
  for (const Pattern pattern : kAllPatterns) expect_reference_result(make_clip(kSmall, pattern, 2), kBoth);
  for (const Format& format : {Format{355, 323, 10}, Format{322, 177, 16, Chroma::yuv422},
                               Format{653, 81, 13, Chroma::yuv444}, Format{95, 641, 8, Chroma::yuv444}}) {
    expect_regular_result(make_clip(format, Pattern::noise, 2), kBoth);
  }
}

TEST_P(Speed, EqualsTheReferenceWithEveryOption) {
  std::vector<FeatureRequest> features{{"speed_temporal", {{"speed_use_ref_diff", "true"}}}};
  for (int mode = 0; mode <= 6; ++mode) {
    features.push_back({"speed_chroma", {{"speed_weight_var_mode", std::to_string(mode)}}});
  }
  for (const char* scale : {"0.444444", "1.0005", "3.71134"}) {
    features.push_back({"speed_chroma", {{"speed_kernelscale", scale}}});
  }
  for (const char* method : {"nearest", "bilinear", "bicubic", "lanczos4"}) {
    features.push_back({"speed_chroma", {{"speed_prescale", "0.9"}, {"speed_prescale_method", method}}});
    features.push_back(
        {"speed_temporal",
         {{"speed_prescale", "1.1"}, {"speed_prescale_method", method}, {"speed_kernelscale", "1.25"}}});
  }
  for (const int bits : {8, 10}) {
    expect_regular_result(make_clip({191, 181, bits, Chroma::yuv444}, Pattern::noise, 2), features);
  }
}

// The band-pass image is 85x60: several tiles, and more than one filling of shared memory.
TEST_P(Speed, EqualsTheReferenceOnALargeBand) {
  expect_regular_result(make_clip({350, 241, 8, Chroma::grey}, Pattern::natural, 2),
                        {{"speed_temporal", {{"speed_prescale", "4"}}}});
}

TEST_P(Speed, EqualsTheReferenceWhenAFactorCloseToOneCropsOrPads) {
  expect_regular_result(
      make_clip({639, 80, 8, Chroma::grey}, Pattern::noise, 2),
      {{"speed_temporal", {{"speed_prescale", "0.9991"}}},
       {"speed_temporal", {{"speed_prescale", "1.0009"}, {"speed_kernelscale", "3.71134"}}}});
}

TEST_P(Speed, EqualsTheReferenceCloseToSingular) {
  for (const unsigned rarity : {3, 50, 200, 500}) expect_reference_result(noisy_bars(rarity, 1), {kBoth[0]});
}

// With this seed a V plane passes the tests for singularity, and yet gives a block a negative variance.
TEST_P(Speed, AnUndefinedBlockGivesTheLimitForChromaAndZeroForChanges) {
  Clip clip = noisy_bars(30, 122);
  for (std::vector<OwnedPicture>* pictures : {&clip.reference, &clip.distorted}) {
    paint(pictures->emplace_back(clip.format), 0, [](int /*x*/, int /*y*/) { return 128; });
    paint(pictures->front(), 0, [&](int x, int y) { return pictures->front().get(2, x, y); });
  }
  const ClipScores scores =
      score_features(clip, {kBoth[0], {"speed_temporal", {{"speed_sigma_nn", "0.19"}}}}, GetParam());
  EXPECT_THAT(scores.rows[0], testing::ElementsAre(testing::Lt(45), 45, 45, 0));
  EXPECT_EQ(scores.at(1, "speed_temporal_snn_0.19"), 0);
}

TEST_P(Speed, EqualsTheReferenceOnSamplesBeyondTheirDepth) {
  Clip clip = make_clip({160, 160, 16, Chroma::yuv444}, Pattern::binary_noise, 2);
  clip.format.bits = 9;
  expect_reference_result(clip, kBoth);
}

// Other metrics end with the first pass, and one of them has its sums between those of the two that go on.
TEST_P(Speed, HostStepsOfManyFramesInFlightKeepApart) {
  const Clip clip = make_clip(kSmall, Pattern::noise, 13);
  for (const int subsample : {1, 3}) {
    const Settings settings{
        .features = {kBoth[0], {"psnr"}, kBoth[1], {"motion"}}, .threads = 4, .subsample = subsample};
    const ClipScores scores = score_clip(clip, settings, GetParam());
    EXPECT_THAT(scores.rows.back(), testing::Each(testing::Gt(0)));
    EXPECT_EQ(scores.rows, score_clip(clip, settings).rows);
  }
}

TEST_P(Speed, PlanesOfFewPatchesScoreZero) {
  EXPECT_EQ(score_features(make_clip({160, 319, 8}, Pattern::noise, 1), {kBoth[0], {"psnr"}}, GetParam())
                .at(0, "speed_chroma_uv" + kV1Suffix),
            0);
}

TEST(SpeedScores, MatchLibvmafOnARealClip) {
  Clip clip = make_clip({576, 324, 10}, Pattern::black_white, 2);
  for (auto [side, pictures] : {std::pair{"ref", &clip.reference}, {"dis", &clip.distorted}}) {
    std::ifstream file(shared_folder() + "/clips/src01_" + std::string(side) + "_576x324_420_10.yuv");
    if (!file) GTEST_SKIP() << "the shared clips are missing";
    for (int i = 0; i < 2 * kMaxPlanes; ++i) {
      paint((*pictures)[i / kMaxPlanes], i % kMaxPlanes, [&](int /*x*/, int /*y*/) {
        const int low = file.get();
        return low + 256 * file.get();
      });
    }
  }
  const ClipScores scores = score_features(clip, kBoth);
  EXPECT_THAT(scores.rows[0], testing::ElementsAre(3.24781537F, 1.70112383F, 2.47446966F, 0));
  EXPECT_EQ(scores.at(1, "speed_temporal"), 24.8026581F);
  clip.distorted = clip.reference;
  EXPECT_EQ(score_features(clip, kBoth).rows[0][0], 1.27156579e-6F);
}

TEST(SpeedScores, IdenticalPlanesLeaveAResidueOnlyInTheLastThreeModes) {
  const Clip clip = make_clip({320, 240, 8, Chroma::yuv444}, Pattern::identical, 1);
  for (int mode = 0; mode <= 6; ++mode) {
    const double score =
        score_features(clip, {{"speed_chroma", {{"speed_weight_var_mode", std::to_string(mode)}}}})
            .rows[0][2];
    EXPECT_EQ(score > 0, mode >= 4) << mode;
    EXPECT_LT(score, 1e-4);
  }
}

TEST(SpeedScores, OneSingularPairLeavesTheOtherAndTheLimitComesLast) {
  Clip clip = make_clip(kSmall, Pattern::noise, 1);
  const std::vector<double> both = score_features(clip, {{"speed_chroma"}}).rows[0];
  ASSERT_GT(std::min(both[0], both[1]), 0);
  const std::string limit = std::to_string((both[2] + std::max(both[0], both[1])) / 2);
  const std::vector<double> capped =
      score_features(clip, {{"speed_chroma", {{"speed_max_val", limit}}}}).rows[0];
  EXPECT_LT(capped[0] + capped[1], both[0] + both[1]);
  EXPECT_EQ(capped[2], both[2]);

  paint(clip.distorted[0], 1, [](int /*x*/, int /*y*/) { return 128; });
  EXPECT_THAT(score_features(clip, {{"speed_chroma"}}).rows[0], testing::ElementsAre(0, both[1], both[1]));
}

TEST(SpeedScores, VariantsDoNotAffectEachOther) {
  const Clip clip = make_clip(kSmall, Pattern::noise, 1);
  const std::vector<FeatureRequest> features{{"speed_chroma", {{"speed_prescale", "0.5"}}},
                                             kBoth[0],
                                             {"speed_chroma", {{"speed_prescale", "1.5"}}},
                                             {"speed_chroma"}};
  std::vector<double> apart;
  for (const FeatureRequest& feature : features) {
    const ClipScores scores = score_features(clip, {feature});
    apart.insert(apart.end(), scores.rows[0].begin(), scores.rows[0].end());
  }
  EXPECT_EQ(score_features(clip, features).rows[0], apart);
}

TEST(SpeedInput, IsRefusedWithWhatIsNeeded) {
  const auto scoring = [](const Format& format, const FeatureRequest& feature) {
    return [=] { (void)score_features({.format = format}, {feature}); };
  };
  EXPECT_THAT(scoring({256, 144}, {"speed_chroma"}),
              is_refused(ErrorKind::unsupported, "speed_chroma needs pictures of at least 160x160"));
  EXPECT_THAT(scoring({480, 270}, {"speed_chroma", {{"speed_prescale", "0.5"}}}),
              is_refused(ErrorKind::unsupported, "speed_prescale=0.5 needs pictures of at least 318x318"));
  EXPECT_THAT(scoring({79, 80}, {"speed_temporal"}), is_refused(ErrorKind::unsupported, "at least 80x80"));
  EXPECT_THAT(scoring({320, 320, 8, Chroma::grey}, {"speed_chroma"}),
              is_refused(ErrorKind::unsupported, "speed_chroma needs chroma"));
  EXPECT_THAT(scoring(kSmall, {"speed_temporal", {{"speed_kernelscale", "0.9"}}}),
              is_refused(ErrorKind::option, "must be one of 0.444444, 0.5"));
  EXPECT_THAT(scoring(kSmall, {"speed_chroma", {{"speed_prescale_method", "area"}}}),
              is_refused(ErrorKind::option, "lanczos4"));
}

// Of either sign, with an exponent from -range to range.
f32 random_float(std::mt19937& random, unsigned range) {
  const u32 exponent = 127 - range + random() % (2 * range + 1);
  return exact::f32_from_bits((random() & 0x807fffff) | exponent << 23);
}

TEST(SpeedArithmetic, LogarithmsAreAsGoodAsBinary64) {
  const Address table = exact::host_log_table();
  const auto error = [](i64 fixed, long double argument) {
    return std::abs(std::ldexp(static_cast<long double>(fixed), -speed::kLogBits) - std::log2(argument));
  };
  std::mt19937 random(2);
  for (int i = 0; i < 50000; ++i) {
    const f32 first = std::abs(random_float(random, 20));
    const f32 second = std::abs(random_float(random, 12));
    ASSERT_LT(error(exact::log2_of(table, first), first), 0x1p-53) << first;
    ASSERT_LT(error(exact::log2_of_blend(table, first, second, 3), 1 + 0.75L * first + 0.25L * second),
              0x1p-51);
  }
  EXPECT_EQ(exact::log2_of(table, 1), 0);
  EXPECT_EQ(exact::log2_of_blend(table, 0, 0, 2), 0);
}

TEST(SpeedArithmetic, EntropiesRoundAsTheyDoInBinary64) {
  const Address table = exact::host_log_table();
  std::mt19937 random(3);
  for (int block = 0; block < 2000; ++block) {
    f32 expected = 0;
    i64 entropy = 0;
    for (int k = 0; k < speed::kOrder; ++k) {
      const f32 variance = std::abs(random_float(random, 12));
      expected = static_cast<f32>(expected + (std::log2(double{variance}) + 4.094191170361282));
      entropy = exact::add_entropy(entropy, exact::entropy_term(table, variance));
    }
    ASSERT_EQ(exact::entropy_as_float(entropy), expected);
    const f32 argument = std::abs(random_float(random, 6));
    ASSERT_EQ(exact::weigh(expected, exact::log2_of(table, argument)),
              static_cast<f32>(expected * std::log2(double{argument})));
  }
}

TEST(SpeedArithmetic, ALogarithmOfANegativeNumberLeavesTheBlockUndefined) {
  const Address table = exact::host_log_table();
  for (const f32 variance : {-1.0F, 0.0F, INFINITY, NAN}) {
    const i64 entropy = exact::add_entropy(exact::add_entropy(0, exact::entropy_term(table, variance)), 1);
    EXPECT_EQ(exact::block_score(table, {1, 1}, {1, entropy}, 0, 50), speed::kUndefined);
  }
  for (const int mode : {0, 3, 6}) {
    EXPECT_EQ(exact::block_score(table, {1, 1}, {-9, 1}, mode, 0), speed::kUndefined);
  }
}

}  // namespace
}  // namespace acuity::test

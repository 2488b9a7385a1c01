#include "metrics/vif/vif.h"

#include <cmath>
#include <numeric>
#include <random>

#include "support/host_kernel.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

FeatureRequest vif_with_limit(const char* limit) { return {"vif", {{"vif_enhn_gain_limit", limit}}}; }

class Vif : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(Vif);

TEST_P(Vif, EqualsTheReference) {
  for (const Format& format : {Format{8, 8, 8}, Format{15, 9, 16}, Format{67, 37, 8}, Format{130, 41, 10},
                               Format{33, 70, 14}, Format{49, 19, 15}, Format{64, 32, 16}}) {
    for (const Pattern pattern : kAllPatterns) {
      expect_reference_result(make_clip(format, pattern, 1), {vif_with_limit("100"), vif_with_limit("1")});
    }
  }
}

TEST_P(Vif, EqualsTheReferenceAcrossStripsAndTiles) {
  for (const Format& format : {Format{1445, 17, 8}, Format{965, 18, 10}, Format{9, 9700, 8}}) {
    expect_reference_result(make_clip(format, Pattern::natural, 1), {{"vif", {{"debug", "true"}}}});
  }
}

TEST_P(Vif, EqualsTheReferenceWithAnyOptions) {
  for (const Pattern pattern : {Pattern::sharpened, Pattern::noise}) {
    const Clip clip = make_clip({70, 40, 10}, pattern, 1);
    expect_reference_result(clip, {vif_with_limit("1.2"), vif_with_limit("2"), vif_with_limit("1.00001")});
    expect_reference_result(clip, {{"vif", {{"vif_skip_scale0", "true"}, {"debug", "true"}}}});
  }
}

TEST(VifLog, TableHasLibvmafsEntries) {
  EXPECT_EQ(vif::fixed_log(32768), 30720);
  EXPECT_EQ(vif::fixed_log(40000), 31309);
  EXPECT_EQ(vif::fixed_log(65535), 32768);
  const auto& logs = vif::mantissa_logs();
  EXPECT_EQ(std::accumulate(logs.begin(), logs.end(), 30720 * vif::kMantissas), 1044032097);
  for (int i = 0; i < vif::kMantissas; ++i)
    ASSERT_EQ((vif::packed_mantissa_logs()[i / 8] + i % 8) / 8, logs[i]);
}

TEST(VifLog, VectorCodeGivesEveryEntry) {
  for (const SimdLevel level : supported_simd_levels()) {
    if (level == SimdLevel::reference) continue;
    for (const int shift : {2, 9, 15}) {
      // The bits below the mantissa are all set, where a rounding conversion would go wrong.
      const auto value = [shift](int i) { return (static_cast<u32>(vif::kMantissas + i + 1) << shift) - 1; };
      std::vector<i32> logs(vif::kMantissas);
      for (int i = 0; i < vif::kMantissas; ++i) logs[i] = static_cast<i32>(value(i));
      vif::simd_fixed_logs(logs, level);
      for (int i = 0; i < vif::kMantissas; ++i)
        ASSERT_EQ(logs[i], vif::fixed_log(value(i))) << to_string(level);
    }
  }
}

struct VifArithmetic : HostKernel {
  struct GainLimit {
    u64 square_mantissa;
    i32 square_exponent;
    u32 square_ceiling;
    u32 variance_cap;
  };
#include "metrics/vif/variance_split.k"
};

TEST(VifKernelArithmetic, SplitsVariancesAsBinary64Does) {
  std::mt19937 random(7);
  const auto log_uniform = [&](double low) {
    return static_cast<i32>(std::exp2(low + (30 - low) * random() / 0x1p32));
  };
  VifArithmetic kernel;
  int ordinary_but_doubtful = 0;
  int wrong_in_integers = 0;
  for (int i = 0; i < 300000; ++i) {
    const i32 a = log_uniform(17);
    const auto near_a = [&] { return a - 8 + static_cast<i32>(random() % 16); };
    const i32 b = i % 2 == 0 ? log_uniform(0) : near_a();
    i32 c = std::max(1, static_cast<i32>(std::sqrt(1.0 * a * b) * (random() / 0x1p32)));
    // (a + d)^2 leaves the remainder d^2, which this puts at one of the two thresholds.
    if (i % 2 == 1)
      c = a + static_cast<i32>(std::lround(std::sqrt(a * vif::kEpsilon * (i % 4 == 1 ? 1 : 2))));
    kernel.ulps_off = static_cast<int>(random() % 9) - 4;
    SCOPED_TRACE(testing::Message() << a << ' ' << b << ' ' << c);

    const vif::VarianceSplit expected = vif::split_variance(a, b, c, 1000);
    const auto exact = kernel.split_in_binary64(a, b, c);
    ASSERT_EQ(exact.signal, expected.signal);
    ASSERT_EQ(exact.residual, expected.residual);
    const auto quick = kernel.split_in_integers(a, b, c);
    const bool right = quick.signal == expected.signal && quick.residual == expected.residual;
    ASSERT_TRUE(right || quick.doubtful);
    ordinary_but_doubtful += quick.doubtful && i % 2 == 0 ? 1 : 0;
    wrong_in_integers += right ? 0 : 1;

    const double limit = 1 + static_cast<double>(random() % 400) / 1000;  // its square is below 2
    const VifArithmetic::GainLimit described{static_cast<u64>(std::ldexp(limit * limit, 52)), -52, 2};
    ASSERT_EQ(kernel.limit_signal_exactly(exact.signal, a, described),
              vif::split_variance(a, b, c, limit).signal);
  }
  EXPECT_GT(wrong_in_integers, 0) << "the hard cases were not reached";
  EXPECT_LT(ordinary_but_doubtful, 150) << "the slow path must stay rare";
}

TEST(VifScores, BlurLowersAndContrastRaisesThem) {
  const auto scale1 = [](Pattern pattern, const FeatureRequest& request) {
    return score_features(make_clip({96, 64}, pattern, 1), {request}).rows[0][1];
  };
  EXPECT_NEAR(scale1(Pattern::identical, {"vif"}), 1, 1e-4);
  EXPECT_LT(scale1(Pattern::natural, {"vif"}), 0.99);
  EXPECT_GT(scale1(Pattern::sharpened, {"vif"}), scale1(Pattern::sharpened, vif_with_limit("1")));
}

TEST(VifScores, SkippingScale0LeavesTheOthers) {
  const ClipScores scores =
      score_features(make_clip({32, 32}, Pattern::natural, 1),
                     {{"vif"}, {"vif", {{"vif_skip_scale0", "true"}, {"debug", "true"}}}});
  EXPECT_EQ(scores.at(0, "integer_vif_scale0_ssclz"), 0);
  EXPECT_EQ(scores.at(0, "integer_vif_den_scale0_ssclz"), -1);
  EXPECT_EQ(scores.at(0, "integer_vif_scale2_ssclz"), scores.at(0, "integer_vif_scale2"));
}

TEST(VifScores, TinyPicturesAreRefused) {
  EXPECT_THROW((void)score_features(make_clip({7, 20}, Pattern::noise, 1), {{"vif"}}), Error);
}

}  // namespace
}  // namespace acuity::test

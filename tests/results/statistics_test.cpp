#include <cmath>

#include "cli/summary.h"
#include "report/damage_map.h"
#include "results/checks.h"
#include "results/runs.h"

namespace acuity::test {
namespace {

using testing::FieldsAre;

TEST(Statistics, PercentilesInterpolateBetweenRanks) {
  const Distribution scores({40, 10, NAN, 20, 30, 100});
  EXPECT_EQ(scores.percentile(0), 10);
  EXPECT_EQ(scores.percentile(12.5), 15);
  EXPECT_EQ(scores.median(), 30);
  EXPECT_EQ(scores.percentile(87.5), 70);
  EXPECT_EQ(scores.percentile(100), 100);
  EXPECT_EQ(scores.stddev(), std::sqrt(1000.0));
  EXPECT_THAT([&] { return scores.percentile(101); }, is_refused(ErrorKind::usage, "0 to 100"));
  EXPECT_TRUE(std::isnan(Distribution({NAN}).median()));
  EXPECT_EQ(Distribution({1, INFINITY, INFINITY}).percentile(75), INFINITY);
  EXPECT_EQ(Distribution({1, INFINITY}).percentile(0), 1);
}

TEST(Statistics, WorstStretchesDoNotOverlap) {
  const RunResult result = result_with("vmaf", {90, 50, 40, 60, 90, 90, 70, NAN, 90, 10}, 2);
  EXPECT_THAT(find_worst(result.scores, 0, {Better::higher, 2}),
              ElementsAre(FieldsAre(18, 19, 10), FieldsAre(4, 5, 40)));
  EXPECT_THAT(find_worst(result.scores, 0, {Better::higher, 3, 4}),
              ElementsAre(FieldsAre(2, 5, 45), FieldsAre(16, 19, 50), FieldsAre(12, 15, 70)));
  EXPECT_THAT(find_worst(result.scores, 0, {Better::higher, 3, 1, 6}),
              ElementsAre(FieldsAre(18, 19, 10), FieldsAre(4, 5, 40), FieldsAre(12, 13, 70)));
  EXPECT_THAT(find_worst(result.scores, 0, {Better::lower, 1}), ElementsAre(FieldsAre(0, 1, 90)));
  EXPECT_THAT(find_worst(result.scores, 0, {Better::higher, 5, 100}),
              ElementsAre(FieldsAre(0, 19, 590.0 / 9)));
}

TEST(Statistics, ModelsAreToldByNameInForeignLogs) {
  const ScoreTable table(
      {"integer_adm2", "cambi", "psnr_cb", "psnr_y", "vmaf", "vmaf_0001", "vmaf_stddev", "neg"}, true);
  EXPECT_THAT(headline_columns(table, {}), ElementsAre(4, 7, 1, 3));
  EXPECT_EQ(better_way("cambi", {}), Better::lower);
  EXPECT_EQ(better_way("integer_motion2", {}), Better::neither);
  EXPECT_EQ(better_way("cambi_model", std::vector<std::string>{"cambi_model"}), Better::higher);
}

TEST(Statistics, DirectionsHoldWithSuffixesAndOlderNames) {
  for (const char* name : {"psnr", "psnr_cb", "psnr_hvs_y", "ssim", "ms_ssim_l_scale0", "float_ssim_cb",
                           "float_ms_ssim", "float_psnr", "float_ansnr", "float_anpsnr", "ciede2000"})
    EXPECT_EQ(better_way(name, {}), Better::higher) << name;
  for (const char* name : {"cambi_hrs_1080_cmxv_17", "cambi_source", "cambi_full_reference", "mse_cr"})
    EXPECT_EQ(better_way(name, {}), Better::lower) << name;
  for (const char* name :
       {"adm2", "adm_scale1", "aim", "motion2", "vif_scale0_egl_1", "integer_vif_num", "float_moment_ref1st",
        "speed_chroma_uv_mxv_45", "VMAF_feature_ansnr_score", "integer_unknown"})
    EXPECT_EQ(better_way(name, {}), Better::neither) << name;
  const ScoreTable table({"psnr", "cambi_encbd_8", "float_ssim_l", "psnr_hvs_y", "ciede2000", "psnr_hvs",
                          "float_psnr", "float_ssim", "float_ms_ssim"},
                         true);
  EXPECT_THAT(headline_columns(table, {}), ElementsAre(4, 5, 6, 7, 8));
}

TEST(Statistics, GoIntoLogsAndTheSummaryWithTimeCodes) {
  EXPECT_EQ(time_code(172'799, 24000.0 / 1001), "02:00:07.158");
  RunResult result = result_with("vmaf", {90, 80, 20, 30, 70});
  add_statistics(result, {.percentiles = {0.5, 25}, .worst = 1, .frame_rate = 2});
  EXPECT_EQ(statistics_lines(result, 1, 3),
            "spread of vmaf: median 70, stddev 27.9, p0.5 20.2, p25 30\n"
            "worst frame by vmaf: 20 at 00:00:01.000 (frame 2)\n"
            "worst stretch by vmaf: 25 at 00:00:01.000 (frames 2 to 3)\n");
  EXPECT_THAT(log_text(result, LogFormat::json, 3),
              AllOf(HasSubstr(R"("median": 70, "stddev": 27.9, "p0.5": 20.2, "p25": 30,)"),
                    HasSubstr(R"({"first": 2, "end": 4, "time": "00:00:01.000", "mean": 25})")));
  EXPECT_THAT(log_text(result, LogFormat::xml, 3),
              HasSubstr(R"(<worst_frame frame="2" time="00:00:01.000" score="20" />)"));
}

TEST(Thresholds, JudgeEachPooling) {
  RunResult result = result_with("v0.6", {90, 80, 20, 30, 70});
  result.aggregates = {{"apsnr_y", 40}};
  const auto verdict = [&](const std::string& text) {
    add_checks(result, {{parse_threshold(text, Check::Kind::floor)}}, 2);
    return result.checks.at(0);
  };
  for (const auto& [subject, value] : std::map<std::string, double>{{"v0.6", 58},
                                                                    {"v0.6.mean", 58},
                                                                    {"v0.6.min", 20},
                                                                    {"v0.6.max", 90},
                                                                    {"v0.6.median", 70},
                                                                    {"v0.6.p12.5", 25},
                                                                    {"v0.6.stretch", 25},
                                                                    {"apsnr_y", 40}}) {
    EXPECT_TRUE(verdict(fmt::format("{}={}", subject, value)).passed) << subject;
    EXPECT_FALSE(verdict(fmt::format("{}={}", subject, value + 1e-9)).passed) << subject;
  }
  EXPECT_EQ(verdict("v0.6.harmonic_mean = 50").text, "v0.6.harmonic_mean is 41.627087, below 50");
  EXPECT_THAT([&] { verdict("v0.6.p101=1"); }, is_refused(ErrorKind::usage, "no pooling 'p101'"));
  EXPECT_THAT([&] { verdict("v0.6>80"); }, is_refused(ErrorKind::usage, "vmaf.p1=80"));
  result = result_with("vmaf", {90, NAN, 90});
  EXPECT_FALSE(verdict("vmaf.p1=1").passed);
  EXPECT_THAT([&] { verdict("vmfa.p1=1"); }, is_refused(ErrorKind::usage, "did you mean 'vmaf'"));
}

// Flat in the top right corner.
MatchedFrame damaged_pair() {
  const Format format{64, 32, 10};
  MatchedFrame pair{.reference = PictureBuffer(format), .distorted = PictureBuffer(format)};
  for (int i = 0; i < 64 * 32; ++i) {
    const auto sample = static_cast<std::uint16_t>(TestClip{format}.sample(0, 0, i % 64, i / 64));
    pair.reference.writable()[0].row<std::uint16_t>(i / 64)[i % 64] = sample;
    pair.distorted.writable()[0].row<std::uint16_t>(i / 64)[i % 64] =
        i % 64 >= 48 && i / 64 < 16 ? 500 : sample;
  }
  for (PictureBuffer* picture : {&pair.reference, &pair.distorted})
    fill_neutral_chroma(picture->writable(), 10);
  return pair;
}

TEST(DamageMap, ShowsOnlyWhereStructureIsLost) {
  const DamageMap map = map_damage(damaged_pair(), std::nullopt);
  ASSERT_THAT(map, FieldsAre(16, 8, testing::SizeIs(128), HasSubstr("SSIM")));
  EXPECT_EQ(map.levels[16 + 14], '\xFF');
  EXPECT_EQ(map.levels.substr(0, 11) + map.levels.substr(80), std::string(59, '\0'));
}

TEST(DamageMap, IsButterauglisOwnInARunThatHasIt) {
  EXPECT_FALSE(find_mapping_metric(RunDescription{.settings = {{"ssimulacra2_transfer", "srgb"}}}));
  const DamageMap map = map_damage(
      damaged_pair(), find_mapping_metric(RunDescription{.settings = {{"butteraugli_transfer", "srgb"}}}));
  ASSERT_THAT(map, FieldsAre(16, 8, testing::SizeIs(128), HasSubstr("butteraugli")));
  EXPECT_EQ(map.levels[16 + 14], '\xFF');
  EXPECT_LT(static_cast<std::uint8_t>(map.levels[7 * 16]), 16);
}

class Checks : public Runs {
 protected:
  Checks() : Runs(30) {}
};

TEST_F(Checks, HaveTheirOwnExitCodeAndKeepTheLog) {
  EXPECT_EQ(shell("score ref dis --fail_below vmaf.p1=10 --fail_below apsnr_y=10"), 0) << err;
  EXPECT_THAT(out, HasSubstr("worst stretch by vmaf: "));
  EXPECT_EQ(shell("score ref dis ref -o '{name}.json' --fail_below psnr_y.min=59"), 3);
  EXPECT_THAT(err, AllOf(HasSubstr("dis: psnr_y.min is "), Not(HasSubstr("ref: "))));
  EXPECT_THAT(folder.read("dis.json"), HasSubstr("worst_stretches"));
  EXPECT_EQ(shell("acuity merge dis.json --fail_below psnr_y=59"), 3);
  EXPECT_EQ(shell("score ref dis --fail_below vmaf.q1=10 -o log"), 1);
  EXPECT_FALSE(folder.names().contains("log"));
  EXPECT_EQ(shell("head -c 20000 dis | score ref - --fail_below vmaf=1000"), 234);
}

TEST_F(Checks, StatisticsNeedNoLog) {
  RunResult whole = run();
  add_statistics(whole, {.percentiles = {10, 50}});
  EXPECT_EQ(shell("score ref dis -q --percentile 10 --percentile 50 --worst 2"), 0);
  EXPECT_THAT(out, HasSubstr(statistics_lines(whole, 2, std::nullopt)));
  EXPECT_THAT(out, HasSubstr(", p50 "));
  EXPECT_EQ(shell("score ref dis -q; vmaf $flags -r ref -d dis"), 0);
  EXPECT_THAT(out, Not(HasSubstr("median")));
}

TEST_F(Checks, OutputsKeepOutOfEachOthersWay) {
  for (const char* flags :
       {"-o a --report ./a", "-o - --jsonl -", "--jsonl -o a", "--resume", "--percentile 1,,5"}) {
    EXPECT_EQ(shell(fmt::format("score ref dis {}", flags)), 1) << flags;
  }
  for (const char* flag : {"--report", "--jsonl"}) {
    EXPECT_EQ(shell(fmt::format("score ref dis {} ref", flag)), 255);
    EXPECT_THAT(err, HasSubstr("it is the input"));
  }
}

}  // namespace
}  // namespace acuity::test

// Several encodes in one run.
#include <fmt/core.h>

#include "support/footage.h"

namespace acuity::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

using Ladders = Footage;

TEST_F(Ladders, EachRungHasTheBitsOfARunOfItsOwn) {
  const std::vector<std::string> rungs{encode("full.mp4"),
                                       encode("small.mkv", "-s 240x150"),
                                       encode("short.ts", "-frames:v 20"),
                                       encode("deep.mp4", "-pix_fmt yuv420p10le"),
                                       encode("slow.mp4", "-vf fps=15"),
                                       "cut.ts",
                                       "absent"};
  folder.write("cut.ts", folder.read("short.ts").substr(0, folder.read("short.ts").size() * 3 / 4 | 1));
  request.models.push_back({.version = "vmaf_v1.0.16_hfr_3d0h", .settings = {.name = "v1"}});
  request.settings.features = {{"psnr", {{"enable_apsnr", "true"}}}, {"speed_temporal"}};
  request.open.decoder_threads = 1;  // with more, damage may be noticed a few frames sooner
  request.frame_limit = 30;
  choose(rungs);
  const std::vector<RunResult> together = compare(request).results;
  for (std::size_t i = 0; i + 1 < rungs.size(); ++i) {
    SCOPED_TRACE(rungs[i]);
    const RunResult alone = score(rungs[i]);
    ASSERT_GT(alone.scores.rows(), 0) << alone.failure.value_or("");
    EXPECT_EQ(rows_of(together[i]), rows_of(alone));
    EXPECT_EQ(together[i].aggregates.at(0).value, alone.aggregates.at(0).value);
    EXPECT_EQ(together[i].failure.has_value(), rungs[i] == "cut.ts");
  }
  EXPECT_THAT(together.back().failure, testing::Optional(HasSubstr("cannot open")));
}

TEST_F(Ladders, CambiJudgesEachRungAtItsOwnSizeAndDepth) {
  ffmpeg(
      "-f lavfi -i gradients=s=320x200:c0=0x101010:c1=0x282828:seed=1:x0=0:y0=0:x1=319:y1=199 -frames:v 2 "
      "-pix_fmt yuv420p ramp.y4m");
  encode("small.mp4", "-s 240x150", "ramp.y4m");
  ffmpeg(
      "-i small.mp4 -vf scale=320:200:flags=bicubic+accurate_rnd+bitexact,format=yuv420p10le -strict -1 "
      "big.y4m");
  request.models = {{.version = "vmaf_v1.0.16_3d0h"}};
  request.matching.least_bits = 10;
  const Rows told = rows_of(score("small.mp4", "ramp.y4m"));
  EXPECT_NE(told, rows_of(score("big.y4m", "ramp.y4m")));
  request.models[0].settings.overloads["cambi"] = {
      {"enc_width", "240"}, {"enc_height", "150"}, {"enc_bitdepth", "8"}};
  EXPECT_EQ(told, rows_of(score("big.y4m", "ramp.y4m")));
}

TEST_F(Ladders, HeatMapsOfEachEncodeHaveAFolder) {
  ASSERT_EQ(shell("acuity -n --frame_cnt 1 --feature cambi=heatmaps_path=maps ref ref ref").code, 0);
  EXPECT_EQ(shell("ls maps; ls maps/*/* | wc -l").out, "encode_1\nencode_2\n10\n");
}

TEST_F(Ladders, TheCommandPrintsATableAndWritesALogForEachGoodFile) {
  encode("a.mp4");
  encode("a.mkv", "-s 128x80");
  folder.write("junk.ts", "junk");
  const Outcome outcome = shell("mkdir logs; acuity ref a.mp4 junk.ts a.mkv -o 'logs/{name}.json'");
  EXPECT_EQ(outcome.code, 255);
  EXPECT_THAT(outcome.out,
              ContainsRegex(fmt::format(
                  "^file +size +kbit/s +frames +vmaf +hull\na.mp4 +{}x{} +[0-9]+ +60 +{:.6f} +\\*\n"
                  "junk.ts +- +- +failed\na.mkv +128x80 +[0-9]+ +60 ",
                  format.width, format.height, vmaf_of(score("a.mp4")))));
  EXPECT_THAT(outcome.out, HasSubstr("a.mkv: converted the encode: 128x80 to "));
  EXPECT_THAT(outcome.err, HasSubstr("error: 'junk.ts' is not Y4M"));
  EXPECT_EQ(shell("ls logs").out, "a.mkv.json\na.mp4.json\n");
  EXPECT_THAT(folder.read("logs/a.mkv.json"),
              HasSubstr("\"sha256\": \"5950d61fa1f861bd45d8149d80539ed9f3376cfc2495b8f0fa8e9f57cb131ee3\""));
}

}  // namespace
}  // namespace acuity::test

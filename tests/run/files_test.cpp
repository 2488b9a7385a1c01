// acuity/compare.h, through its shared library.
#include "acuity/compare.h"
#include "support/footage.h"

namespace acuity::test {
namespace {

using Files = Footage;

TEST_F(Files, GiveTheScoresFindingsAndVerdictOfARun) {
  const RunResult run = score(encode("a.mp4", "-vf \"select='not(eq(n,30))',setpts=N/30/TB\""));
  const std::vector<EncodeResult> results =
      compare_files({.reference = folder.path("ref"),
                     .encodes = {folder.path("a.mp4"), folder.path("none")},
                     .options = {{"fail_below", "1"}, {"backend", "cpu"}}});
  ASSERT_THAT(results, testing::SizeIs(2));
  const EncodeResult& result = results[0];
  EXPECT_EQ(result.pooled.at("vmaf"), vmaf_of(run));
  EXPECT_EQ(result.scores.at("vmaf").at(30), rows_of(run).at(31).back());
  EXPECT_EQ(result.frames.at(30), 31);
  EXPECT_THAT(result.findings, testing::ElementsAre(testing::FieldsAre("dropped", testing::_, true)));
  EXPECT_EQ(result.verdict, "fail");
  EXPECT_THAT(result.json, testing::HasSubstr("\"verdict\": \"fail\""));
  EXPECT_THAT(results[1].failure, testing::Optional(testing::HasSubstr("cannot open")));
}

TEST_F(Files, CancellingKeepsTheScoresSoFar) {
  std::atomic<bool> cancel = false;
  const EncodeResult result =
      compare_files({.reference = folder.path("ref"),
                     .encodes = {folder.path("ref")},
                     .on_progress = [&cancel](std::int64_t frames, auto /*total*/) { cancel = frames == 4; },
                     .cancel = &cancel})
          .at(0);
  EXPECT_TRUE(result.cancelled);
  EXPECT_THAT(result.frames, testing::ElementsAre(0, 1, 2));
}

TEST_F(Files, ABadOptionIsAnError) {
  for (const auto& [name, text] : {std::pair("output", "a.json"), {"as_is", "false"}, {"backend", "none"}}) {
    const FileComparison files{folder.path("ref"), {folder.path("ref")}, {{name, text}}};
    EXPECT_THAT([&files] { (void)compare_files(files); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(name)));
  }
}

}  // namespace
}  // namespace acuity::test

// Encodes whose frames are not where the reference's are.
#include "run/corrections.h"

namespace acuity::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::IsEmpty;

using Timing = Corrections;

TEST_F(Timing, OffsetsLeadersDropsAndRepeatsAreFollowed) {
  const Rows clean = rows_as_is(encode("clean.mp4"));
  struct Case {
    std::string filter;
    FrameRange lost;
    std::vector<std::string> findings;
  };
  for (const auto& [filter, lost, findings] : std::vector<Case>{
           {"trim=start_frame=1", {0, 1}, {"late 0:1"}},
           {"trim=start_frame=45", {0, 45}, {"late 0:45"}},
           {"select=n-30", {30, 31}, {"dropped 30:31"}},
           {"select=not(between(n\\,5\\,44))", {5, 45}, {"dropped 5:45"}},
           {"loop=1:1:21", {0, 0}, {"repeated 21:21"}},
           {"loop=50:1:21", {0, 0}, {"repeated 21:21"}},
           {"tpad=start=90", {0, 0}, {"leader 0:0"}},
           {"trim=start_frame=7,setpts=N/30/TB,tpad=start=40:color=gray", {0, 7}, {"leader 0:0", "late 0:7"}},
           {"trim=end_frame=24", {24, 60}, {"short 24:60"}}}) {
    SCOPED_TRACE(filter);
    const RunResult result = score(edited(filter));
    EXPECT_THAT(findings_in(result), ElementsAreArray(findings));
    // The last frame of a clip has a motion score of its own.
    EXPECT_EQ(without(rows_of(result), 23, 24), without(without(clean, lost.first, lost.end), 23, 24));
    EXPECT_THAT(coverage_of(result), testing::FieldsAre(kFrames, kFrames - (lost.end - lost.first)));
    EXPECT_EQ(result.warnings.empty(), findings == std::vector<std::string>{"leader 0:0"});
  }
}

TEST_F(Timing, ASlateBeforeTheReferenceIsNoDefect) {
  encode("clean.mp4");
  ffmpeg("-f lavfi -i smptebars=s=256x160:r=30:d=1.5 -i ref -lavfi [0][1]concat -f yuv4mpegpipe slated");
  const RunResult result = score("clean.mp4", "slated");
  EXPECT_THAT(findings_in(result), ElementsAre("leader 0:45"));
  EXPECT_EQ(rows_of(result).at(75), rows_as_is("clean.mp4").at(30));
  EXPECT_THAT(coverage_of(result), testing::FieldsAre(kFrames, kFrames));
}

TEST_F(Timing, FreezesAndBlackoutsAreScoredWhereTheyStand) {
  encode("clean.mp4");
  for (const auto& [filter, finding] : std::map<std::string, std::string>{
           {"split[a][b];[a][b]freezeframes=20:34:19", "frozen 20:35"},
           {"split[a][b];[a][b]freezeframes=8:49:7", "frozen 8:50"},
           {"split[a][b];[a][b]freezeframes=45:59:44", "frozen 45:60"},
           {"drawbox=t=fill:enable=between(n\\,20\\,29)", "unrelated 20:30"}}) {
    const RunResult result = score(edited(filter));
    EXPECT_THAT(findings_in(result), ElementsAre(finding));
    EXPECT_EQ(rows_of(result), rows_as_is("edited.mp4")) << filter;
  }
}

TEST_F(Timing, OtherRatesPairEachFrameWithTheOneThatItShows) {
  const Rows clean = rows_as_is(encode("clean.mp4"));
  for (const std::string how : {"-vf fps=15", "-vf fps=12", "-vf fps=7.5", "-vf fps=25", "-vf fps=50",
                                "-vf fps=12:round=down", "-r 15"}) {
    const RunResult result = score(altered("other.mp4", how));
    EXPECT_EQ(result.scores.rows(),
              std::min<std::int64_t>(result.description.value().distorted.expected_frames.value(), kFrames))
        << how;
    EXPECT_THAT(rows_of(result), testing::IsSubsetOf(clean)) << how;
    EXPECT_THAT(findings_in(result), ElementsAre("rate 0:60")) << how;
  }
  EXPECT_THAT(shell("acuity ref other.mp4").out, HasSubstr("paired by time: 15 against 30 fps\n"));
  request.pairing.align = Align::warn;
  EXPECT_THAT(score("other.mp4").warnings, testing::Contains(HasSubstr("--align auto")));
}

TEST_F(Timing, TheSameFramesUnderAnotherRateArePairedOneByOne) {
  const Rows clean = rows_as_is(encode("clean.mp4"));
  for (const int rate : {25, 60}) {
    const RunResult result = score(altered("other.mp4", fmt::format("-vf setpts=N/{0}/TB -r {0}", rate)));
    EXPECT_EQ(rows_of(result), clean) << rate;
    EXPECT_THAT(findings_in(result), ElementsAre("rate 0:60"));
    EXPECT_FALSE(result.description.value().pairing.by_time);
  }
  EXPECT_EQ(rows_of(score(altered("other.mp4", "-vf trim=start_frame=3,setpts=N/25/TB -r 25"))),
            without(clean, 0, 3));
}

TEST_F(Timing, GapsInTimeStampsAreFollowedAndLoseOnlyWhatMoved) {
  const Rows clean = rows_as_is(encode("clean.mp4"));
  const RunResult gaps = score(altered("gaps.mkv", "-vf 'select=mod(n\\,20)-3' -fps_mode vfr"));
  EXPECT_EQ(rows_of(gaps), without(without(without(clean, 3, 4), 23, 24), 43, 44));
  EXPECT_THAT(findings_in(gaps), ElementsAre("dropped 3:4", "dropped 23:24", "dropped 43:44"));

  ffmpeg("-i ref -vf loop=9:1:21,setpts=N/30/TB -f yuv4mpegpipe pause");
  const RunResult decimated =
      score(encode("vfr.mkv", "-vf 'select=not(between(n\\,21\\,29))' -fps_mode vfr", "pause"), "pause");
  EXPECT_THAT(findings_in(decimated), ElementsAre("rate 21:30"));
  EXPECT_THAT(coverage_of(decimated), testing::FieldsAre(kFrames, kFrames));
}

TEST_F(Timing, StillFadingPeriodicAndStarvedVideoStaysInStep) {
  for (const std::string filter : {"null", "trim=end_frame=1,loop=59:1,setpts=N/30/TB,noise=alls=8:allf=t",
                                   "fade=in:0:25,fade=out:35:20", "trim=end_frame=8,loop=7:8,setpts=N/30/TB",
                                   "framerate=240:scene=100,setpts=8*PTS,fps=30,trim=end_frame=60"}) {
    ffmpeg("-i ref -vf '" + filter + "' -f yuv4mpegpipe other");
    for (const char* quality : {"-crf 23", "-crf 51", "-crf 45 -s 128x80"}) {
      const RunResult result = score(encode("poor.mp4", quality, "other"), "other");
      EXPECT_THAT(findings_in(result), IsEmpty()) << filter << quality;
      EXPECT_EQ(rows_of(result), rows_as_is("poor.mp4", "other")) << filter << quality;
    }
  }
}

TEST_F(Timing, AFadeHidesNoFault) {
  ffmpeg("-i ref -vf fade=in:0:40 -f yuv4mpegpipe fade");
  EXPECT_THAT(findings_in(score(encode("cut.mp4", "-vf 'select=n-20,setpts=N/30/TB'", "fade"), "fade")),
              ElementsAre("dropped 20:21"));
  const RunResult led = score(encode("led.mp4", "-vf tpad=start=50", "fade"), "fade");
  EXPECT_THAT(findings_in(led), ElementsAre(testing::StartsWith("leader")));
  EXPECT_GT(rows_of(led).at(50).at(0), 30);
}

TEST_F(Timing, FlagsKeepThePairsAsGiven) {
  const Rows clean = rows_as_is(encode("clean.mp4"));
  const Rows given = rows_as_is(edited("trim=start_frame=5"));
  request.pairing.align = Align::warn;
  const RunResult warned = score("edited.mp4");
  EXPECT_EQ(rows_of(warned), given);
  EXPECT_THAT(warned.warnings, testing::Contains(HasSubstr("--align auto")));
  request.pairing = {.inspect = false, .align = Align::off, .offset = Offset{5}};
  EXPECT_EQ(rows_of(score("edited.mp4")), without(clean, 0, 5));
  request.pairing.offset = {-0.5, true};
  EXPECT_EQ(rows_of(score(edited("tpad=start=15"))), clean);
  request.pairing = {.sync_window = 1};
  EXPECT_THAT(findings_in(score(edited("tpad=start=90"))), testing::Contains("unrelated 0:60"));
}

TEST_F(Timing, PipesAreFollowedAsFilesAre) {
  encode("clean.mp4");
  edited("select=n-10,setpts=N/30/TB,tpad=start=35,trim=end_frame=60");
  ffmpeg("-i edited.mp4 -f yuv4mpegpipe edited");
  const std::string scores = "acuity -qn --feature psnr --backend cpu --csv -o - ";
  const std::string expected = shell(scores + "ref edited").out;
  ASSERT_THAT(expected, HasSubstr("\n25,"));
  EXPECT_EQ(shell("cat edited | " + scores + "ref -").out, expected);
  EXPECT_EQ(shell("cat ref | " + scores + "- edited").out, expected);
#ifndef _WIN32  // to Wine, a named pipe of Linux has ended until it gets a writer
  // One program feeds both in turn, so reading either of them ahead alone would wait for ever.
  EXPECT_EQ(shell("mkfifo a b; ffmpeg -v error -y -i ref -i edited -map 0 -f yuv4mpegpipe a -map 1 -f "
                  "yuv4mpegpipe b & " +
                  scores + "a b")
                .out,
            expected);
#endif
}

}  // namespace
}  // namespace acuity::test

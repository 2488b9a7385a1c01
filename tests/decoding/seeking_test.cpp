#include "decoding/decoding.h"

namespace acuity::test {
namespace {

using Seeking = Decoding;

TEST_F(Seeking, StreamsOfAnOldX264DecodeAsFromTheStart) {
  ffmpeg("-f lavfi -i testsrc2=s=128x96:r=30:d=2 -c:v libx264 -threads 1 -preset fast -qp 0 -g 12 new.mp4");
  std::string bytes = folder.read("new.mp4");
  folder.write("old.mp4", bytes.replace(bytes.find("x264 - core ") + 12, 3, "148"));
  const std::vector<std::size_t> whole = pictures("old.mp4");
  ASSERT_NE(part(whole, 50), part(pictures("new.mp4"), 50)) << "the build number must matter for this clip";
  for (const int threads : {1, 4}) {
    options.decoder_threads = threads;
    EXPECT_EQ(read("old.mp4", 50).pictures, part(whole, 50));
  }
}

TEST_F(Seeking, ParameterSetsHoldThoughTheyAreNotRepeated) {
  for (const std::string& name : make_joined_streams()) {
    const std::vector<std::size_t> whole = pictures(name);
    for (const int skipped : {40, 110, 150, 290})
      EXPECT_EQ(read(name, skipped).pictures, part(whole, skipped)) << name << " from " << skipped;
  }
}

TEST_F(Seeking, TheMatricesOfMpeg2HoldThoughTheyAreNotRepeated) {
  std::string matrix = " -intra_matrix 8";
  for (int i = 1; i < 64; ++i) matrix += ",24";
  ffmpeg(fmt::format("-i ref -g 6 -frames:v 12 a.m2v -g 6 -frames:v 6 {0} b.m2v -g 6 {0} c.m2v", matrix));
  // Cuts out each sequence header, up to its group's.
  std::string rest = folder.read("c.m2v");
  for (std::size_t at = 0; (at = rest.find("\0\0\1\xb3", at, 4)) != std::string::npos;)
    rest.erase(at, rest.find("\0\0\1\xb8", at, 4) - at);
  folder.write("all.m2v", folder.read("a.m2v") + folder.read("b.m2v") + rest);
  ffmpeg("-fflags +genpts -i all.m2v -c copy all.mkv");
  EXPECT_EQ(read("all.mkv", 60).pictures, part(pictures("all.mkv"), 60));
}

// FFmpeg stamps a bare stream's packets in the order of decoding.
TEST_F(Seeking, StampsThatIgnoreBFramesDoNotMislead) {
  const std::string x264 =
      " -c:v libx264 -threads 1 -preset superfast -x264opts keyint=12:scenecut=0:bframes=2:b-adapt=0";
  ffmpeg(fmt::format(
      "-i ref {0} closed.h264 {0}:open-gop=1 open.h264 {0}:intra-refresh=1 refresh.h264 {1} a.hevc "
      "{0}:b-pyramid=none -frames:v 12 short.h264 {2} plain.h264",
      x264, kHevc, kPlainH264));
  folder.write("joined.h264", folder.read("short.h264") + folder.read("plain.h264"));
  for (const std::string bare : {"closed.h264", "open.h264", "refresh.h264", "joined.h264", "a.hevc"}) {
    const std::string name = bare + ".mp4";
    ffmpeg(fmt::format("-r 30 -i {} -c copy {}", bare, name));
    const std::vector<std::size_t> whole = pictures(name);
    EXPECT_EQ(open(name)->count_frames(), whole.size()) << name;
    for (int skipped = 36; skipped < 48; ++skipped)
      EXPECT_EQ(read(name, skipped).pictures, part(whole, skipped)) << name << " from " << skipped;
  }
}

TEST_F(Seeking, AnUntaggedPartKeepsTheRangeOfThePartBeforeIt) {
  ffmpeg(fmt::format(
      "-stream_loop 2 -i ref {0} -frames:v 48 a.h264 {0} -frames:v 24 -color_range pc b.h264 {0} c.h264",
      kPlainH264));
  folder.write("all.h264", folder.read("a.h264") + folder.read("b.h264") + folder.read("c.h264"));
  ffmpeg("-r 30 -i all.h264 -c copy all.mp4");
  const std::vector<std::size_t> whole = pictures("all.mp4");
  ASSERT_NE(part(whole, 72), pictures("c.h264")) << "FFmpeg must keep the range for this test";
  EXPECT_EQ(read("all.mp4", 130).pictures, part(whole, 130));
  EXPECT_EQ(
      read("all.mp4", 0, Deinterlace::off, {{.decoders = 3, .frames_ahead = 60, .threads = 1}}).pictures,
      whole);
}

TEST_F(Seeking, TimesCountFromTheFirstFrameAndKeepTheirGapsAfterASkip) {
  ffmpeg(
      fmt::format("-i ref -vf \"select='not(between(n,20,24))'\" -fps_mode passthrough {} a.mp4", kOpenH264));
  ffmpeg("-i a.mp4 -c copy a.mkv -c copy -output_ts_offset 100 a.ts");
  for (const std::string name : {"a.mp4", "a.mkv", "a.ts"}) {
    const Reading whole = read(name);
    ASSERT_THAT(whole.times, SizeIs(kFrames - 5)) << name;
    for (int frame = 0; frame < kFrames - 5; ++frame) {
      EXPECT_NEAR(whole.times[frame], (frame < 20 ? frame : frame + 5) / 30.0, 0.001)
          << name;  // Matroska's tick
    }
    const Reading rest = read(name, 45);
    EXPECT_EQ(rest.times, part(whole.times, 45)) << name;
    EXPECT_EQ(rest.pictures, part(whole.pictures, 45)) << name;
  }
}

TEST_F(Seeking, TimeRunsOnWhereStampsGoBackOrAreMissing) {
  ffmpeg(fmt::format("-i ref {0} a.ts {0} a.h264", kOpenH264));
  folder.write("joined.ts", folder.read("a.ts") + folder.read("a.ts"));
  for (const std::string name : {"joined.ts", "a.h264"}) {
    const Reading rest = read(name, 40);
    ASSERT_THAT(rest.times, SizeIs(name == "a.h264" ? 20 : 80));
    for (int i = 0; i < std::ssize(rest.times); ++i)
      EXPECT_NEAR(rest.times[i], (40 + i) / 30.0, 1e-9) << name;
  }
}

}  // namespace
}  // namespace acuity::test

// Several software decoders on one file.
#include "decoding/decoding.h"

namespace acuity::test {
namespace {

class Splitting : public Decoding {
 protected:
  static constexpr const char* kLong = "-f lavfi -i testsrc2=s=96x64:r=30:d=7";

  // Holds a team's frames to those of one decoder, and returns how many decoders it had.
  int expect_same(const std::string& name, int threads = 1, std::int64_t skipped = 0) {
    options.decoder_threads = 1;
    const Reading alone = read(name, skipped);
    const Reading split =
        read(name, skipped, Deinterlace::off, {{.decoders = 3, .frames_ahead = 60, .threads = threads}});
    EXPECT_THAT(alone.pictures, Not(IsEmpty())) << name;
    EXPECT_EQ(split.pictures, alone.pictures) << name;
    EXPECT_EQ(split.times, alone.times) << name;
    EXPECT_EQ(split.failure, alone.failure) << name;
    EXPECT_EQ(split.info.changes, alone.info.changes) << name;
    return split.info.decoding->gave_up ? 0 : split.info.decoding->decoders;
  }
};

TEST_F(Splitting, GivesTheFramesOfOneDecoder) {
  const std::string closed = " -c:v libx264 -threads 1 -preset superfast -g 20 -bf 3 ";
  ffmpeg(fmt::format("{} {} closed.mp4 {} open.mp4 {} hevc.mp4 {} vp9.mp4", kLong, closed, kOpenH264, kHevc,
                     kVp9));
  for (const std::string codec : {"closed", "open", "hevc", "vp9"}) {
    const std::string other = codec == "vp9" ? ".webm" : ".ts";
    ffmpeg(fmt::format("-i {0}.mp4 -c copy {0}.mkv -c copy {0}{1}", codec, other));
    for (const std::string& name : {codec + ".mp4", codec + ".mkv", codec + other})
      EXPECT_EQ(expect_same(name), 3) << name;
    EXPECT_EQ(expect_same(codec + ".mp4", 6), 3) << codec;
    for (const int skipped : {5, 101}) EXPECT_EQ(expect_same(codec + ".mkv", 1, skipped), 3) << codec;
  }
  // An edit list hides the frames before the cut.
  ffmpeg("-ss 0.5 -i closed.mp4 -c copy cut.mp4");
  EXPECT_EQ(expect_same("cut.mp4"), 3);
}

TEST_F(Splitting, EachDecoderLearnsThatX264WasOld) {
  ffmpeg("-f lavfi -i testsrc2=s=128x96:r=30:d=4 -c:v libx264 -threads 1 -preset fast -qp 0 -g 12 new.mp4");
  std::string bytes = folder.read("new.mp4");
  folder.write("old.mp4", bytes.replace(bytes.find("x264 - core ") + 12, 3, "148"));
  ASSERT_NE(part(pictures("old.mp4"), 36), part(pictures("new.mp4"), 36));
  EXPECT_EQ(expect_same("old.mp4"), 3);
}

TEST_F(Splitting, OneDecoderDoesWhatCannotBeCut) {
  const std::string x264 = " -c:v libx264 -threads 1 -preset superfast ";
  ffmpeg(fmt::format(
      "{0} {1} -g 999 -sc_threshold 0 one_key.mp4 {1} -g 12 -intra-refresh 1 refresh.mp4 {2} a.ts {2} a.h264 "
      "-s 64x48 {2} -output_ts_offset 7 small.ts",
      kLong, x264, kPlainH264));
  folder.write("joined.ts", folder.read("a.ts") + folder.read("a.ts"));
  folder.write("resized.ts", folder.read("a.ts") + folder.read("small.ts"));
  EXPECT_EQ(expect_same("one_key.mp4"), 1);
  EXPECT_EQ(expect_same("a.h264"), 1);
  EXPECT_EQ(expect_same("refresh.mp4"), 0);
  EXPECT_EQ(expect_same("joined.ts"), 0);
  expect_same("resized.ts");
}

TEST_F(Splitting, EachDecoderIsGivenTheParameterSetsThatAreNotRepeated) {
  for (const std::string& name : make_joined_streams()) {
    EXPECT_EQ(expect_same(name), 3) << name;
    EXPECT_EQ(expect_same(name, 1, 130), 3) << name;
  }
}

TEST_F(Splitting, AnIdrPictureOfHevcIsTrustedOnlyWhereItStartsAfresh) {
  const std::string x265 =
      " -c:v libx265 -preset ultrafast -x265-params "
      "log-level=none:keyint=12:scenecut=0:open-gop=0:pools=none";
  ffmpeg(fmt::format("{0} {1} closed.mp4 {1} closed.ts", kLong, x265));
  for (const int threads : {1, 6}) EXPECT_EQ(expect_same("closed.mp4", threads), 3);
  EXPECT_EQ(expect_same("closed.ts"), 3);
  spoil("closed.mp4", 72, "spoilt.mp4");
  expect_same("spoilt.mp4");

  // With no_output_of_prior_pics_flag, a decoder drops the pictures that it has held back.
  std::string bytes = folder.read("closed.mp4");
  const std::size_t unit = position_of("closed.mp4", 72) + 4;
  ASSERT_EQ(bytes[unit] >> 1, 20);
  bytes[unit + 2] |= 0x40;
  folder.write("dropping.mp4", bytes);
  expect_same("dropping.mp4");
}

TEST_F(Splitting, DamageEndsTheClipWhereOneDecoderEndsIt) {
  ffmpeg(fmt::format("{} {} -movflags faststart a.mp4 {} b.mp4", kLong, kPlainH264, kOpenH264));
  const std::string bytes = folder.read("a.mp4");
  folder.write("short.mp4", bytes.substr(0, bytes.size() * 2 / 3));
  std::vector<std::string> names{"short.mp4"};
  // Before, on and after a seam.
  for (const int packet : {70, 72, 73}) {
    names.push_back(fmt::format("spoilt{}.mp4", packet));
    spoil("a.mp4", packet, names.back());
  }
  ffmpeg(
      fmt::format("{} -c:v libx264 -threads 1 -preset superfast -g 12 -bf 3 -sc_threshold 0 c.mp4", kLong));
  spoil("c.mp4", 72, names.emplace_back("reordered.mp4"));
  ffmpeg("-i b.mp4 -c copy -bsf:v \"noise=drop='eq(n,97)'\" lost.mp4");
  names.emplace_back("lost.mp4");
  for (const std::string& name : names) {
    EXPECT_THAT(read(name).failure, HasSubstr("is damaged after frame")) << name;
    for (const int threads : {1, 9}) expect_same(name, threads);
  }
}

}  // namespace
}  // namespace acuity::test

#include "decoding/decoding.h"

namespace acuity::test {
namespace {

class Damage : public Decoding {
 protected:
  // It fails, after no more than `sound` pictures, which are the first of `whole`.
  void expect_damage(const std::string& name, const std::vector<std::size_t>& whole, std::size_t sound) {
    for (const int threads : {1, 4}) {
      options.decoder_threads = threads;
      const Reading reading = read(name);
      EXPECT_THAT(reading.failure, HasSubstr("is damaged")) << name << " on " << threads;
      EXPECT_EQ(reading.pictures, part(whole, 0, reading.pictures.size())) << name;
      EXPECT_LE(reading.pictures.size(), sound) << name;
      EXPECT_GE(reading.pictures.size() + threads + 4, sound) << name;
    }
  }

  // Writes "bad" with one flipped bit in the second half of a packet, in steps of its size over `parts`.
  template <class Check>
  void for_each_flipped_bit(const std::string& name, int packet, std::size_t parts, Check check) {
    const std::size_t first = position_of(name, packet);
    const std::size_t size = position_of(name, packet + 1) - first;
    for (std::size_t at = size / 2; at < size; at += size / parts + 1) {
      std::string bytes = folder.read(name);
      bytes[first + at] ^= 4;
      folder.write("bad", bytes);
      check(at);
    }
  }
};

TEST_F(Damage, AFlippedByteFailsFfv1sChecksum) {
  ffmpeg("-i ref -c:v ffv1 -level 3 -g 1 a.mkv");
  for (const int frame : {0, 30}) {
    std::string bytes = folder.read("a.mkv");
    bytes[position_of("a.mkv", frame) + 200] ^= 1;
    folder.write("bad", bytes);
    expect_damage("bad", pictures("ref"), frame);
  }
}

TEST_F(Damage, ALostReferencePictureIsSeen) {
  const std::string hevc = std::string(kHevc).insert(std::string_view(kHevc).size() - 1, ":bframes=0");
  ffmpeg(fmt::format("-i ref {0} h264.mp4 {0} h264.h264 {1} hevc.mp4 {1} hevc.ts {2} open.mkv", kPlainH264,
                     hevc, kOpenH264));
  for (const std::string name : {"h264.mp4", "h264.h264", "hevc.mp4", "hevc.ts", "open.mkv"}) {
    for (const int lost : {1, 25}) {
      ffmpeg(fmt::format("-i {0} -c copy -bsf:v \"noise=drop='eq(n,{1})'\" {1}{0}", name, lost));
      // With B-frames, packets 1 and 25 hold frames 4 and 28.
      expect_damage(std::to_string(lost) + name, pictures(name), lost);
    }
  }
}

TEST_F(Damage, EveryFrameBeforeTheDamageIsKeptOnAnyNumberOfThreads) {
  ffmpeg(
      "-i ref -c:v libx264 -threads 1 -preset superfast -x264opts keyint=13:scenecut=0:bframes=3:b-adapt=0 "
      "a.mp4");
  const std::vector<std::size_t> whole = pictures("a.mp4");
  // Packets 13 to 21 hold the frames 13, 17, 15, 14, 16, 21, 19, 18 and 20.
  for (const auto& [packet, sound] : {std::pair{1, 1}, {13, 13}, {14, 14}, {15, 14}, {18, 18}}) {
    spoil("a.mp4", packet, "bad");
    for (const int threads : {1, 3, 16}) {
      options.decoder_threads = threads;
      const Reading reading = read("bad");
      EXPECT_THAT(reading.failure, HasSubstr(fmt::format("is damaged after frame {}:", sound - 1))) << packet;
      EXPECT_EQ(reading.pictures, part(whole, 0, sound)) << packet << " on " << threads;
    }
  }
  // Frame 17 is whole, but must not take the place of those before it.
  ffmpeg("-i a.mp4 -c copy -bsf:v \"noise=drop='between(n,15,17)'\" gap.mkv");
  expect_damage("gap.mkv", whole, 14);
}

// FFmpeg reports only some of these, and what it leaves of the picture differs from one run to the next.
TEST_F(Damage, AnHevcSliceThatEndsTooSoonIsSeen) {
  ffmpeg(fmt::format(
      "-f lavfi -i testsrc2=s=320x192:r=30:d=0.2 {} -x265-params log-level=none:keyint=1:wpp=0:ctu=16 a.mp4",
      kHevc));
  int seen = 0;
  for_each_flipped_bit("a.mp4", 3, 80, [&](std::size_t at) {
    options.decoder_threads = 1;
    const Reading alone = read("bad");
    seen += alone.failure.ends_with("a part of a picture is missing") ? 1 : 0;
    options.decoder_threads = 3;
    EXPECT_TRUE(!alone.failure.empty() || read("bad").pictures == alone.pictures) << at;
  });
  EXPECT_GT(seen, 0);
}

TEST_F(Damage, NoPictureIsGivenThatIsPredictedFromAnUnfinishedOne) {
  ffmpeg(
      fmt::format("-f lavfi -i testsrc2=s=320x192:r=30:d=0.5 {} -x265-params "
                  "log-level=none:bframes=3:b-adapt=0:wpp=0:ctu=16 a.mp4",
                  kHevc));
  const std::vector<std::size_t> sound = pictures("a.mp4");
  // The sixth packet has frame 8, and the three after it are shown before it.
  int seen = 0;
  for_each_flipped_bit("a.mp4", 5, 60, [&](std::size_t at) {
    for (const int threads : {1, 3}) {
      options.decoder_threads = threads;
      const Reading reading = read("bad");
      if (!reading.failure.ends_with("a part of a picture is missing")) continue;
      ++seen;
      EXPECT_EQ(reading.pictures, part(sound, 0, 5)) << at << ", " << threads;
    }
  });
  EXPECT_GT(seen, 0);
}

TEST_F(Damage, AnMp4ThatEndsBeforeItsIndexDoesIsSeen) {
  ffmpeg(
      fmt::format("-i ref {0} -movflags faststart a.mp4 -c:v prores -movflags faststart a.mov", kPlainH264));
  for (const std::string name : {"a.mp4", "a.mov"}) {
    folder.write("bad", folder.read(name).substr(0, position_of(name, 30)));
    expect_damage("bad", pictures(name), 30);
    EXPECT_THAT(read("bad", 50).failure, HasSubstr("is damaged"));
    EXPECT_THAT(shell("cat bad | acuity --align off " + name + " -"), testing::Field(&Outcome::code, 234));
  }
}

TEST_F(Damage, AFragmentedMp4ThatEndsInAFragmentsHeaderIsSeen) {
  ffmpeg(fmt::format("-i ref {} -movflags frag_keyframe+empty_moov a.mp4", kPlainH264));
  const std::string bytes = folder.read("a.mp4");
  folder.write("bad", bytes.substr(0, bytes.rfind("moof") + 20));
  expect_damage("bad", pictures("a.mp4"), 48);
}

TEST_F(Damage, AMissingSegmentEndsAPlaylistThere) {
  ffmpeg(fmt::format("-i ref {} -hls_time 0.4 -hls_list_size 0 a.m3u8", kPlainH264));
  const std::vector<std::size_t> whole = pictures("a.m3u8");
  std::filesystem::remove(folder.path("a2.ts"));
  expect_damage("a.m3u8", whole, 24);
  EXPECT_THAT(read("a.m3u8").failure, HasSubstr("a2.ts"));
  // FFmpeg does not even try a segment with a protocol that HLS does not use.
  std::string text = folder.read("a.m3u8");
  folder.write("late.m3u8", text.replace(text.find("a2.ts"), 5, "cache:" + folder.path("a3.ts")));
  EXPECT_THAT(read("late.m3u8").failure, HasSubstr("is damaged"));
  folder.write("first.m3u8", text.replace(text.find("a0.ts"), 5, "cache:" + folder.path("a0.ts")));
  EXPECT_THAT(read("first.m3u8").failure, HasSubstr("--allow_protocols"));
}

TEST_F(Damage, ARecordingThatStartsBetweenKeyFramesCountsFromItsFirstWholePicture) {
  const std::vector<std::pair<std::string, std::string>> kinds{
      {"plain.ts", kPlainH264},
      {"open.ts", kOpenH264},
      {"open.mp4", kOpenH264},
      {"hevc.ts", kHevc},
      {"hevc.mkv", kHevc},
      {"vp9.webm", kVp9},
      {"mpeg2.ts", "-c:v mpeg2video -bf 2 -g 12"},
      {"mpeg4.avi", "-c:v mpeg4 -g 12"},
      {"mpeg4.mkv", "-c:v mpeg4 -bf 2 -g 12"},
      {"refresh.ts",
       "-c:v libx264 -threads 1 -preset superfast -x264opts keyint=12:intra-refresh=1:bframes=0"}};
  for (const auto& [name, codec] : kinds) {
    ffmpeg(fmt::format("-i ref {} {}", codec, name));
    ffmpeg(fmt::format("-i {0} -c copy -bsf:v \"noise=drop='lt(n,5)'\" late_{0}", name));
    const std::vector<std::size_t> whole = pictures(name);
    for (const int threads : {1, 8}) {
      options.decoder_threads = threads;
      const std::vector<std::size_t> late = pictures("late_" + name);
      // An intra refresh takes a further period to pass over the picture.
      EXPECT_GE(late.size(), name == "refresh.ts" ? kFrames - 24 : kFrames - 12) << name;
      EXPECT_EQ(late, part(whole, whole.size() - late.size())) << name;
    }
  }
}

TEST_F(Damage, SoundFilesAreReadWhole) {
  const std::vector<std::pair<std::string, std::string>> kinds{
      {"h264.mp4", kOpenH264},
      {"h264.mkv", kOpenH264},
      {"h264.ts", kOpenH264},
      {"h264.flv", kOpenH264},
      {"h264.avi", kOpenH264},
      {"h264.h264", kOpenH264},
      {"hevc.mov", kHevc},
      {"hevc.ts", kHevc},
      {"vp9.webm", kVp9},
      {"fragments.mp4", std::string(kOpenH264) + "-movflags frag_keyframe+empty_moov"},
      {"mpeg2.ts", "-c:v mpeg2video -bf 2"},
      {"mpeg2.mpg", "-c:v mpeg2video -bf 2"},
      {"mpeg4.avi", "-c:v mpeg4 -bf 2"},
      {"mjpeg.avi", "-c:v mjpeg"},
      {"prores.mov", "-c:v prores"},
      {"ffv1.mkv", "-c:v ffv1 -level 3"},
      {"huffyuv.avi", "-c:v huffyuv"},
      {"v210.mov", "-c:v v210"},
      {"raw.nut", "-c:v rawvideo"},
      {"wmv.wmv", ""}};
  std::string outputs;
  for (const auto& [name, codec] : kinds) outputs += fmt::format(" {} {}", codec, name);
  ffmpeg("-i ref -f lavfi -i sine=d=2" + outputs);
  for (const auto& [name, codec] : kinds) EXPECT_THAT(pictures(name), SizeIs(kFrames)) << name;

  for (const std::string name : {"h264.ts", "hevc.ts", "mpeg2.ts"}) {
    folder.write("joined", folder.read(name) + folder.read(name));
    EXPECT_THAT(pictures("joined"), SizeIs(2 * kFrames)) << name;
  }
  // An edit list hides the frames from an open GOP's key frame up to the cut.
  for (const std::string name : {"h264.mp4", "hevc.mov"}) {
    ffmpeg(fmt::format("-ss 0.59 -i {0} -c copy cut_{0}", name));
    EXPECT_EQ(pictures("cut_" + name), part(pictures(name), 18)) << name;
  }
  // A bare stream has no times that would show the leading pictures of its first GOP.
  ffmpeg("-i h264.ts -c copy -bsf:v \"noise=drop='lt(n,9)'\" cut.h264");
  EXPECT_EQ(pictures("cut.h264"), part(pictures("h264.ts"), 12));
}

}  // namespace
}  // namespace acuity::test

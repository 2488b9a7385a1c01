// Ranges of frames, which must equal the whole run.
#include <random>

#include "run/inspection.h"
#include "support/footage.h"

namespace acuity::test {
namespace {

class Ranges : public Footage {
 protected:
  void expect_pieces_of_the_whole(const std::string& encode, const std::string& reference, int frames) {
    SCOPED_TRACE(encode);
    request.settings.range = {};
    const Rows whole = rows_of(score(encode, reference));
    ASSERT_EQ(whole.rbegin()->first, frames - 1);
    for (int piece = 0; piece < 4; ++piece) {
      const int first = piece == 0 ? frames - 3 : static_cast<int>(random() % frames);
      request.settings.range = {first, first + 5};
      const RunResult result = score(encode, reference);
      EXPECT_EQ(rows_of(result), Rows(whole.lower_bound(first), whole.lower_bound(first + 5))) << first;
      EXPECT_EQ(result.description.value().range.end, std::min(first + 5, frames));
      EXPECT_EQ(result.description.value().reaches_end, first + 5 >= frames);
    }
  }

  std::mt19937 random{3};
};

TEST_F(Ranges, SeekingGivesTheWholeRunsBitsInEveryKindOfFile) {
  request.models.clear();
  request.settings.features = {{"psnr"}, {"motion", {{"motion_five_frame_window", "true"}}}};
  ffmpeg("-stream_loop 4 -i ref -s 128x80 long.y4m");
  encode("open.mp4", "-x264-params open-gop=1:keyint=12:bframes=3:b-adapt=0:scenecut=0", "long.y4m");
  encode("refresh.mp4", "-x264-params intra-refresh=1:keyint=20", "long.y4m");
  ffmpeg(
      "-i long.y4m -c:v libx265 -preset ultrafast -x265-params keyint=10:log-level=none hevc.mkv -c:v "
      "mpeg2video -bf 2 mpeg2.ts -c:v mjpeg intra.mov");
  ffmpeg(
      "-i open.mp4 -c copy open.ts -c copy open.mkv -c copy open.h264 -c copy -movflags frag_keyframe "
      "fragments.mp4");
  for (const char* name : {"open.mp4", "open.ts", "open.mkv", "open.h264", "fragments.mp4", "refresh.mp4",
                           "hevc.mkv", "mpeg2.ts", "intra.mov"}) {
    expect_pieces_of_the_whole(name, "long.y4m", 5 * kFrames);
    EXPECT_EQ(probe_input({folder.path(name)}, {}, true).expected_frames, 5 * kFrames) << name;
  }
  // An edit list hides the frames between the key frame and the cut.
  ffmpeg("-ss 0.5 -i open.mp4 -c copy edited.mp4");
  request.reference.skipped_frames = 15;
  expect_pieces_of_the_whole("edited.mp4", "open.ts", 5 * kFrames - 15);
}

TEST_F(Ranges, FramesLongBeforeTheRangeAreNotDecoded) {
  ffmpeg("-stream_loop 4 -i ref -s 128x80 long.y4m");
  encode("a.mp4", "-crf 5 -g 12 -movflags faststart", "long.y4m");
  ffmpeg("-i a.mp4 -c copy a.ts");
  for (const std::string name : {"a.mp4", "a.ts"}) {
    std::string bytes = folder.read(name);
    // In a transport stream, only within packets that hold nothing but picture data.
    for (std::size_t at = bytes.size() / 188 * 4 / 10 * 188; at < bytes.size() / 2; at += 188) {
      const bool plain = (bytes[at + 1] & 0x40) == 0 && (bytes[at + 3] & 0x20) == 0;
      if (plain || name == "a.mp4") bytes.replace(at + 150, 30, 30, 'Z');
    }
    folder.write("bad", bytes);
    request.settings.range = {};
    EXPECT_NE(score("bad", "long.y4m").failure, std::nullopt) << name;
    request.settings.range = {280, 290};
    EXPECT_EQ(rows_of(score("bad", "long.y4m")), rows_of(score(name, "long.y4m"))) << name;
  }
}

TEST_F(Ranges, PairingByTimeAndByPicturesDoesNotDependOnTheRange) {
  expect_pieces_of_the_whole(encode("slow.mp4", "-vf fps=25"), "ref", kFrames);
  expect_pieces_of_the_whole(encode("cut.mp4", "-vf 'select=not(eq(n\\,7)),setpts=N/30/TB'"), "ref", kFrames);
}

TEST_F(Ranges, TheCommandLogsAbsoluteNumbersAndRefusesARangeBeyondTheEnd) {
  const std::string log = shell("acuity ref ref --frames 57: --json -o -").out;
  EXPECT_THAT(log, testing::HasSubstr("\"frameNum\": 57,"));
  EXPECT_THAT(log, testing::HasSubstr(R"("range": {"first": 57, "end": 60, "reaches_end": true)"));
  EXPECT_THAT(shell("acuity ref ref --frames 60:70"),
              testing::FieldsAre(234, "", testing::HasSubstr("ends before frame 60")));
}

}  // namespace
}  // namespace acuity::test

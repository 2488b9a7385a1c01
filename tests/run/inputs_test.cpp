// Files as people have them, and the right answer for each.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/footage.h"

namespace acuity::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

class Inputs : public Footage {
 protected:
  // A lossless copy of the clean encode with one thing changed, so that any difference is Acuity's.
  std::string altered(const std::string& name, const std::string& arguments) const {
    return encode(name, "-crf -1 -qp 0 -preset ultrafast " + arguments, "clean.mp4");
  }

  static std::vector<std::string> kinds_of(const RunResult& result) {
    std::vector<std::string> kinds;
    for (const Conversion& conversion : result.description.value().conversions)
      kinds.push_back(conversion.kind);
    return kinds;
  }
};

TEST_F(Inputs, ContainersAndPipesGiveTheSameScores) {
  encode("ref.mp4", "-vf setpts=N*1001/24000/TB -r 24000/1001 -crf 10");
  encode("a.mp4", "-crf 28", "ref.mp4");
  ffmpeg(
      "-i a.mp4 -c copy a.mkv -c copy a.ts -c copy -f matroska misnamed.y4m -c copy a.m3u8 -f yuv4mpegpipe "
      "a.y4m");
  const RunResult mp4 = score("a.mp4", "ref.mp4");
  ASSERT_EQ(mp4.scores.rows(), kFrames);
  for (const char* copy : {"a.mkv", "a.ts", "misnamed.y4m", "a.m3u8", "a.y4m"}) {
    const RunResult result = score(copy, "ref.mp4");
    EXPECT_EQ(rows_of(result), rows_of(mp4)) << copy;
    EXPECT_THAT(result.warnings, IsEmpty()) << copy;
    EXPECT_EQ(result.failure, std::nullopt);
  }
  EXPECT_THAT(shell("cat a.ts | acuity -q --backend cpu ref.mp4 -"),
              testing::FieldsAre(0, fmt::format("vmaf_v0.6.1: {:.6f}\n", vmaf_of(mp4)), ""));
}

TEST_F(Inputs, RangeDepthAndChromaAreMatched) {
  const double clean = vmaf_of(score(encode("clean.mp4")));
  for (const auto& [arguments, kind] : std::map<std::string, std::string>{{"-pix_fmt yuvj420p", "range"},
                                                                          {"-pix_fmt yuv420p10le", "depth"},
                                                                          {"-pix_fmt yuv422p", "chroma"}}) {
    const RunResult result = score(altered("other.mp4", "-sws_flags accurate_rnd " + arguments));
    EXPECT_NEAR(vmaf_of(result), clean, 0.5) << kind;
    EXPECT_THAT(kinds_of(result), ElementsAre(kind));
    EXPECT_THAT(result.warnings, IsEmpty());
  }
  EXPECT_THAT(shell("acuity ref other.mp4").out, HasSubstr("converted the encode: full to limited range\n"));
}

TEST_F(Inputs, RareChromaLayoutsAreNamedAsStored) {
  for (const auto& [layout, name] : {std::pair{"411", "4:1:1"}, {"410", "4:1:0"}, {"440", "4:4:0"}}) {
    encode("rare.mkv", fmt::format("-frames:v 2 -c:v ffv1 -pix_fmt yuv{}p", layout));
    EXPECT_THAT(shell("acuity ref rare.mkv").out,
                HasSubstr(fmt::format("converted the encode: {} to 4:2:0\n", name)));
  }
}

TEST_F(Inputs, ScaledScoresAreThoseOfFfmpegsScaleFilter) {
  request.settings.features = {{"psnr"}};
  request.frame_limit = 4;
  encode("small.mp4", "-s 150x94 -frames:v 4");
  encode("deep.mp4", "-vf scale=150:94:out_range=pc -frames:v 4 -pix_fmt yuv444p10le -color_range pc");
  const auto scaled = [&](const std::string& name, const std::string& filter, const char* pixels) {
    ffmpeg(fmt::format(
        "-i {} -frames:v 4 -vf scale={}+accurate_rnd+bitexact:out_range=tv,format={} -strict -1 {}.y4m", name,
        filter, pixels, name));
    return name + ".y4m";
  };
  const std::string size = fmt::format("{}:{}:flags=bicubic", format.width, format.height);
  EXPECT_EQ(rows_of(score("small.mp4")), rows_of(score(scaled("small.mp4", size, "yuv420p"))));
  EXPECT_EQ(rows_of(score("deep.mp4")), rows_of(score(scaled("deep.mp4", size, "yuv420p10le"))));
  const Rows piped = rows_of(score(scaled("small.mp4", "301:201:flags=lanczos", "yuv420p"),
                                   scaled("ref", "301:201:flags=lanczos", "yuv420p")));
  request.matching = {.display = DisplaySize{301, 201}, .scaler = "lanczos"};
  EXPECT_EQ(rows_of(score("small.mp4")), piped);
}

TEST_F(Inputs, RotationTagsAreObeyed) {
  request.settings.features = {{"psnr"}};
  request.frame_limit = 3;
  const Rows clean = rows_of(score(encode("clean.mp4", "-frames:v 3")));
  // The matrix of the track header, as its entries a, b, c and d, and the filter that it undoes.
  const std::map<std::string, std::array<int, 4>> cases{{"transpose=cclock", {0, 1, -1, 0}},
                                                        {"transpose=clock", {0, -1, 1, 0}},
                                                        {"hflip,vflip", {-1, 0, 0, -1}},
                                                        {"hflip", {-1, 0, 0, 1}},
                                                        {"transpose=cclock_flip", {0, 1, 1, 0}}};
  for (const auto& [filter, matrix] : cases) {
    std::string bytes = folder.read(altered("turned.mp4", "-vf " + filter));
    for (int i = 0; i < 4; ++i) {
      const std::size_t at = bytes.rfind("tkhd") + 44 + 4 * (i + i / 2);
      bytes.replace(at, 2, {matrix[i] < 0 ? '\xff' : '\0', static_cast<char>(matrix[i])});
    }
    folder.write("turned.mp4", bytes);
    const RunResult result = score("turned.mp4");
    EXPECT_EQ(rows_of(result), clean) << filter;
    EXPECT_THAT(kinds_of(result), ElementsAre("orientation"));
  }
}

TEST_F(Inputs, ASizeMayChangeInMidStream) {
  encode("first.ts", "-frames:v 30");
  encode("second.ts", "-vf trim=start_frame=30,setpts=N/30/TB -s 128x80");
  folder.write("joined.ts", folder.read("first.ts") + folder.read("second.ts"));
  const RunResult joined = score("joined.ts");
  EXPECT_EQ(joined.failure, std::nullopt);
  EXPECT_THAT(joined.description.value().conversions,
              ElementsAre(Field(&Conversion::from, "128x80 yuv420p from frame 30")));
  request.reference.skipped_frames = 30;
  EXPECT_EQ(rows_of(joined).at(45), rows_of(score("second.ts")).at(15));
}

TEST_F(Inputs, DamageEndsTheRunAndKeepsTheSoundFrames) {
  request.models.clear();
  request.settings.features = {{"psnr"}};
  const Rows clean = rows_of(score(encode("a.mp4", "-movflags faststart -g 12")));
  ffmpeg("-i a.mp4 -c copy a.ts -c copy a.mkv");
  for (const std::string name : {"a.ts", "a.mkv", "a.mp4"}) {
    const std::string whole = folder.read(name);
    std::string garbled = whole;
    for (std::size_t at = whole.size() / 2; at < whole.size() * 6 / 10; at += 7) garbled[at] = '\x5a';
    for (const std::string& bytes : {whole.substr(0, whole.size() / 2 | 1), garbled}) {
      folder.write("bad", bytes);
      const RunResult result = score("bad");
      EXPECT_THAT(result.failure, testing::Optional(HasSubstr("is damaged after frame"))) << name;
      EXPECT_GT(result.scores.rows(), 10) << name;
      EXPECT_THAT(rows_of(result), testing::IsSubsetOf(clean)) << name;
    }
  }
  // Whole packets are lost, as on a network.
  const std::string stream = folder.read("a.ts");
  folder.write("bad", std::string(stream).erase(stream.size() / 188 / 2 * 188, 20 * 188));
  EXPECT_THAT(score("bad").failure, testing::Optional(HasSubstr("is damaged")));
  EXPECT_THAT(shell("acuity ref bad -o log.json"),
              testing::FieldsAre(234, HasSubstr("incomplete: "), HasSubstr("damaged")));
  EXPECT_EQ(nlohmann::json::parse(folder.read("log.json"))["acuity"]["complete"], false);
}

TEST_F(Inputs, RawFlagsApplyOnlyToRawVideoThatFits) {
  const Rows clean = rows_of(score(encode("a.mp4")));
  ffmpeg("-i a.mp4 -c copy a.h264 -i ref -map 1 -f rawvideo ref.yuv");
  request.open.raw_format = format;
  EXPECT_EQ(rows_of(score("a.mp4", "ref.yuv")), clean);
  EXPECT_EQ(rows_of(score("a.h264", "ref.yuv")), clean);
  EXPECT_THAT(
      shell(fmt::format("acuity a.mp4 ref.yuv -w {} -h {} -p 420 -b 8", format.width + 2, format.height)),
      testing::FieldsAre(234, "", HasSubstr("bytes of 'ref.yuv' are")));
  folder.write("cif.yuv", std::string(352 * 288 * 3 / 2, 'x'));
  EXPECT_THAT(shell("acuity cif.yuv cif.yuv -w 320 -h 240 -p 420 -b 8").err,
              HasSubstr("these would fit: 352x288 4:2:0 8-bit"));
}

TEST_F(Inputs, OnlyRealVideoIsScored) {
  const Rows clean = rows_of(score(encode("a.mp4")));
  ffmpeg("-i ref -frames:v 1 cover.png");
  ffmpeg(
      "-i cover.png -i a.mp4 -f lavfi -i sine=d=1 -map 2 tone.m4a "
      "-map 2 -map 0 -c:v copy -disposition:v attached_pic song.flac "
      "-map 0 -map 1 -c copy -disposition:0 attached_pic tagged.mp4 -map 0 -map 1 -c copy track.mkv");
  EXPECT_EQ(rows_of(score("tagged.mp4")), clean);
  EXPECT_EQ(rows_of(score("track.mkv")), clean);
  EXPECT_THAT(score("tone.m4a").failure, testing::Optional(HasSubstr("has no video, only audio")));
  EXPECT_THAT(score("song.flac").failure, testing::Optional(HasSubstr("only audio and cover art")));
  EXPECT_THAT(score("").failure, testing::Optional(HasSubstr("Is a directory")));

  request.frame_limit = 1;
  const RunResult image = score("cover.png");
  EXPECT_THAT(kinds_of(image), Contains("colour"));
  EXPECT_GT(vmaf_of(image), 90);
}

TEST_F(Inputs, OddNamesWorkAndStayText) {
  const std::string name = "pipe:1 \"it's\" <é&映像>%d.mp4";
  folder.write(name, folder.read(encode("a.mp4", "-frames:v 2")));
  folder.write("\xff.mp4", folder.read("a.mp4"));
  const Outcome outcome =
      shell("for log in log.json log.xml; do acuity --frame_cnt 2 ref pipe* \xff.mp4 -o $log || exit; done");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(name));
  const std::string stem = name.substr(0, name.size() - 4);
  EXPECT_EQ(nlohmann::json::parse(folder.read("log." + stem + ".json"))["acuity"]["distorted"]["path"], name);
  EXPECT_EQ(nlohmann::json::parse(folder.read("log.\xff.json"))["acuity"]["distorted"]["path"], "\\xff.mp4");
  EXPECT_THAT(folder.read("log." + stem + ".xml"), HasSubstr("&lt;é&amp;映像&gt;%d.mp4\""));
}

TEST_F(Inputs, AsTheyAreTagsThatDifferAreWarnedOf) {
  request.pairing = {.inspect = false, .align = Align::off};
  request.frame_limit = 2;
  encode("sdr.mp4", "-frames:v 2 -colorspace bt709");
  encode("odd.mp4", "-frames:v 2 -colorspace bt2020nc -color_trc smpte2084 -flags +ildct -vf setsar=2");
  EXPECT_THAT(score("odd.mp4", "sdr.mp4").warnings,
              ElementsAre(HasSubstr("HDR (pq)"), HasSubstr("interlaced"), HasSubstr("aspect"),
                          HasSubstr("matrices")));
}

TEST_F(Inputs, AddressesNeedAFlag) {
  encode("a.ts", "-frames:v 2");
  // Protocols that read a local file, so that even a broken guard opens no connection.
  const std::string address = "cache://" + folder.path("a.ts");
  folder.write("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\ncache:" + folder.path("a.ts") +
                                "\n#EXT-X-ENDLIST\n");
  EXPECT_THAT(score("list.m3u8").failure, testing::Optional(HasSubstr("--allow_protocols")));
  EXPECT_THAT(shell("acuity a.ts " + address), testing::FieldsAre(255, "", HasSubstr("--allow_protocols")));
  EXPECT_THAT(shell("acuity a.ts " + address + " --allow_protocols cache").out, HasSubstr("2 frames"));
}

TEST_F(Inputs, CalledAsVmafItWarnsInsteadOfConverting) {
  std::string retagged = folder.read("ref");
  folder.write(
      "retagged",
      retagged.replace(retagged.find("F30:1"), 5, "F25:1").insert(retagged.find('\n'), " XCOLORRANGE=FULL"));
  const Outcome outcome = shell("vmaf -q -r ref -d retagged");
  EXPECT_EQ(outcome.out, shell("vmaf -q -r ref -d ref").out);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("would convert"), HasSubstr("would pair them by time")));
}

TEST_F(Inputs, RawAndY4mNeedNoLibav) {
  encode("a.mp4", "-frames:v 1");
  EXPECT_EQ(shell("ACUITY_MODULE_DIR=absent acuity ref ref --score_bitdepth 10").code, 0);
  EXPECT_THAT(shell("ACUITY_MODULE_DIR=absent acuity ref a.mp4"),
              testing::FieldsAre(255, "", HasSubstr("needs FFmpeg's libraries")));
}

}  // namespace
}  // namespace acuity::test

#include "decoding/decoding.h"

namespace acuity::test {
namespace {

std::string four_bytes(std::size_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

// For an MP4 with one track and its index at the end.
std::string with_clean_aperture(std::string mp4, int width, int height, int x_offset, int y_offset) {
  std::string box = four_bytes(40) + "clap";
  for (const int number : {width, height, x_offset, y_offset}) box += four_bytes(number) + four_bytes(1);
  std::size_t at = mp4.rfind("moov");
  for (const char* const parent : {"moov", "trak", "mdia", "minf", "stbl", "stsd", "avc1"}) {
    at = mp4.find(parent, at);
    std::size_t size = 0;
    for (const char byte : mp4.substr(at - 4, 4)) size = size << 8 | static_cast<std::uint8_t>(byte);
    mp4.replace(at - 4, 4, four_bytes(size + box.size()));
  }
  return mp4.insert(mp4.find("avcC", at) - 4, box);
}

using Containers = Decoding;

TEST_F(Containers, TheMainStreamGoesBeforeAPreviewOrAPoster) {
  const std::vector<std::size_t> main = pictures(encode("main.mp4"));
  encode("small.mp4", "-s 48x32");
  encode("teaser.mp4", "-frames:v 10");
  encode("poster.mp4", "-frames:v 1 -s 192x128");
  ffmpeg("-i ref -frames:v 1 -s 192x128 -c:v png cover.mp4");
  for (const std::string first : {"small", "teaser", "poster", "cover"}) {
    const bool in_ts = first == "small";
    ffmpeg(fmt::format("-i {0}.mp4 -i main.mp4 {1} both.mp4 {1} both.mkv {2}", first, "-map 0 -map 1 -c copy",
                       in_ts ? "-map 0 -map 1 -c copy both.ts" : ""));
    for (const std::string name : {"both.mp4", "both.mkv", in_ts ? "both.ts" : "both.mp4"}) {
      EXPECT_EQ(pictures(name), main) << first << " in " << name;
      EXPECT_EQ(read(name).info.stream, 1);
    }
  }
  EXPECT_FALSE(read("main.mp4").info.stream);
  EXPECT_TRUE(read("main.mp4").info.is_one_file);
}

TEST_F(Containers, StreamsThatCannotBeToldApartNeedAChoice) {
  encode("good.mp4");
  encode("poor.mp4", "-crf 45");
  encode("large.mp4", "-frames:v 10 -s 192x128");
  ffmpeg(
      "-i good.mp4 -i poor.mp4 -i large.mp4 -map 0 -map 1 -c copy twins.mkv -map 2 -map 0 -c copy short.mp4 "
      "-map 0 -map 1 -c copy -disposition:0 0 -disposition:1 default flagged.mkv");
  EXPECT_THAT(read("twins.mkv").failure, HasSubstr("--stream_dist"));
  EXPECT_THAT(read("short.mp4").failure, HasSubstr("0 (h264 192x128, 0.3 s), 1 (h264 96x64, 2.0 s)"));
  const std::vector<std::size_t> poor = pictures("poor.mp4");
  EXPECT_EQ(pictures("flagged.mkv"), poor);
  options.stream = 1;
  EXPECT_EQ(pictures("twins.mkv"), poor);
  EXPECT_EQ(read("twins.mkv", 40).pictures, part(poor, 40));
  EXPECT_THAT(read("good.mp4").failure, HasSubstr("has no video stream 1"));
  EXPECT_THAT(read("ref").failure, HasSubstr("has no video stream 1"));
}

TEST_F(Containers, TheirCropIsApplied) {
  encode("a.mp4");
  ffmpeg(
      fmt::format("-i a.mp4 -vf crop=80:56:12:2 {0} clap.y4m -vf crop=92:56:4:0 {0} margins.y4m "
                  "-c copy -aspect 2 -write_crc32 0 a.mkv",
                  kY4m));
  folder.write("clap.mp4", with_clean_aperture(folder.read("a.mp4"), 80, 56, 4, -2));
  // DisplayWidth and DisplayHeight become PixelCropBottom and PixelCropLeft.
  std::string mkv = folder.read("a.mkv");
  mkv.replace(mkv.find("\x54\xb0\x81"), 4, "\x54\xaa\x81\x08");
  folder.write("margins.mkv", mkv.replace(mkv.find("\x54\xba\x81"), 4, "\x54\xcc\x81\x04"));
  for (const auto& [name, right] : {std::pair("clap.mp4", "clap.y4m"), {"margins.mkv", "margins.y4m"}}) {
    EXPECT_EQ(pictures(name), pictures(right)) << name;
    EXPECT_EQ(read(name).info.uncropped, (PictureSize{96, 64})) << name;
  }
  EXPECT_FALSE(read("a.mp4").info.uncropped);
}

TEST_F(Containers, TheLibrariesTellTheirVersions) {
  for (const char* const library : {"libavcodec", "libavfilter", "libavformat", "libavutil", "libswscale"}) {
    EXPECT_THAT(find_libav()->versions()[library],
                testing::MatchesRegex("[1-9][0-9]*\\.[0-9]+\\.1[0-9][0-9]"));
  }
}

TEST_F(Containers, ColourComesFromTheContainerWhereTheStreamLeavesItOpen) {
  const std::string source = "-f lavfi -i testsrc2=s=96x64 -frames:v 3 ";
  const std::string as_hdr10 = " -c copy -color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc ";
  const auto colour_in = [this](const std::string& name) {
    const Colour colour = open(name)->info().colour;
    return std::tuple(colour.primaries, colour.transfer, colour.matrix);
  };
  for (const char* const codec : {kPlainH264, kHevc, kVp9, " -c:v libaom-av1 -cpu-used 8 "}) {
    ffmpeg(source + codec + "plain.mkv");
    ffmpeg(fmt::format("-i plain.mkv {0} tagged.mp4 {0} tagged.mkv", as_hdr10));
    for (const char* const name : {"tagged.mp4", "tagged.mkv"})
      EXPECT_EQ(colour_in(name), std::tuple(Primaries::bt2020, Transfer::pq, Matrix::bt2020))
          << codec << name;
  }
  ffmpeg(source + kHevc + "-color_trc arib-std-b67 plain.mkv");
  ffmpeg("-i plain.mkv" + as_hdr10 + "tagged.mp4");
  EXPECT_EQ(colour_in("tagged.mp4"), std::tuple(Primaries::bt2020, Transfer::hlg, Matrix::bt2020));
}

}  // namespace
}  // namespace acuity::test

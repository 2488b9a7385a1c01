#include "decoding/decoding.h"

namespace acuity::test {
namespace {

using Images = Decoding;

TEST_F(Images, APatternGivesItsFilesInOrderFromAnyFirstNumber) {
  for (const std::string kind : {"png", "tif", "dpx", "jpg", "exr"}) {
    ffmpeg("-i ref -frames:v 4 -start_number 998 shot_%03d." + kind);
    std::vector<std::size_t> singly;
    std::vector<std::string> files;
    for (const int number : {998, 999, 1000, 1001}) {
      const std::string name = fmt::format("shot_{}.{}", number, kind);
      singly.push_back(pictures(name).at(0));
      files.push_back(folder.joined(name));
    }
    const std::string pattern = "shot_%03d." + kind;
    const Reading reading = read(pattern);
    EXPECT_EQ(reading.pictures, singly) << kind;
    EXPECT_FALSE(reading.info.rate);
    EXPECT_FALSE(reading.info.is_one_file);
    EXPECT_EQ(reading.info.expected_frames, 4);
    EXPECT_EQ(reading.info.parts, files);
    EXPECT_EQ(local_files_of(folder.path(pattern)), files);
    EXPECT_TRUE(UnreadInput(folder.path(pattern), {}, nullptr).can_reopen());
  }
}

TEST_F(Images, ASequenceHasThePicturesOfAVideoOfItsImagesAndSeeks) {
  ffmpeg("-i ref %d.png");
  ffmpeg("-i %d.png -c copy a.mov");
  const std::vector<std::size_t> whole = pictures("a.mov");
  EXPECT_EQ(pictures("%d.png"), whole);
  EXPECT_EQ(open("%d.png")->skip(1000), kFrames);
  folder.write("20.png", "no image");
  EXPECT_THAT(read("%d.png").failure, HasSubstr("is damaged"));
  EXPECT_EQ(read("%d.png", 40).pictures, part(whole, 40));
}

TEST_F(Images, AGapIsNamedAndARealFileGoesBeforeAPattern) {
  ffmpeg("-i ref -frames:v 5 %04d.png");
  EXPECT_THAT(read("%03d.png").failure, HasSubstr("no file matches"));
  std::filesystem::remove(folder.path("0003.png"));
  EXPECT_THAT(read("%04d.png").failure, HasSubstr("0003.png' is missing"));
  folder.write("%04d.png", folder.read("0005.png"));
  EXPECT_EQ(pictures("%04d.png"), pictures("0005.png"));
  EXPECT_THAT(local_files_of(folder.path("%04d.png")), IsEmpty());
}

TEST_F(Images, JoinedTiffAndExrImagesAreSplitInFilesAndPipes) {
  for (const std::string kind : {"tif", "exr"}) {
    ffmpeg("-i ref -frames:v 5 %d." + kind);
    shell(fmt::format("cat ?.{0} > joined_{0}", kind));
    EXPECT_EQ(pictures("joined_" + kind), pictures("%d." + kind));
    EXPECT_THAT(shell(fmt::format("cat ?.{0} | acuity --align off %d.{0} -", kind)),
                testing::FieldsAre(0, HasSubstr("5 frames"), testing::_));
    const std::string bytes = folder.read("joined_" + kind);
    folder.write("cut", bytes.substr(0, bytes.size() * 9 / 10));
    EXPECT_THAT(read("cut").failure, HasSubstr("is damaged")) << kind;
  }
}

TEST_F(Images, SamplesThatSpellTiffsSignatureDoNotEndAnImage) {
  std::string samples;
  while (samples.size() < 2 * 32 * 32) samples += std::string("II*\0", 4);
  folder.write("raw", samples);
  ffmpeg("-f rawvideo -pix_fmt gray -s 32x32 -i raw -c:v tiff -compression_algo raw -f image2pipe joined");
  EXPECT_THAT(pictures("joined"), SizeIs(2));
}

TEST_F(Images, TheLinearLightOfExrGetsTheSrgbCurve) {
  const std::vector<float> mid_grey(3 * 16 * 16, 0.18F);
  folder.write("raw", {reinterpret_cast<const char*>(mid_grey.data()), mid_grey.size() * sizeof(float)});
  ffmpeg("-f rawvideo -pix_fmt gbrpf32le -s 16x16 -i raw -format float float.exr -format half half.exr");
  for (const std::string name : {"float.exr", "half.exr"}) {
    const std::unique_ptr<Source> source = open(name);
    PictureBuffer buffer(source->info().format);
    make_converter(source->info(), {.format = buffer.format(), .reading = reading_of(source->info())})
        ->convert(source->next(), buffer.writable());
    // 1.055 * 0.18^(1/2.4) - 0.055 is 0.4614. In limited range at 8 bits that is 117.0, and 0.18 is 55.4.
    EXPECT_NEAR(buffer.view()[0].row<std::uint16_t>(8)[8] / 256.0, 117.0, 0.5) << name;
  }
}

TEST_F(Images, AnImageOfTilesIsRefused) {
  ffmpeg("-i ref -frames:v 1 -cpu-used 8 a.avif");
  EXPECT_THAT(pictures("a.avif"), SizeIs(1));
  std::string bytes = folder.read("a.avif");
  folder.write("grid.avif", bytes.replace(bytes.find("av01", bytes.find("infe")), 4, "grid"));
  EXPECT_THAT(read("grid.avif").failure, HasSubstr("made of tiles"));
}

}  // namespace
}  // namespace acuity::test

#include "core/refusal.h"
#include "input/input_pair.h"
#include "input/scratch_folder.h"
#include "input/test_clip.h"

namespace acuity::test {
namespace {

class PairTest : public testing::Test {
 protected:
  InputPair open(const std::string& reference, const std::string& distorted) {
    request.reference.path = folder.write("ref", reference);
    request.distorted.path = folder.write("dis", distorted);
    return open_pair(request, [this](const std::string& warning) { warnings.push_back(warning); });
  }

  ScratchFolder folder;
  PairRequest request;
  std::vector<std::string> warnings;
};

TEST_F(PairTest, RawAndY4mMix) {
  const TestClip clip{{10, 6, 10}};
  request.raw_format = clip.format;
  const InputPair pair = open(clip.raw(), clip.y4m());
  for (Source* source : {pair.reference.get(), pair.distorted.get()}) {
    TestPicture picture(clip.format);
    source->next()(picture.view);
    EXPECT_EQ(picture.first_fault(clip, 0), "");
  }
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(PairTest, AnyDifferenceInFormatIsRefused) {
  for (const Format& other :
       {Format{62, 64}, Format{64, 62}, Format{64, 64, 10}, {64, 64, 8, Chroma::yuv422}}) {
    EXPECT_THAT(([&] {
                  open(TestClip{{64, 64}}.y4m(), TestClip{other}.y4m());
                }),
                is_refused(ErrorKind::input, "dis' is " + to_string(other)));
  }
}

TEST_F(PairTest, MissingFilesAndFoldersAreNamed) {
  request.reference.path = folder.path("absent");
  EXPECT_THAT([&] { (void)open_pair(request, {}); }, is_refused(ErrorKind::input, "absent': No such file"));
  request.reference.path = folder.path();
  EXPECT_THAT([&] { (void)open_pair(request, {}); }, is_refused(ErrorKind::input, "Is a directory"));
}

TEST_F(PairTest, TheShallowerInputIsShiftedLeftWhenAsked) {
  request.match_depths = true;
  const TestClip deep{{37, 5, 12}};
  for (const int bits : {8, 10}) {
    const TestClip shallow{{37, 5, bits}};
    const InputPair pair = bits == 8 ? open(shallow.y4m(), deep.y4m()) : open(deep.y4m(), shallow.y4m());
    Source& shifted = bits == 8 ? *pair.reference : *pair.distorted;
    ASSERT_EQ(shifted.info().format, deep.format);
    TestPicture picture(deep.format, 6);
    ASSERT_TRUE(shifted.skip());
    shifted.next()(picture.view);
    EXPECT_EQ(
        picture.first_fault([&](int p, int x, int y) { return shallow.sample(1, p, x, y) << (12 - bits); }),
        "");
    EXPECT_THAT(warnings.back(), testing::HasSubstr(fmt::format("from {} to 12 bits", bits)));
  }
}

TEST_F(PairTest, GreyGetsNeutralChroma) {
  for (const int bits : {8, 10}) {
    const TestClip grey{{9, 7, bits, Chroma::grey}};
    const TestClip colour{{9, 7, bits}};
    EXPECT_TRUE(open(grey.y4m(), grey.y4m()).grey);
    const InputPair pair = open(grey.y4m(), colour.y4m());
    EXPECT_FALSE(pair.grey);
    ASSERT_EQ(pair.reference->info().format, colour.format);
    TestPicture picture(colour.format, 2);
    pair.reference->next()(picture.view);
    const int middle = bits == 8 ? 128 : 512;
    EXPECT_EQ(
        picture.first_fault([&](int p, int x, int y) { return p == 0 ? grey.sample(0, 0, x, y) : middle; }),
        "");
  }
}

TEST_F(PairTest, ExpectsTheFramesThatBothHaveWithinTheLimit) {
  const std::string nine = TestClip{{4, 4}, 9}.y4m();
  const std::string seven = TestClip{{4, 4}, 7}.y4m();
  EXPECT_EQ(open(nine, seven).expected_frames, 7);
  request.reference.skipped_frames = 4;
  EXPECT_EQ(open(nine, seven).expected_frames, 5);
  request.frame_limit = 2;
  EXPECT_EQ(open(nine, seven).expected_frames, 2);
}

}  // namespace
}  // namespace acuity::test

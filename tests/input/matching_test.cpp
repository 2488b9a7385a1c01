#include "input/matching.h"

#include "core/refusal.h"
#include "input/open_source.h"
#include "input/test_clip.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

class Matching : public testing::Test {
 protected:
  Match match(SourceInfo reference, SourceInfo encode) {
    reference.name = "'ref'";
    encode.name = "'dis'";
    return match_inputs(
        reference, encode, rules, [this](const std::string& text) { warnings.push_back(text); },
        {reading_of(reference), reading_of(encode)}, false);
  }

  // The clip's second frame, converted.
  std::unique_ptr<TestPicture> convert(const TestClip& clip, const Format& format) const {
    const auto source = open_source(InputFile::open(folder.write("clip", clip.y4m())), {}, {});
    auto picture = std::make_unique<TestPicture>(format, 6);
    EXPECT_EQ(source->skip(1), 1);
    make_converter(source->info(), {.format = format})->convert(source->next(), picture->view);
    return picture;
  }

  static std::string listed(const Match& match) {
    std::string text;
    for (const Conversion& c : match.conversions) {
      text += fmt::format("{} {} to {}; ", c.of_reference ? "ref" : "dis", c.from, c.to);
    }
    return text;
  }

  ScratchFolder folder;
  MatchRules rules;
  std::vector<std::string> warnings;
};

TEST_F(Matching, TheEncodeTakesTheReferencesShapeAndBothTheDeeperDepth) {
  const Match result =
      match({.format = {64, 36, 8, Chroma::yuv422}}, {.format = {32, 18, 10}, .colour = {Range::full}});
  EXPECT_EQ(result.encode.format, (Format{64, 36, 10, Chroma::yuv422}));
  EXPECT_EQ(listed(result),
            "ref 8-bit to 10-bit; dis 32x18 to 64x36 (bicubic); dis 4:2:0 to 4:2:2; dis full to limited; ");
  EXPECT_EQ(listed(match({.format = {64, 36}, .colour = {Range::full}},
                         {.format = {64, 36}, .colour = {Range::full}})),
            "");
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Matching, WarnsOfWhatItLeaves) {
  match({.format = {720, 480}, .sample_aspect = Fraction{32, 27}}, {.format = {1280, 720}});
  match({.format = {720, 480}, .colour = {.matrix = Matrix::bt709}, .sample_aspect = Fraction{32, 27}},
        {.format = {360, 240}});
  EXPECT_THAT(warnings, testing::IsEmpty());
  match({.format = {1280, 720}, .colour = {.matrix = Matrix::bt709}},
        {.format = {640, 480}, .colour = {.matrix = Matrix::bt601}});
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("'ref' is 1.78:1 and 'dis' is 1.33:1"),
                                             testing::HasSubstr("'ref' is bt709 and 'dis' is bt601")));
}

TEST_F(Matching, WithoutConversionAnyDifferenceInFormatIsRefused) {
  rules.convert = false;
  for (const Format& other :
       {Format{62, 64}, Format{64, 62}, Format{64, 64, 10}, {64, 64, 8, Chroma::yuv422}}) {
    EXPECT_THAT(([&] {
                  match({.format = {64, 64}}, {.format = other});
                }),
                is_refused(ErrorKind::input, "dis' is " + to_string(other)));
  }
  rules.match_depths = true;
  EXPECT_EQ(match({.format = {64, 64}}, {.format = {64, 64, 12}}).reference.format.bits, 12);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("from 8 to 12 bits")));
}

TEST_F(Matching, TheShallowerInputIsShiftedLeft) {
  for (const int bits : {8, 10}) {
    const TestClip shallow{{37, 5, bits}};
    const auto shifted = [&](int p, int x, int y) { return shallow.sample(1, p, x, y) << (12 - bits); };
    EXPECT_EQ(convert(shallow, {37, 5, 12})->first_fault(shifted), "");
  }
}

TEST_F(Matching, GreyGetsNeutralChroma) {
  for (const int bits : {8, 10}) {
    const TestClip grey{{9, 7, bits, Chroma::grey}};
    const Format colour{9, 7, bits};
    EXPECT_TRUE(match({.format = grey.format}, {.format = grey.format}).grey);
    const Match mixed = match({.format = grey.format}, {.format = colour});
    EXPECT_FALSE(mixed.grey);
    EXPECT_EQ(mixed.reference.format, colour);
    const auto neutral = [&](int p, int x, int y) {
      return p == 0 ? grey.sample(1, 0, x, y) : 1 << (bits - 1);
    };
    EXPECT_EQ(convert(grey, colour)->first_fault(neutral), "");
  }
}

}  // namespace
}  // namespace acuity::test

#include "acuity/picture.h"
#include "core/refusal.h"

namespace acuity::test {
namespace {

TEST(Format, OddChromaSizesRoundDown) {
  const auto chroma_size = [](Chroma chroma) {
    const Format format{321, 241, 8, chroma};
    return std::pair(format.plane_width(1), format.plane_height(2));
  };
  EXPECT_EQ(chroma_size(Chroma::yuv420), std::pair(160, 120));
  EXPECT_EQ(chroma_size(Chroma::yuv422), std::pair(160, 241));
  EXPECT_EQ(chroma_size(Chroma::yuv444), std::pair(321, 241));
  EXPECT_EQ(chroma_size(Chroma::grey), std::pair(0, 0));
  EXPECT_FALSE((Format{1, 1, 8, Chroma::yuv420}.has_chroma()));
  EXPECT_TRUE((Format{1, 1, 8, Chroma::yuv444}.has_chroma()));
}

TEST(Format, IsNamedInFull) {
  EXPECT_EQ(to_string(Format{1920, 1080, 10, Chroma::yuv422}), "1920x1080 4:2:2 10-bit");
  EXPECT_EQ(to_string(Format{4, 2, 8, Chroma::grey}), "4x2 grey 8-bit");
}

TEST(Format, LimitsAreInclusive) {
  EXPECT_NO_THROW(validate({1, 16384, 8}));
  EXPECT_NO_THROW(validate({16384, 1, 16}));
  EXPECT_THAT([] { validate({16385, 1, 8}); }, is_refused(ErrorKind::input, "16385x1"));
  EXPECT_THAT([] { validate({1, 0, 8}); }, is_refused(ErrorKind::input, "1x0"));
  EXPECT_THAT([] { validate({1, 1, 7}); }, is_refused(ErrorKind::input, "depth is 7"));
  EXPECT_THAT([] { validate({1, 1, 17}); }, is_refused(ErrorKind::input, "depth is 17"));
}

}  // namespace
}  // namespace acuity::test

#include "cli/console.h"

#include <gtest/gtest.h>

namespace acuity::test {
namespace {

TEST(ProgressLine, ShowsSpeedAndTimeLeft) {
  EXPECT_EQ(progress_line({250, 1000, 10}, 72),
            "[=====               ]  25%  250/1000 frames  25.0 fps  0:30 left");
  EXPECT_EQ(progress_line({1, 4000, 1}, 50), "  0%  1/4000 frames  1.0 fps  1:06:39 left");
}

TEST(ProgressLine, ShowsTimeSpentWhereTheLengthIsUnknownOrWrong) {
  EXPECT_EQ(progress_line({250, {}, 100}, 80), "250 frames  2.5 fps  1:40");
  EXPECT_EQ(progress_line({250, 200, 100}, 80), "250 frames  2.5 fps  1:40");
}

TEST(ProgressLine, ShowsNoSpeedAtFirst) {
  EXPECT_EQ(progress_line({1, 4000, 4e-7}, 50), "  0%  1/4000 frames");
  EXPECT_EQ(progress_line({1, {}, 4e-7}, 50), "1 frames  0:00");
}

TEST(ProgressLine, NeverWraps) {
  for (int columns = 1; columns < 130; ++columns) {
    EXPECT_LT(progress_line({99999, 20000000, 2}, columns).size(), columns);
  }
}

}  // namespace
}  // namespace acuity::test

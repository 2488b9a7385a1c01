#include "model/pooling.h"

#include <cmath>
#include <initializer_list>

#include "model/toy_model.h"

namespace acuity::test {
namespace {

Pooled pool(std::initializer_list<double> scores) {
  RunningPool running;
  for (const double score : scores) running.add(score);
  EXPECT_EQ(running.count(), std::ssize(scores));
  return running.result();
}

TEST(Pooling, GivesTheFourFigures) {
  const Pooled pooled = pool({3, 7, 1, 7});
  EXPECT_EQ(pooled.min, 1);
  EXPECT_EQ(pooled.max, 7);
  EXPECT_EQ(pooled.mean, 4.5);
  EXPECT_EQ(pooled.harmonic_mean, 3);  // 4 / (1/4 + 1/8 + 1/2 + 1/8) - 1
}

TEST(Pooling, ExtremesStartFromTheFirstScore) {
  EXPECT_EQ(pool({5, 6}).min, 5);
  EXPECT_EQ(pool({-5, -6}).max, -5);
}

TEST(Pooling, SumsInOrderWithoutCompensation) { EXPECT_EQ(pool({1e17, 1, -1e17, 1}).mean, 0.25); }

TEST(Pooling, NanIsNotFiltered) {
  const Pooled later = pool({2, NAN, 1});
  EXPECT_EQ(later.min, 1);
  EXPECT_EQ(later.max, 2);
  EXPECT_TRUE(std::isnan(later.mean));
  EXPECT_TRUE(std::isnan(pool({NAN, 1}).min));
}

TEST(Pooling, NothingToPoolIsAnError) {
  expect_error([] { return RunningPool().result(); }, "no scores", ErrorKind::usage);
}

}  // namespace
}  // namespace acuity::test

// Hulls, crossovers and BD-rates of made-up points.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <deque>

#include "rates/pchip.h"
#include "rates/rate_files.h"

namespace acuity::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Curves : public testing::Test {
 protected:
  // Pairs of kbit/s and score. An encode's name is its set's and its number from 0.
  void add(const std::string& set, const std::vector<std::pair<double, double>>& points, int height = 720) {
    for (const auto& [rate, score] : points) {
      RunResult& result = results.emplace_back(RunResult{.scores = ScoreTable({metric}, true)});
      result.scores.add(0, std::span(&score, 1));
      result.description = {
          .distorted = {.codec = "h264", .format = {height, height}, .bitrate = std::llround(rate * 1000)},
          .range = {0, 1}};
      inputs.push_back({set, fmt::format("{}{}", set, inputs.size()), &result});
    }
  }

  RateComparison compared(const std::vector<std::string>& allowed = {}) const {
    RateComparison rates = compare_rates(inputs);
    add_bd_rates(rates, inputs, allowed);
    return rates;
  }

  std::string metric = "vmaf";
  std::deque<RunResult> results;
  std::vector<RateInput> inputs;
};

TEST(Pchip, KeepsTheShapeOfItsPoints) {
  const Pchip curve({0, 1, 3, 3.5, 8}, {0, 10, 10.5, 30, 20});
  EXPECT_DOUBLE_EQ(curve(3.5), 30);
  for (int i = 0; i < 800; ++i) {
    const double x = i / 100.0;
    EXPECT_EQ(curve(x + 0.01) > curve(x), i < 350) << x;
  }
}

// The expected values are those of the package bjontegaard, by its method pchip.
TEST_F(Curves, GiveTheUsualBdRateAndBdScore) {
  add("a", {{2400, 94.1}, {310, 61.5}, {720, 79.25}, {1290, 88}, {5100, 97.3}});
  add("b", {{190, 58}, {505, 80.5}, {980, 90.2}, {2650, 96.4}});
  const BdRate bd = compared().bd_rates.at(0);
  EXPECT_NEAR(bd.percent, -33.931471815677874, 1e-9);
  EXPECT_NEAR(bd.bd_score.value(), 5.868776878530396, 1e-9);
  EXPECT_THAT(bd, testing::FieldsAre("a", "b", 0, testing::_, 61.5, 96.4, testing::_));
}

TEST_F(Curves, ALowerScoreMayBeBetter) {
  metric = "cambi";
  add("a", {{100, 9}, {200, 5}, {400, 2}});
  add("b", {{80, 9}, {160, 5}, {320, 2}});
  const RateComparison rates = compared();
  EXPECT_THAT(rates.hulls.at(0).encodes, ElementsAre(0, 1, 2));
  EXPECT_THAT(rates.bd_rates, ElementsAre(testing::FieldsAre("a", "b", 0, testing::DoubleNear(-20, 1e-9), 2,
                                                             9, testing::Optional(testing::Lt(0)))));
}

TEST_F(Curves, OneSizeUsesAllPointsAndSeveralTheirHull) {
  add("a", {{100, 50}, {200, 70}, {400, 90}});
  add("one size", {{50, 50}, {100, 70}, {150, 72}, {200, 90}});
  add("two", {{50, 50}, {100, 70}, {150, 72}, {300, 89}}, 360);
  add("two", {{200, 90}, {200, 85}});
  const RateComparison rates = compared();
  EXPECT_THAT(rates.hulls.at(1).encodes, ElementsAre(3, 4, 6));
  EXPECT_THAT(rates.hulls.at(2).encodes, ElementsAre(7, 8, 11));
  EXPECT_GT(rates.bd_rates.at(0).percent, -48);
  EXPECT_NEAR(rates.bd_rates.at(1).percent, -50, 1e-9);
}

TEST_F(Curves, SizesCrossOverWhereNoThirdIsBetter) {
  add("a", {{100, 50}, {1600, 70}}, 360);
  add("a", {{100, 45}, {1600, 85}}, 540);
  add("a", {{100, 30}, {1600, 90}}, 720);
  const RateComparison rates = compared();
  ASSERT_EQ(rates.crossovers.size(), 2);
  EXPECT_THAT(rates.crossovers[0],
              testing::FieldsAre("a", 0, PictureSize{360, 360}, PictureSize{540, 540},
                                 testing::DoubleNear(200e3, 1), testing::DoubleNear(55, 1e-6)));
  EXPECT_THAT(rates.crossovers[1],
              testing::FieldsAre("a", 0, PictureSize{540, 540}, PictureSize{720, 720},
                                 testing::DoubleNear(800e3, 1), testing::DoubleNear(75, 1e-6)));
}

TEST_F(Curves, ErrorsNameThePoints) {
  add("a", {{100, 50}, {200, 70}});
  add("apart", {{100, 70}, {200, 90}});
  add("falls", {{100, 60}, {150, 59}, {200, 80}});
  add("lone", {{100, 60}});
  add("undefined", {{100, 60}, {200, NAN}});
  add("cheap", {{10, 50}, {20, 70}});
  const RateComparison rates = compared();
  EXPECT_THAT(
      rates.errors,
      ElementsAre(AllOf(HasSubstr("do not overlap"), HasSubstr("'a1' (70 at 200.0"), HasSubstr("'apart2'")),
                  HasSubstr("does not rise from 'falls4' (60 at 100.0 kbit/s) to 'falls5'"),
                  HasSubstr("only one point, 'lone7'"), HasSubstr("'undefined9' has no finite score")));
  ASSERT_EQ(rates.bd_rates.size(), 1);
  EXPECT_NEAR(rates.bd_rates[0].percent, -90, 1e-9);
  EXPECT_EQ(rates.bd_rates[0].bd_score, std::nullopt);
}

TEST_F(Curves, MustHaveBeenScoredAlike) {
  add("a", {{100, 50}, {200, 70}});
  add("b", {{100, 60}, {200, 80}});
  results[0].description->reference_fingerprint = "one";
  results[0].description->models = {{"vmaf", "plain", "1"}};
  const RunResult sound = results[3];
  const auto refuses = [&](const std::string& cause) {
    EXPECT_THAT(compared().errors, ElementsAre(AllOf(HasSubstr("'b3'"), HasSubstr(cause))));
    EXPECT_THAT(compared().bd_rates, IsEmpty());
    results[3] = sound;
  };
  results[3].format.width = 64;
  refuses("at 64x0");
  results[3].description->reference_fingerprint = "other";
  refuses("another file");
  results[3].description->models = {{"vmaf", "neg", "2"}};
  refuses("by neg");
  results[3].description->range.end = 9;
  refuses("on 0:9");
  results[3].description->distorted.codec.clear();
  refuses("no bitrate");
  results[3].failure = "cut";
  refuses("incomplete");
  results[3].description->observations = {{FindingCode::levels, "too bright"}};
  EXPECT_EQ(compared({"levels"}).bd_rates.size(), 1);
  refuses("too bright; --allow levels");
}

TEST_F(Curves, NamesStayTextInFiles) {
  add("=1,\"\xff", {{100, 50}});
  EXPECT_THAT(rates_as_csv(compared()),
              HasSubstr("\n\"'=1,\"\"\\xff\",\"'=1,\"\"\\xff0\",720,720,100000,1,50,true\n"));
  EXPECT_THAT(rates_as_json(compared()), HasSubstr(R"("set": "=1,\"\\xff")"));
}

}  // namespace
}  // namespace acuity::test

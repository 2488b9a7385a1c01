#include <cmath>

#include "model/toy_model.h"

namespace acuity::test {
namespace {

double with_kernel(const std::string& header) {
  const std::string text = "svm_type epsilon_svr;" + header + ";total_sv 2;rho 0.5;SV;2 1:1 2:3;-1 2:2;";
  return predict(toy({{"model", svm(text)}}), {2, 1});
}

double transformed(const std::string& keys, double score) {
  return predict(toy({{"score_transform", R"({"enabled": true, )" + keys + "}"}}), {score, 0});
}

TEST(Prediction, KernelsTreatMissingComponentsAsZero) {
  // The dot products are 5 and 2, and both squared distances are 5.
  EXPECT_EQ(with_kernel("kernel_type linear"), 2 * 5 - 2 - 0.5);
  EXPECT_EQ(with_kernel("kernel_type polynomial;degree 3;gamma 2;coef0 1"), 2 * 1331 - 125 - 0.5);
  EXPECT_DOUBLE_EQ(with_kernel("kernel_type rbf;gamma 0.0625"), std::exp(-0.3125) - 0.5);
  EXPECT_DOUBLE_EQ(with_kernel("kernel_type sigmoid;gamma 0.25;coef0 -0.25"),
                   2 * std::tanh(1) - std::tanh(0.25) - 0.5);
}

TEST(Prediction, ReadsTheSixtyFourthInput) {
  std::string names = R"(["f")";
  for (int i = 1; i < 64; ++i) names += R"(, "f")";
  std::vector<double> features(64, 1);
  features.back() = 7;
  EXPECT_EQ(predict(toy({{"feature_names", names + "]"}, {"model", linear_svm("1 1:1 64:2")}}), features),
            15);
}

TEST(Prediction, RescalesInputsAndScore) {
  const Model model = toy({{"norm_type", R"("linear_rescale")"},
                           {"slopes", "[0.5, 2, 3]"},
                           {"intercepts", "[1, 10, 100]"},
                           {"model", linear_svm("1 1:1 2:1")}});
  EXPECT_EQ(predict(model, {1, 2}), (12 + 106 - 1) / 0.5);
}

TEST(Prediction, ClipsAfterTheTransformAndLetsNanPass) {
  const Changes changes = {{"score_clip", "[0, 100]"}, {"score_transform", R"({"enabled": true, "p1": 2})"}};
  EXPECT_EQ(predict(toy(changes), {-1, 0}), 0);
  EXPECT_EQ(predict(toy(changes), {60, 0}), 100);
  EXPECT_TRUE(std::isnan(predict(toy(changes), {NAN, 0})));
  EXPECT_EQ(predict(toy(changes, {.disable_clip = true}), {60, 0}), 120);
}

TEST(Prediction, FlagsSwitchTheTransform) {
  const Changes off = {{"score_transform", R"({"p1": 2})"}};
  const Changes on = {{"score_transform", R"({"p1": 2, "enabled": true})"}};
  EXPECT_EQ(predict(toy(off), {3, 0}), 3);
  EXPECT_EQ(predict(toy(off, {.enable_transform = true}), {3, 0}), 6);
  EXPECT_EQ(predict(toy(on), {3, 0}), 6);
  EXPECT_EQ(predict(toy(on, {.disable_transform = true}), {3, 0}), 3);
  EXPECT_EQ(predict(toy(on, {.enable_transform = true, .disable_transform = true}), {3, 0}), 3);
  EXPECT_EQ(predict(toy({}, {.enable_transform = true}), {3, 0}), 3);
}

TEST(Prediction, PolynomialOmitsAbsentTerms) {
  EXPECT_EQ(transformed(R"("p0": 1, "p1": 2, "p2": 3)", 10), 321);
  EXPECT_EQ(transformed(R"("p0": 5)", 10), 5);
  EXPECT_EQ(transformed(R"("p0": null, "p2": 3)", 10), 300);
  EXPECT_EQ(transformed(R"("p0": null, "knots": null)", 10), 10);
}

TEST(Prediction, KnotsInterpolateAndExtrapolate) {
  const std::string knots = R"("knots": [[0, 0], [10, 20], [20, 20], [30, 25]])";
  EXPECT_EQ(transformed(knots, -5), -10);
  EXPECT_EQ(transformed(knots, 5), 10);
  EXPECT_EQ(transformed(knots, 15), 20);
  EXPECT_EQ(transformed(knots, 24), 22);
  EXPECT_EQ(transformed(knots, 50), 35);
  EXPECT_EQ(transformed(knots + R"(, "p0": 1, "p1": 1)", 5), 12);
}

TEST(Prediction, TransformCanBeBoundedByItsInput) {
  EXPECT_EQ(transformed(R"("p0": 5, "out_lte_in": "true")", 3), 3);
  EXPECT_EQ(transformed(R"("p0": 5, "out_lte_in": true)", 8), 5);
  EXPECT_EQ(transformed(R"("p0": 5, "out_gte_in": true)", 8), 8);
  EXPECT_EQ(transformed(R"("p0": 5, "out_gte_in": "true")", 3), 5);
  EXPECT_EQ(transformed(R"("p0": 5, "out_gte_in": "True")", 8), 5);
}

TEST(Prediction, ChromaCorrectionReplacesOnlyAnExactZero) {
  Changes changes = {{"feature_names", R"(["speed_chroma_uv", "adm3"])"},
                     {"chroma_correction_parameter", "120"}};
  EXPECT_EQ(predict(toy(changes), {0, 0.75}), 30);
  EXPECT_EQ(predict(toy(changes), {2e-6, 0.75}), 2e-6);
  changes["chroma_correction_parameter"] = "0";
  EXPECT_EQ(predict(toy(changes), {0, 0.75}), 0);
}

TEST(Prediction, RefusesSpansOfTheWrongLength) {
  expect_error([] { return predict(toy(), {1}); }, "takes 2 features", ErrorKind::usage);
}

// Member k scores a + members - k, so the members come in descending order.
Model descending_collection(int members, const Changes& first_member = {}) {
  std::vector<Changes> entries(1);
  for (int k = 1; k <= members; ++k) {
    entries.push_back({{"model", linear_svm("1 1:1", std::to_string(k - members))}});
  }
  entries[1].insert(first_member.begin(), first_member.end());
  return Model::from_json(collection_json(entries), "toys", {.name = "b"});
}

TEST(Bootstrap, NamesItsScores) {
  const Model model = descending_collection(2);
  EXPECT_TRUE(model.is_collection());
  EXPECT_EQ(std::vector(model.outputs().begin(), model.outputs().end()),
            (std::vector<std::string>{"b", "b_0001", "b_0002", "b_bagging", "b_stddev", "b_ci_p95_lo",
                                      "b_ci_p95_hi"}));
}

TEST(Bootstrap, SummarisesAnyNumberOfMembersInKeyOrder) {
  for (const int members : {1, 2, 20, 41, 128, 129}) {
    SCOPED_TRACE(members);
    const std::vector<double> scores = predict_all(descending_collection(members), {50, 0});
    ASSERT_EQ(std::ssize(scores), members + 5);
    EXPECT_EQ(scores[0], 50);
    for (int k = 1; k <= members; ++k) EXPECT_EQ(scores[k], 50 + members - k);
    EXPECT_EQ(scores[members + 1], 50 + 0.5 * (members - 1));
    EXPECT_NEAR(scores[members + 2], std::sqrt((members * members - 1) / 12.0), 1e-9);
    EXPECT_DOUBLE_EQ(scores[members + 3], 50 + 0.025 * (members - 1));
    EXPECT_DOUBLE_EQ(scores[members + 4], 50 + 0.975 * (members - 1));
  }
}

TEST(Bootstrap, StatisticsTakeTheFirstMembersTransformAndClip) {
  const Model model = descending_collection(
      2, {{"score_transform", R"({"enabled": true, "p1": 2})"}, {"score_clip", "[0, 100]"}});
  const std::vector<double> scores = predict_all(model, {10, 0});
  EXPECT_EQ(scores[1], 22);
  EXPECT_EQ(scores[2], 10);
  EXPECT_EQ(scores[3], 21);
  EXPECT_NEAR(scores[4], 1, 1e-9);
  EXPECT_EQ(predict_all(model, {70, 0}), (std::vector<double>{70, 100, 70, 100, 0, 100, 100}));
}

TEST(Bootstrap, NanFeaturesGiveNanScores) {
  for (const double score : predict_all(descending_collection(40), {NAN, 0})) EXPECT_TRUE(std::isnan(score));
}

TEST(Bootstrap, MembersMayReadOtherInputs) {
  const Model model = Model::from_json(collection_json({{},
                                                        {{"feature_names", R"(["b", "a"])"}},
                                                        {{"feature_names", R"(["c"])"}},
                                                        {{"feature_opts_dicts", R"([{"x": 1}, {}])"}}}),
                                       "toys");
  ASSERT_EQ(model.inputs().size(), 4U);
  EXPECT_EQ(model.inputs()[2].feature, "c");
  EXPECT_EQ(model.inputs()[3].options, (OptionValues{{"x", "1"}}));
  std::vector<double> scores = predict_all(model, {1, 2, 3, 4});
  scores.resize(4);
  EXPECT_EQ(scores, (std::vector<double>{1, 2, 3, 4}));
}

}  // namespace
}  // namespace acuity::test

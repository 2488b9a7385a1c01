#include <utility>

#include "model/model_file.h"
#include "model/toy_model.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

void expect_refused(const std::string& json, std::string_view cause) {
  expect_error([&] { return Model::from_json(json, "toy"); }, cause);
}

void expect_file_refused(const std::filesystem::path& path, std::string_view cause) {
  expect_error([&] { return Model::from_file(path); }, cause);
  expect_error([&] { return Model::from_file(path); }, path.string());
}

TEST(ModelLoading, KeepsLabelAndSettings) {
  const Model model = toy({}, {.name = "mine", .overloads = {{"vif", {{"debug", "true"}}}}});
  EXPECT_EQ(model.label(), "toy");
  EXPECT_FALSE(model.is_collection());
  ASSERT_EQ(model.outputs().size(), 1U);
  EXPECT_EQ(model.outputs()[0], "mine");
  EXPECT_EQ(model.settings().overloads.at("vif").at("debug"), "true");
}

TEST(ModelLoading, OptionsBecomeTextThatReadsBack) {
  const Model model =
      toy({{"feature_opts_dicts", R"([{"d": 1.23456789012, "w": 1.0, "i": 1080, "b": false, "s": "1.0"}])"}});
  EXPECT_EQ(model.inputs()[0].options,
            (OptionValues{{"d", "1.23456789012"}, {"w", "1"}, {"i", "1080"}, {"b", "false"}, {"s", "1.0"}}));
  EXPECT_TRUE(model.inputs()[1].options.empty());
}

TEST(ModelLoading, RefusesKeysThatItWouldNotObey) {
  expect_refused(toy_json({{"temporal_pooling", "1"}}), "model_dict asks for 'temporal_pooling'");
  expect_refused(toy_json({{"score_transform", R"({"p3": 1})"}}), "score_transform asks for 'p3'");
  expect_refused(collection_json({{}, {{"temporal_pooling", "1"}}}), "in entry '1', model_dict asks for");
}

TEST(ModelLoading, TakesOnlyAConversionTargetThatItCanHonour) {
  const auto target = [](const std::string& matrix, const std::string& rest) {
    return Changes{{"conversion_target", R"({"pixel_format": "420", "colorspace": {"range": "limited",
      "primaries": "bt2020", "trc": "smpte2084", "matrix": ")" +
                                             matrix + "\"}" + rest + '}'}};
  };
  const std::string deep = R"(, "bit_depth": 16)";
  EXPECT_EQ(toy().conversion_target(), std::nullopt);
  EXPECT_EQ(toy(target("ictcp", deep)).conversion_target(), ConversionTarget{});
  EXPECT_EQ(toy(target("ictcp", deep + R"(, "resolution": {"display": 2160})")).conversion_target(),
            ConversionTarget{2160});
  expect_refused(toy_json(target("ictcp", "")), "the only conversion_target");
  expect_refused(toy_json(target("bt2020nc", deep)), "the only conversion_target");
  expect_refused(toy_json(target("unknown", deep)), "matrix is 'unknown'");
  expect_refused(toy_json(target("ictcp", deep + R"(, "resolution": {"display": 720})")), "1080 or 2160");
  expect_refused(toy_json(target("ictcp", deep + R"(, "dither": true)")), "asks for 'dither'");
  expect_refused(toy_json(target("ictcp", deep + R"(, "assumed_color_if_untagged": {})")), "is missing");
  expect_refused(toy_json({{"conversion_target", "{}"}}), "'colorspace' is missing");
  expect_refused(collection_json({{}, target("ictcp", deep)}), "in entry '1', conversion_target differs");
}

TEST(ModelLoading, LimitsTheNumberOfValuesBeforeItParses) {
  std::string zeros = "[0";
  while (zeros.size() < 190'000) zeros += ",0";
  EXPECT_EQ(predict(toy({{"feature_dict", zeros + ']'}}), {1, 0}), 1);
  // The parser would have named the missing bracket.
  expect_refused(zeros + ',' + zeros, "more than 100000 values");
  EXPECT_EQ(predict(toy({{"feature_dict", '"' + zeros + zeros + '"'}}), {1, 0}), 1);
}

TEST(ModelLoading, IgnoresNullsAndNotesBesideTheDictionary) {
  EXPECT_EQ(predict(Model::from_json(
                        R"({"author": "me", )" + toy_json({{"conversion_target", "null"}}).substr(1), "toy"),
                    {5, 0}),
            5);
  const Model model = toy({{"score_clip", "null"}, {"score_transform", "null"}, {"feature_dict", "[1, {}]"}});
  EXPECT_EQ(predict(model, {500, 0}), 500);
}

TEST(ModelLoading, AcceptsWhatOtherLibsvmWritersProduce) {
  const std::string text =
      R"(svm_type nu_svr\r;kernel_type linear\r;nr_class 2;probA 0.1;total_sv 2;rho -1e0;SV\r;+2\t2:1\r;;3)";
  EXPECT_EQ(predict(toy({{"model", svm(text)}}), {1, 4}), 9);
}

TEST(ModelLoading, NamesTheFaultInTheDictionary) {
  const auto transform = [](const std::string& json) { return Changes{{"score_transform", json}}; };
  const auto rescale = [](const std::string& slopes, const std::string& intercepts) {
    return Changes{{"norm_type", R"("linear_rescale")"}, {"slopes", slopes}, {"intercepts", intercepts}};
  };
  const auto chroma = [](const std::string& names) {
    return Changes{{"chroma_correction_parameter", "120"}, {"feature_names", names}};
  };
  const std::vector<std::pair<Changes, std::string>> cases = {
      {{{"model", ""}}, "model 'toy': the key 'model' is missing"},
      {{{"model", "1"}}, "model must be a string"},
      {{{"norm_type", ""}}, "'norm_type' is missing"},
      {{{"norm_type", R"("clip\u001b")"}}, "norm_type is 'clip?'"},
      {{{"model_type", R"("FOREST")"}}, "model_type is 'FOREST'"},
      {{{"feature_names", "[]"}}, "feature_names must have 1 to 64 elements, not 0"},
      {{{"feature_names", "[1]"}}, "feature_names must be a string"},
      {{{"feature_opts_dicts", "[{}, {}, {}]"}}, "feature_opts_dicts must have 0 to 2 elements, not 3"},
      {{{"feature_opts_dicts", R"([{"x": []}, {}])"}}, "the option 'x' must be"},
      {{{"score_clip", "[0]"}}, "score_clip must have 2 elements"},
      {{{"score_clip", R"([0, "100"])"}}, "score_clip must be a number"},
      {rescale("", "[0, 0, 0]"), "'slopes' is missing"},
      {rescale("[1, 1]", "[0, 0, 0]"), "slopes must have 3 elements, not 2"},
      {rescale("[1, 1, 1]", "[0, 0, 0, 0]"), "intercepts must have 3 elements, not 4"},
      {rescale("[0, 1, 1]", "[0, 0, 0]"), "the first of the slopes is 0"},
      {transform("[]"), "score_transform must be an object"},
      {transform(R"({"p1": "2"})"), "p1 must be a number"},
      {transform(R"({"enabled": 1})"), "enabled must be true or false"},
      {transform(R"({"knots": [[0, 0]]})"), "knots must have 2 to 10 elements"},
      {transform(R"({"knots": [[0, 0], [1]]})"), "a knot must have 2 elements"},
      {transform(R"({"knots": [[0, 0], [0, 1]]})"), "knot 2 is out of order"},
      {transform(R"({"knots": [[0, 1], [1, 0]]})"), "knot 2 is out of order"},
      {chroma(R"(["adm3"])"), "needs one speed_chroma feature, not 0"},
      {chroma(R"(["speed_chroma"])"), "needs one adm3 feature, not 0"},
      {chroma(R"(["speed_chroma_u", "speed_chroma_v", "adm3"])"), "needs one speed_chroma feature, not 2"},
  };
  for (const auto& [changes, cause] : cases) expect_refused(toy_json(changes), cause);
}

TEST(ModelLoading, NamesTheFaultInTheLibsvmText) {
  const std::string header = "svm_type nu_svr;kernel_type linear;rho 0;";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {header + "total_sv 1", "no line 'SV'"},
      {header + "SV", "lacks total_sv"},
      {header + "colour red;SV", "unknown word 'colour'"},
      {header + "svm_type c_svc;SV", "needs a regression"},
      {header + "kernel_type precomputed;SV", "kernel_type is 'precomputed'"},
      {header + "kernel_type rbf;SV", "lacks gamma"},
      {header + "kernel_type polynomial;gamma 1;degree -1;SV", "degree is -1"},
      {header + "gamma 0,5;SV", "'0,5' where the value of gamma"},
      {header + "total_sv -1;SV", "'-1' where the value of total_sv"},
      {header + "total_sv 4000000000;SV;1 1:1", "total_sv is 4000000000, but 1"},
      {header + "total_sv 1;SV;1 1:1;1 1:1", "total_sv is 1, but 2"},
      {header + "total_sv 1;SV;nan 1:1", "'nan' where a coefficient"},
      {header + "total_sv 1;SV;1 1", "'1' where index:value"},
      {header + "total_sv 1;SV;1 1:1x", "'1x' where a component"},
      {header + "total_sv 1;SV;1 0:1", "has the index 0"},
      {header + "total_sv 1;SV;1 3:1", "has the index 3"},
      {header + "total_sv 1;SV;1 2:1 1:1", "has the index 1"},
  };
  for (const auto& [text, cause] : cases) expect_refused(toy_json({{"model", svm(text)}}), cause);
}

TEST(ModelLoading, NamesTheFaultInACollection) {
  expect_refused(collection_json({{}}), "at least the entries '0' and '1'");
  expect_refused(collection_json({{}, {}, {{"model", ""}}}), "in entry '2', the key 'model' is missing");
  expect_refused(collection_json({{}, {{"model_type", R"("LIBSVMNUSVR")"}}}), "it must be BOOTSTRAP");
  expect_refused(R"({"0": )" + toy_json() + R"(, "2": {}})", "the key '1' is missing");
}

TEST(ModelLoading, RequiresOneCompleteJsonObject) {
  expect_refused("", "empty");
  expect_refused("[]", "must be an object");
  expect_refused("{}", "'model_dict' is missing");
  expect_refused(R"({"model_dict": {}})", "is missing");
  expect_refused(toy_json({{"x", "1e999"}}), "not valid JSON");
  const std::string json = toy_json();
  expect_refused(json + "}", "not valid JSON");
  for (std::size_t length = 1; length < json.size(); ++length) {
    expect_refused(json.substr(0, length), "not valid JSON");
  }
}

TEST(ModelLoading, LimitsNestingButNotBracketsInStrings) {
  // The root and model_dict are the first two levels.
  const auto nested = [](int depth) { return std::string(depth - 2, '[') + std::string(depth - 2, ']'); };
  EXPECT_EQ(predict(toy({{"feature_dict", nested(64)}}), {1, 0}), 1);
  expect_refused(toy_json({{"x", nested(65)}}), "nested more than 64 deep");
  expect_refused(toy_json({{"w", R"("\\")"}, {"x", nested(65)}}), "nested more than 64 deep");
  EXPECT_EQ(predict(toy({{"feature_dict", R"("\")" + nested(100) + '"'}}), {1, 0}), 1);
}

TEST(ModelFile, LoadsFromAPathWithAColon) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.write("a:b.json", toy_json());
  const Model model = Model::from_file(path);
  EXPECT_EQ(model.label(), path.string());
  EXPECT_EQ(predict(model, {3, 0}), 3);
}

TEST(ModelFile, ErrorsNameTheFileAndTheCause) {
  const ScratchFolder folder;
  expect_file_refused(folder.path("absent.json"), "No such file");
  expect_file_refused(folder.path(), "Is a directory");
  expect_file_refused(folder.write("empty.json", ""), "empty");
  expect_file_refused(folder.write("old.pkl", "(dp0"), ".pkl files are not supported");
}

TEST(ModelFile, LimitsTheSizeOfFilesStreamsAndText) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.write("huge.json", toy_json());
  std::filesystem::resize_file(path, model::kMaxModelBytes);
  EXPECT_EQ(model::read_model_file(path).size(), 8U << 20);
  std::filesystem::resize_file(path, model::kMaxModelBytes + 1);
  expect_file_refused(path, "limit of 8 MiB");
  expect_file_refused("/dev/zero", "limit of 8 MiB");
  expect_refused(std::string(model::kMaxModelBytes + 1, ' '), "limit of 8 MiB");
}

}  // namespace
}  // namespace acuity::test

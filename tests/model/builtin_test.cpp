#include "model/builtin.h"

#include <cstdlib>

#include "model/model_file.h"
#include "model/toy_model.h"
#include "support/environment.h"
#include "support/folders.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

bool is_embedded(std::string_view version) { return !model::find_builtin(version).json.empty(); }

// libvmaf's results, which must be met bit for bit.
struct KnownScore {
  std::string version;
  bool enable_transform;
  std::vector<double> features;
  double score;
};

void PrintTo(const KnownScore& known, std::ostream* out) { *out << known.version << '=' << known.score; }

std::vector<double> v0_features() { return {0.93, 4, 0.4, 0.8, 0.9, 0.95}; }

class BuiltinScore : public testing::TestWithParam<KnownScore> {};

TEST_P(BuiltinScore, EqualsLibvmaf) {
  const KnownScore& known = GetParam();
  if (!is_embedded(known.version)) GTEST_SKIP() << "the build lacks this model";
  const Model model = Model::builtin(known.version, {.enable_transform = known.enable_transform});
  EXPECT_EQ(predict(model, known.features), known.score);
}

INSTANTIATE_TEST_SUITE_P(
    Models, BuiltinScore,
    testing::Values(KnownScore{"vmaf_v0.6.1", false, v0_features(), 79.54997762374575},
                    KnownScore{"vmaf_v0.6.1", true, v0_features(), 94.41178265744165},
                    KnownScore{"vmaf_4k_v0.6.1", false, v0_features(), 86.45429466005989},
                    KnownScore{"vmaf_b_v0.6.3", false, v0_features(), 78.2171092377562},
                    KnownScore{"vmaf_v1.0.16_3d0h", false, {1.5, 10, 0.9, 4}, 65.09110447612568},
                    KnownScore{"vmaf_v1.0.16_3d0h", false, {1.5, 0, 0.9, 4}, 63.364857505437676}));

TEST(BuiltinModels, BootstrapStatisticsEqualLibvmaf) {
  if (!is_embedded("vmaf_b_v0.6.3")) GTEST_SKIP() << "the build lacks this model";
  const std::vector<double> scores = predict_all(Model::builtin("vmaf_b_v0.6.3"), v0_features());
  ASSERT_EQ(scores.size(), 25U);
  EXPECT_EQ(std::vector(scores.end() - 4, scores.end()),
            (std::vector{77.60844540291835, 1.070884287260175, 76.02308154291211, 79.16936127562359}));
}

TEST(BuiltinModels, NegLimitsTheGainOfAdmAndVif) {
  if (!is_embedded("vmaf_v0.6.1neg")) GTEST_SKIP() << "the build lacks this model";
  const Model model = Model::builtin("vmaf_v0.6.1neg");
  ASSERT_EQ(model.inputs().size(), 6U);
  EXPECT_EQ(model.inputs()[0].feature, "VMAF_integer_feature_adm2_score");
  EXPECT_EQ(model.inputs()[0].options, (OptionValues{{"adm_enhn_gain_limit", "1"}}));
  EXPECT_EQ(model.inputs()[5].options, (OptionValues{{"vif_enhn_gain_limit", "1"}}));
}

TEST(BuiltinModels, HdrOnesNameTheirDisplay) {
  if (!is_embedded("hdr_vmaf_v1.1.8_hfr_3d0h_2160") || !is_embedded(kDefaultHdrModel))
    GTEST_SKIP() << "the build lacks these models";
  EXPECT_EQ(Model::builtin(kDefaultHdrModel).conversion_target(), ConversionTarget{1080});
  EXPECT_EQ(Model::builtin("hdr_vmaf_v1.1.8_hfr_3d0h_2160").conversion_target(), ConversionTarget{2160});
}

TEST(BuiltinModels, EachLoadsOrSaysWhichFileItNeeds) {
  const std::vector<BuiltinModelInfo> models = list_models();
  ASSERT_EQ(models.size(), 25U);
  EXPECT_EQ(models.front().version, kDefaultModel);
  for (const BuiltinModelInfo& info : models) {
    if (info.available) {
      EXPECT_EQ(Model::builtin(info.version).label(), info.version);
    } else {
      expect_error([&] { return Model::builtin(info.version); }, info.version + ".json");
    }
  }
}

TEST(BuiltinModels, EmbeddedTextEqualsTheFiles) {
  const std::filesystem::path folder = shared_folder() + "/models";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "no folder of model files";
  for (const model::BuiltinModel& builtin : model::builtin_models()) {
    EXPECT_TRUE(builtin.json == model::read_model_file(folder / builtin.file)) << builtin.version;
  }
}

TEST(BuiltinModels, MisspeltVersionGetsAHint) {
  expect_error([] { return Model::builtin("vmaf_0.6.1"); }, "did you mean 'vmaf_v0.6.1'");
}

TEST(BuiltinModels, AbsentOneIsLookedUpInModelDir) {
  const model::BuiltinModel absent{.version = "toy", .file = "toys/toy.json"};
  const auto locate = [&] { return model::locate_in_model_dir(absent); };
  const ScratchFolder folder;

  unsetenv("ACUITY_MODEL_DIR");
  expect_error(locate, "put the file model/toys/toy.json");
  expect_error(locate, "set ACUITY_MODEL_DIR");

  setenv("ACUITY_MODEL_DIR", folder.path().c_str(), 1);
  expect_error(locate, folder.path());
  const std::filesystem::path flat = folder.write("toy.json", toy_json());
  EXPECT_EQ(locate(), flat);
  std::filesystem::create_directory(folder.path("toys"));
  const std::filesystem::path nested = folder.write("toys/toy.json", toy_json());
  EXPECT_EQ(locate(), nested);
  unsetenv("ACUITY_MODEL_DIR");
}

}  // namespace
}  // namespace acuity::test

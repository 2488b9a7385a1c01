// Models, scores and logs through the C interface.
#include <nlohmann/json.hpp>

#include "libvmaf/client.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

using testing::HasSubstr;

// Inputs whose predictions by libvmaf are known.
void import_inputs(const Client& client, unsigned index) {
  const std::map<std::string, double> inputs{{"adm2", 0.93},      {"motion2", 4},      {"vif_scale0", 0.4},
                                             {"vif_scale1", 0.8}, {"vif_scale2", 0.9}, {"vif_scale3", 0.95}};
  for (const auto& [name, value] : inputs) {
    const std::string key = "VMAF_integer_feature_" + name + "_score";
    ASSERT_EQ(vmaf_import_feature_score(client.context, key.c_str(), value, index), 0);
  }
}

std::string log_of(const Client& client, VmafOutputFormat format, const char* score_format) {
  const ScratchFolder folder;
  EXPECT_EQ(vmaf_write_output_with_format(client.context, folder.path("log").c_str(), format, score_format),
            0);
  return folder.read("log");
}

TEST(Libvmaf, LogsTheScoresOfTheCppApi) {
  const Clip clip = make_clip({320, 216, 10}, Pattern::natural, 4);
  for (const char* version : {"vmaf_v0.6.1", "vmaf_v1.0.16_3d0h"}) {
    const ClipScores expected = score_clip(
        clip, {.models = {Model::builtin(version)}, .features = {{"psnr", {{"enable_apsnr", "true"}}}}});
    const Client client({.n_threads = 2}, version);
    client.use_model();
    client.use("psnr", dictionary("enable_apsnr", "true"));
    client.submit_clip(clip);
    double mean = 0;
    ASSERT_EQ(vmaf_score_pooled(client.context, client.model, VMAF_POOL_METHOD_MEAN, &mean, 0, 3), 0);

    const auto log = nlohmann::ordered_json::parse(log_of(client, VMAF_OUTPUT_FORMAT_JSON, "%.17g"));
    std::vector<std::vector<double>> rows;
    for (const auto& frame : log["frames"])
      rows.emplace_back(frame["metrics"].begin(), frame["metrics"].end());
    EXPECT_EQ(rows, expected.rows);
    std::vector<std::string> names;
    for (const auto& entry : log["pooled_metrics"].items()) names.push_back(entry.key());
    EXPECT_EQ(names, expected.names);
    EXPECT_EQ(log["pooled_metrics"]["vmaf"]["mean"], mean);
    EXPECT_EQ(log["aggregate_metrics"]["apsnr_y"], expected.aggregates.at("apsnr_y"));
  }
}

TEST(Libvmaf, PoolsTheKeptFrames) {
  const Client client({.n_threads = 2, .n_subsample = 3});
  client.use_model();
  client.submit_clip();
  const auto pooled = [&](VmafPoolingMethod method, unsigned low, unsigned high) {
    double score = -1;
    const int result = vmaf_score_pooled(client.context, client.model, method, &score, low, high);
    EXPECT_EQ(result, score == -1 ? -EINVAL : 0);
    return score;
  };
  const double a = expected_scores().at(3, "vmaf");
  const double b = expected_scores().at(6, "vmaf");
  ASSERT_NE(a, b);
  EXPECT_EQ(pooled(VMAF_POOL_METHOD_MIN, 1, 8), std::min(a, b));
  EXPECT_EQ(pooled(VMAF_POOL_METHOD_MAX, 1, 8), std::max(a, b));
  EXPECT_EQ(pooled(VMAF_POOL_METHOD_MEAN, 3, 6), (a + b) / 2);
  EXPECT_EQ(pooled(VMAF_POOL_METHOD_HARMONIC_MEAN, 3, 6), 2 / (1 / (a + 1) + 1 / (b + 1)) - 1);
  EXPECT_EQ(pooled(VMAF_POOL_METHOD_MEAN, 1, 2), -1);
  EXPECT_EQ(pooled(VMAF_POOL_METHOD_MEAN, 6, 3), -1);
  EXPECT_EQ(pooled(VMAF_POOL_METHOD_MEAN, 0, ~0U), -1);
  EXPECT_EQ(pooled(VMAF_POOL_METHOD_UNKNOWN, 3, 6), -1);
  EXPECT_EQ(pooled(VMAF_POOL_METHOD_NB, 3, 6), -1);
}

TEST(Libvmaf, PredictsFromImportedScores) {
  Client client;
  import_inputs(client, 0);
  EXPECT_EQ(vmaf_import_feature_score(client.context, "integer_adm2", 1, 0), -EINVAL);
  EXPECT_EQ(client.feature("integer_adm2", 0), 0.93);
  EXPECT_EQ(client.feature("vmaf", 0), std::nullopt);
  EXPECT_EQ(client.score(0), 79.54997762374575);
  EXPECT_EQ(client.feature("vmaf", 0), 79.54997762374575);

  vmaf_model_destroy(client.model);
  VmafModelConfig phone{"phone", VMAF_MODEL_FLAG_ENABLE_TRANSFORM};
  ASSERT_EQ(vmaf_model_load(&client.model, &phone, "vmaf_v0.6.1"), 0);
  EXPECT_EQ(client.score(0), 94.41178265744165);
  EXPECT_EQ(client.feature("phone", 0), 94.41178265744165);
}

TEST(Libvmaf, ScoresACollectionAnyNumberOfTimes) {
  if (!has_collection()) GTEST_SKIP() << "the model vmaf_b_v0.6.3 is missing";
  Client client({}, nullptr);
  VmafModelCollection* members = nullptr;
  EXPECT_EQ(vmaf_model_load(&client.model, nullptr, "vmaf_b_v0.6.3"), -EINVAL);
  EXPECT_EQ(vmaf_model_collection_load(&client.model, &members, nullptr, "vmaf_v0.6.1"), -EINVAL);
  ASSERT_EQ(vmaf_model_collection_load(&client.model, &members, nullptr, "vmaf_b_v0.6.3"), 0);
  import_inputs(client, 0);
  VmafModelCollectionScore scores[2];
  ASSERT_EQ(vmaf_score_at_index_model_collection(client.context, members, &scores[0], 0), 0);
  ASSERT_EQ(
      vmaf_score_pooled_model_collection(client.context, members, VMAF_POOL_METHOD_MEAN, &scores[1], 0, 0),
      0);
  for (const auto& [type, bootstrap] : scores) {
    EXPECT_EQ(type, VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP);
    EXPECT_EQ(
        (std::vector{bootstrap.bagging_score, bootstrap.stddev, bootstrap.ci.p95.lo, bootstrap.ci.p95.hi}),
        (std::vector{77.60844540291835, 1.070884287260175, 76.02308154291211, 79.16936127562359}));
  }
  EXPECT_NE(client.feature("vmaf_0020", 0), std::nullopt);
  EXPECT_EQ(client.feature("vmaf", 0), std::nullopt);
  EXPECT_EQ(client.score(0), 78.2171092377562);
  vmaf_model_collection_destroy(members);
}

TEST(Libvmaf, OverloadsTurnAModelIntoNeg) {
  const Clip clip = make_clip({64, 48}, Pattern::sharpened, 1);
  const Client plain;
  const Client overloaded;
  const Client neg({}, "vmaf_v0.6.1neg");
  ASSERT_EQ(vmaf_model_feature_overload(overloaded.model, "vif", dictionary("vif_enhn_gain_limit", "1.0")),
            0);
  ASSERT_EQ(vmaf_model_feature_overload(overloaded.model, "adm", dictionary("adm_enhn_gain_limit", "1")), 0);
  ASSERT_EQ(vmaf_model_feature_overload(overloaded.model, "unused", dictionary("a", "b")), 0);
  for (const Client* client : {&plain, &overloaded, &neg}) {
    client->use_model();
    client->submit_clip(clip);
  }
  ASSERT_NE(neg.score(0), std::nullopt);
  EXPECT_EQ(overloaded.score(0), neg.score(0));
  EXPECT_GT(plain.score(0), neg.score(0));
}

TEST(Libvmaf, ABadRequestIsRefusedAtRegistration) {
  const Client client;
  VmafFeatureDictionary* options = dictionary("vif_enhn_gain_limit", "1000");
  EXPECT_EQ(vmaf_use_feature(client.context, "no_such_feature", options), -EINVAL);
  EXPECT_EQ(vmaf_use_feature(client.context, "vif", options), -EINVAL);
  ASSERT_EQ(vmaf_model_feature_overload(client.model, "vif", options), 0);
  EXPECT_EQ(vmaf_use_features_from_model(client.context, client.model), -EINVAL);

  client.use("psnr", dictionary("no_such_option", "1"));
  client.use("psnr");
  client.submit_clip();
  EXPECT_THAT(log_of(client, VMAF_OUTPUT_FORMAT_JSON, nullptr), HasSubstr("no option 'no_such_option'"));

  VmafModel* failed = client.model;
  EXPECT_EQ(vmaf_model_load_from_path(&failed, nullptr, "/no/such/model.json"), -EINVAL);
  EXPECT_EQ(failed, nullptr);
}

TEST(Libvmaf, ListsItsVersions) {
  EXPECT_STREQ(vmaf_version(), "3.2.0");
  std::vector<std::string> listed;
  const char* version = nullptr;
  for (const void* at = nullptr; (at = vmaf_model_version_next(at, &version)) != nullptr;)
    listed.push_back(version);
  std::vector<std::string> expected;
  for (const BuiltinModelInfo& info : list_models()) expected.push_back(info.version);
  EXPECT_EQ(listed, expected);
  EXPECT_NE(vmaf_model_version_next(nullptr, nullptr), nullptr);
}

TEST(Libvmaf, LogsScoresWithGaps) {
  const Client client({}, nullptr);
  for (const unsigned index : {4'000'000'000U, 2U, 7U, 3U}) {
    ASSERT_EQ(vmaf_import_feature_score(client.context, "a", 0.5, index), 0);
    ASSERT_EQ(vmaf_import_feature_score(client.context, "b", 2, index == 3 ? 8 : index), 0);
  }
  for (const unsigned index : {4'000'000'000U, 2U, 3U, 7U, 8U}) {
    ASSERT_EQ(vmaf_import_feature_score(client.context, "c", 3, index), 0);
  }
  EXPECT_EQ(
      log_of(client, VMAF_OUTPUT_FORMAT_CSV, "%.1f"),
      "Frame,a,b,c,\n2,0.5,2.0,3.0,\n3,0.5,,3.0,\n7,0.5,2.0,3.0,\n8,,2.0,3.0,\n4000000000,0.5,2.0,3.0,\n");
  EXPECT_THAT(log_of(client, VMAF_OUTPUT_FORMAT_SUB, "%g"), HasSubstr("{8}{9}frame: 8|b: 2|c: 3|\n"));
  EXPECT_THAT(log_of(client, VMAF_OUTPUT_FORMAT_XML, nullptr),
              HasSubstr("<frame frameNum=\"3\" a=\"0.500000\" c=\"3.000000\" />"));
  const auto log = nlohmann::ordered_json::parse(log_of(client, VMAF_OUTPUT_FORMAT_JSON, nullptr));
  EXPECT_EQ(log["frames"][3]["metrics"].dump(), R"({"b":2.0,"c":3.0})");
  EXPECT_EQ(log["pooled_metrics"]["a"].dump(), "{}");
  EXPECT_EQ(log["pooled_metrics"]["c"]["mean"], 3);
}

TEST(Libvmaf, AFailedLogKeepsTheOlderOne) {
  const Client client({}, nullptr);
  const ScratchFolder folder;
  const std::string path = folder.write("log", "older");
  EXPECT_EQ(vmaf_write_output(client.context, path.c_str(), VMAF_OUTPUT_FORMAT_NONE), -EINVAL);
  for (const char* bad : {"", "%", "%s", "%d", "%f%f", "%*f", "%Lf", "%.100f", "\"%f", "%f<"}) {
    EXPECT_EQ(vmaf_write_output_with_format(client.context, path.c_str(), VMAF_OUTPUT_FORMAT_XML, bad),
              -EINVAL)
        << bad;
  }
  EXPECT_EQ(folder.read("log"), "older");
  EXPECT_EQ(vmaf_write_output(client.context, folder.path("no/log").c_str(), VMAF_OUTPUT_FORMAT_XML),
            -EINVAL);
  EXPECT_EQ(vmaf_write_output(client.context, "/dev/full", VMAF_OUTPUT_FORMAT_XML), -EIO);
}

}  // namespace
}  // namespace acuity::test

#include "engine/work_plan.h"

#include <gmock/gmock.h>

namespace acuity {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Format kFormat{64, 48};

Model model_of(const std::string& features, ModelSettings settings = {}) {
  return Model::from_json(
      R"({"model_dict": {"model_type": "LIBSVMNUSVR", "norm_type": "none", "feature_names": [)" + features +
          R"(], "model": "svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n1 1:1 \n"}})",
      "test", std::move(settings));
}

const std::string kVif = R"("VMAF_integer_feature_vif_scale2_score")";
const std::string kMotion = R"("VMAF_integer_feature_motion2_score")";

std::vector<std::string> names(const WorkPlan& plan) { return plan.column_names(); }

auto refuses(const char* cause) { return ThrowsMessage<Error>(HasSubstr(cause)); }
auto planning(Settings settings, Format format = kFormat) {
  return [settings = std::move(settings), format] { (void)make_work_plan(format, settings); };
}

TEST(WorkPlan, ColumnsAreInLibvmafsOrder) {
  const WorkPlan plan = make_work_plan(
      kFormat, {.models = {model_of(kMotion)}, .features = {{"psnr", {{"enable_chroma", "false"}}}}});
  EXPECT_THAT(names(plan), ElementsAre("VMAF_integer_feature_motion_sad_score", "psnr_y", "integer_motion2",
                                       "integer_motion3", "vmaf"));
  EXPECT_EQ(plan.columns[2].key, "VMAF_integer_feature_motion2_score");
}

TEST(WorkPlan, RequestsOfOneMetricShareOneJob) {
  const Model neg =
      model_of(kVif, {.name = "neg", .overloads = {{"vif", {{"vif_enhn_gain_limit", "1.0000004"}}}}});
  const WorkPlan plan =
      make_work_plan(kFormat, {.models = {model_of(kVif), neg}, .features = {{"vif", {{"debug", "true"}}}}});
  ASSERT_EQ(plan.jobs.size(), 1U);
  EXPECT_EQ(plan.metrics[0].variants.size(), 2U);
  EXPECT_EQ(plan.columns[plan.models[1].input_columns[0]].key, "integer_vif_scale2_egl_1");
  EXPECT_THAT(names(plan), testing::Contains("integer_vif_num"));
  EXPECT_THAT(plan.warnings, testing::IsEmpty());
}

TEST(WorkPlan, EncodesShareWhatReadsTheReferenceAlone) {
  const WorkPlan plan = make_work_plan(kFormat, {.features = {{"motion"}, {"vif"}}, .encodes = 3});
  EXPECT_EQ(plan.jobs.size(), 4U);
  EXPECT_EQ(plan.needs.distorted, kLuma);
}

TEST(WorkPlan, RequestsWithoutEffectWarn) {
  const WorkPlan plan =
      make_work_plan(kFormat, {.models = {model_of(kVif, {.overloads = {{"adm", {{"debug", "true"}}}}})},
                               .features = {{"psnr"}, {"psnr", {{"enable_mse", "true"}, {"colour", "1"}}}},
                               .lenient_options = true});
  EXPECT_THAT(plan.warnings, ElementsAre(HasSubstr("does not use adm"), HasSubstr("no option 'colour'"),
                                         HasSubstr("enable_mse")));
}

TEST(WorkPlan, MistakesAreNamed) {
  EXPECT_THAT(planning({.features = {{"psrn"}}}), refuses("did you mean 'psnr'"));
  EXPECT_THAT(planning({.features = {{"vif", {{"egl", "1"}}}}}),
              refuses("did you mean 'vif_enhn_gain_limit'"));
  EXPECT_THAT(planning({.models = {model_of(R"("sharpness")")}}),
              refuses("'sharpness', which no feature provides"));
  EXPECT_THAT(planning({.models = {model_of(R"("psnr_cb")")}}, {64, 48, 8, Chroma::grey}),
              refuses("psnr_cb"));
  EXPECT_THAT(planning({.models = {model_of(kVif, {.name = "psnr_y"})}, .features = {{"psnr"}}}),
              refuses("two scores are named"));
  EXPECT_THAT(planning({.features = {{"adm"}}}, {16, 16}), refuses("adm needs pictures of at least 17x17"));
  EXPECT_THAT(planning({}, {16385, 16}), refuses("16384"));
  EXPECT_THAT(planning({.range = {5, 5}}), refuses("frame range"));
}

TEST(WorkPlan, AFeaturesSuffixNamesTheBackEnd) {
  EXPECT_EQ(make_work_plan(kFormat, {.features = {{"vif_vulkan"}}}).named_backend, Backend::vulkan);
  EXPECT_THAT(planning({.features = {{"vif_vulkan"}}, .backend = Backend::cpu}),
              refuses("this run uses cpu"));
  EXPECT_THAT(planning({.features = {{"vif_vulkan"}, {"adm_cuda"}}}), refuses("this run uses vulkan"));
}

}  // namespace
}  // namespace acuity

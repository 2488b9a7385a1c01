// Devices that pass the general self-test, and get one kernel of a metric wrong.
#include "engine/kernel_trial.h"

#include <gmock/gmock.h>

#include "cli/check/sample.h"
#include "engine/backend_choice.h"
#include "engine/engine.h"
#include "support/faulty_device.h"

namespace acuity::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Format kHd{1920, 1080};
const Faults kWrongMotion{.idle_kernel = "motion_difference_0"};
const Settings kPsnrAndMotion{.features = {{"psnr"}, {"motion"}}};

TEST(KernelTrial, MakesAutoMoveOnWithAWarning) {
  const OfferedDevice careless{{Backend::cuda, 0, "Careless"}, kWrongMotion};
  const WorkPlan plan = make_work_plan(kHd, kPsnrAndMotion);
  std::vector<std::string> warnings;
  const auto device = choose_gpu({}, plan, 1, warnings, offer({careless, {{Backend::hip, 0, "Sound"}}}));
  ASSERT_NE(device, nullptr);
  EXPECT_EQ(device->info().name, "Sound");
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("Careless"), HasSubstr("other results for motion"))));
  EXPECT_EQ(choose_gpu({}, plan, 1, warnings, offer({careless})), nullptr);
  // Deeper samples take another kernel.
  EXPECT_NE(choose_gpu({}, make_work_plan({1920, 1080, 10}, kPsnrAndMotion), 1, warnings, offer({careless})),
            nullptr);
}

TEST(KernelTrial, FailsANamedBackEnd) {
  std::vector<std::string> warnings;
  const auto choose = [&] {
    return choose_gpu({.backend = Backend::hip}, make_work_plan(kHd, kPsnrAndMotion), 1, warnings,
                      offer({{{Backend::hip, 0, "Careless"}, kWrongMotion}}));
  };
  EXPECT_THAT(choose, ThrowsMessage<Error>(HasSubstr("hip device 0 (Careless) cannot be used")));
}

// The C interface and Python bring their devices along.
TEST(KernelTrial, FailsAGivenDevice) {
  for (const Faults& faults : {kWrongMotion, Faults{.idle_kernel = "unpack_0"}}) {
    EXPECT_THAT([&] { Engine(kHd, kPsnrAndMotion, nullptr, make_faulty_device(faults)); },
                ThrowsMessage<Error>(HasSubstr("than the CPU")));
  }
}

class EachMetricsTrial : public testing::TestWithParam<std::string> {};

TEST_P(EachMetricsTrial, PassesASoundDeviceAndDependsOnEveryKernel) {
  const WorkPlan plan = make_work_plan(kHd, {.features = {{GetParam()}}});
  const SimdLevel level = choose_simd_level(0);
  EXPECT_EQ(try_kernels(*make_faulty_device({}), plan, level, true), "");
  ASSERT_THAT(kernels_of(plan, 0), testing::Not(testing::IsEmpty()));
  for (const gpu::Kernel* kernel : kernels_of(plan, 0))
    EXPECT_THAT(try_kernels(*make_faulty_device({.idle_kernel = kernel->name}), plan, level, false),
                HasSubstr(GetParam()))
        << kernel->name;
}

std::vector<std::string> names_of_gpu_features() {
  std::vector<std::string> names;
  for (const FeatureRequest& feature : check::gpu_features()) names.push_back(feature.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Of, EachMetricsTrial, testing::ValuesIn(names_of_gpu_features()),
                         [](const auto& test) { return test.param; });

// One kernel more would have to be compiled for nothing.
TEST(KernelTrial, LaunchesExactlyTheKernelsOfTheRunOnASmallFrame) {
  std::vector<FeatureRequest> features = check::gpu_features();
  features.insert(features.end(),
                  {{"adm", {{"adm_enhn_gain_limit", "1.2"}}},
                   {"cambi", {{"enc_width", "640"}, {"enc_height", "360"}, {"full_ref", "true"}}},
                   {"cambi", {{"cambi_high_res_speedup", "1080"}}},
                   {"float_ms_ssim", {{"enable_chroma", "true"}}},
                   {"float_ssim", {{"scale", "1"}}},
                   {"speed_chroma", {{"speed_prescale", "0.5"}, {"speed_prescale_method", "bilinear"}}}});
  for (const Format& format :
       {Format{1280, 720}, Format{1920, 1080, 10}, Format{3840, 2160, 12, Chroma::yuv444}}) {
    for (const FeatureRequest& feature : features) {
      SCOPED_TRACE(feature.name + " on " + to_string(format));
      const WorkPlan plan = make_work_plan(format, {.features = {feature}, .encodes = 3});
      const std::vector<WorkPlan> trials = plan_trials(plan);
      ASSERT_EQ(trials.size(), 1U);
      EXPECT_EQ(kernels_of(trials[0], 0), kernels_of(plan, 0));
      EXPECT_LE(trials[0].format.width * trials[0].format.height, 640 * 640);
    }
  }
}

TEST(KernelTrial, TakesTheRunsOwnFormatWhereASmallOneMissesAKernel) {
  // Luma is shrunk first, and chroma is not.
  const WorkPlan plan =
      make_work_plan({720, 400}, {.features = {{"float_ssim", {{"enable_chroma", "true"}}}}});
  EXPECT_EQ(kernels_of(plan_trials(plan).at(0), 0), kernels_of(plan, 0));
}

}  // namespace
}  // namespace acuity::test

// The kernels of the conversion to ICtCp as plain C++, whose multiply-adds are not fused.
#include <gmock/gmock.h>

#include "engine/kernel_trial.h"
#include "hdr/pictures.h"
#include "support/emulated/device.h"
#include "support/faulty_device.h"

namespace acuity::test {
namespace {

TEST(EmulatedConversion, GivesTheSamplesOfTheReference) {
  for (const bool backwards : {false, true}) {
    const std::shared_ptr<gpu::Device> device = emulated::make_device({32, backwards});
    for (const Format from : {Format{130, 34, 10}, Format{150, 40, 10}, Format{30, 10, 8, Chroma::yuv422}}) {
      ConversionTrial trial({from, backwards ? kHlg10 : kHdr10}, {130, 34, 16});
      paint_noise(trial.source(), from.bits);
      EXPECT_TRUE(trial.on_device(*device) == trial.on_cpu(SimdLevel::reference)) << to_string(from);
    }
  }
}

TEST(EmulatedConversion, TheTrialDependsOnEveryKernel) {
  const Model model = Model::from_json(hdr_model_json(), "small");
  const std::vector<hdr::Signal> originals{{{1920, 1080, 10}, kHdr10}, {{1280, 720, 10}, kHdr10}};
  const WorkPlan plan =
      make_work_plan(originals[0].format, {.models = {model}}, {}, all_metrics(), originals);
  const SimdLevel level = choose_simd_level(0);
  EXPECT_EQ(try_kernels(*make_faulty_device({}), plan, level, false), "");
  for (const char* kernel : {"hdr_colour_0", "hdr_pass_0", "hdr_strip_0"}) {
    EXPECT_THAT(try_kernels(*make_faulty_device({.idle_kernel = kernel}), plan, level, false),
                testing::HasSubstr("ICtCp"));
  }
}

}  // namespace
}  // namespace acuity::test

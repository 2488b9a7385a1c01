// Every kernel as plain C++, which is where the sanitizers see them.
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <set>

#include "cli/check/check.h"
#include "cli/check/sample.h"
#include "engine/kernel_trial.h"
#include "support/emulated/device.h"
#include "support/emulated/kernels.h"

namespace acuity::test {
namespace {

class EmulatingDriver final : public gpu::Driver {
 public:
  explicit EmulatingDriver(emulated::Schedule schedule) : schedule_(schedule) {}
  [[nodiscard]] std::vector<DeviceInfo> devices() const override { return {{.backend = Backend::hip}}; }
  [[nodiscard]] std::unique_ptr<gpu::Device> open(const DeviceInfo& /*device*/) const override {
    return emulated::make_device(schedule_);
  }

 private:
  emulated::Schedule schedule_;
};

class EmulatedKernels : public testing::TestWithParam<int> {};

// The sizes take the two large samples and the two orders in turn, so that each kernel runs in both orders.
TEST_P(EmulatedKernels, GiveTheBitsOfTheCpu) {
  const emulated::Schedule schedule{GetParam(), GetParam() >= 32};
  const bool eight_bits = GetParam() == 8 || GetParam() == 32;
  std::vector<check::Sample> samples;
  for (const check::Sample& sample : check::small_samples()) {
    if ((sample.format.bits == 8) != eight_bits) continue;
    // Emulation is slow, so only temporal metrics get a second frame.
    check::Sample still{sample.format, {}, {sample.frames[0]}};
    check::Sample moving{sample.format, {}, {sample.frames[0], sample.frames[1]}};
    for (const FeatureRequest& feature : sample.features) {
      const bool temporal = make_work_plan(sample.format, {.features = {feature}}).needs.history > 0;
      (temporal ? moving : still).features.push_back(feature);
    }
    still.encodes = sample.encodes;
    samples.push_back(still);
    if (!moving.features.empty()) samples.push_back(moving);
  }

  const check::Report report =
      check::run({.backend = Backend::hip, .samples = samples, .runs = 1},
                 [&](Backend) { return std::make_unique<EmulatingDriver>(schedule); });
  EXPECT_TRUE(report.passed()) << check::as_table(report);
  EXPECT_THAT(report.left_out, testing::IsEmpty());
  EXPECT_EQ(report.devices.at(0).metrics.size(), check::gpu_features().size());
}

INSTANTIATE_TEST_SUITE_P(InSubgroupsOf, EmulatedKernels, testing::Values(8, 16, 32, 64),
                         testing::PrintToStringParamName());

// A score that is 0 for want of content would be 0 on a faulty device too.
TEST(GeneratedSamples, GiveEveryScoreSomethingToMeasure) {
  std::map<std::string, bool> measured;
  for (const check::Sample& sample : check::small_samples()) {
    Scorer scorer(sample.format, {.features = sample.features, .backend = Backend::cpu},
                  [&](const FrameScores& frame) {
                    for (std::size_t i = 0; i < frame.values.size(); ++i) {
                      measured[scorer.columns()[i].name] |= std::isnormal(frame.values[i]);
                    }
                  });
    for (const check::StoredFrame& frame : sample.frames)
      scorer.push(frame.reference->view(), frame.distorted->view());
    scorer.finish();
  }
  EXPECT_THAT(measured, testing::Each(testing::Pair(testing::_, true)));
}

TEST(GeneratedSamples, ReachEveryKernelOfEveryMetric) {
  std::set<std::string> unused;
  for (const emulated::HostKernel& kernel : emulated::all_kernels()) unused.insert(kernel.name);
  for (const check::Sample& sample : check::small_samples()) {
    const WorkPlan work =
        make_work_plan(sample.format, {.features = sample.features, .encodes = sample.encodes});
    for (int metric = 0; metric < std::ssize(work.metrics); ++metric) {
      for (const gpu::Kernel* kernel : kernels_of(work, metric)) unused.erase(kernel->name);
    }
  }
  for (const char* of_no_metric : {"cell_sums_0", "hdr_colour_0", "hdr_pass_0", "hdr_strip_0", "move_0",
                                   "scale_0", "self_test_0", "unpack_0"})
    unused.erase(of_no_metric);
  EXPECT_THAT(unused, testing::IsEmpty()) << "add the options that choose them to src/cli/check/sample.cpp";
}

}  // namespace
}  // namespace acuity::test

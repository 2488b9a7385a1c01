#include "cli/check/check.h"

#include <gmock/gmock.h>

#include <atomic>
#include <nlohmann/json.hpp>

#include "acuity/error.h"
#include "cli/check/sample.h"
#include "engine/kernel_trial.h"
#include "support/faulty_device.h"

namespace acuity::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

// One frame, and a metric that is quick to emulate.
check::Scope quick_scope() {
  check::Sample sample = check::small_samples().front();
  sample.features = {{"psnr"}};
  sample.frames.erase(sample.frames.begin() + 1, sample.frames.end());
  return {.samples = {sample}};
}

bool is_self_test(std::span<u64> words) { return words.size() > 1000; }

TEST(Check, PassesSoundDevices) {
  const check::Report report =
      check::run(quick_scope(), offer({{{Backend::cuda, 0, "First"}}, {{Backend::sycl, 0, "Second"}}}));
  EXPECT_TRUE(report.passed());
  ASSERT_EQ(report.devices.size(), 2U);
  EXPECT_EQ(report.devices[1].metrics.at(0).scores, 3 * check::kRuns);
  EXPECT_THAT(check::as_table(report),
              AllOf(ContainsRegex("cuda 0 +sycl 0\npsnr +0 +0\n"), HasSubstr("Passed")));
}

TEST(Check, FailsADeviceThatGivesWrongSums) {
  const Faults one_too_many{.after_run = [](std::span<u64> words) {
    if (!is_self_test(words)) words[0] += 1;
  }};
  const check::Report report =
      check::run(quick_scope(),
                 offer({{{Backend::hip, 0, "Sound"}}, {{Backend::hip, 1, "Care\"less\n"}, one_too_many}}));
  EXPECT_FALSE(report.passed());
  EXPECT_THAT(check::as_table(report), AllOf(ContainsRegex("psnr +0 +[0-9.e-]+ differs"),
                                             HasSubstr("FAILED on hip 1: 5 of 15 psnr scores differ")));

  const auto json = nlohmann::json::parse(check::as_json(report));
  EXPECT_EQ(json["passed"], false);
  EXPECT_EQ(json["devices"][0]["passed"], true);
  EXPECT_EQ(json["devices"][1]["name"], "Care\"less\n");
  const auto& psnr = json["devices"][1]["metrics"][0];
  EXPECT_EQ(psnr["mismatches"], 5);
  EXPECT_GT(psnr["largest_difference"], 0.0);
  EXPECT_EQ(psnr["repeatable"], true);
}

TEST(Check, FailsADeviceWhoseLastRunDiffers) {
  std::atomic<int> runs = 0;
  const Faults once{.after_run = [&runs](std::span<u64> words) {
    if (!is_self_test(words) && ++runs == check::kRuns) words[0] += 1;
  }};
  const check::Report report = check::run(quick_scope(), offer({{{Backend::vulkan, 0, "Racy"}, once}}));
  EXPECT_FALSE(report.passed());
  EXPECT_FALSE(report.devices.at(0).metrics.at(0).repeatable);
  EXPECT_THAT(check::as_table(report), HasSubstr("vary from run to run"));
}

TEST(Check, FailsADeviceThatFailsOnlyTheSelfTest) {
  const Faults faults{.after_run = [](std::span<u64> words) {
    if (is_self_test(words)) words.back() += 1;
  }};
  const check::Report report = check::run(quick_scope(), offer({{{Backend::vulkan, 0, "Careless"}, faults}}));
  EXPECT_FALSE(report.passed());
  EXPECT_THAT(report.devices.at(0).failures, ElementsAre(HasSubstr("self-test")));
}

TEST(Check, GoesOnAfterALostDevice) {
  const Faults lost{
      .after_run = [](std::span<u64> /*words*/) { throw Error(ErrorKind::device, "it was lost"); }};
  const check::Report report =
      check::run(quick_scope(), offer({{{Backend::cuda, 0, "Lost"}, lost}, {{Backend::cuda, 1, "Sound"}}}));
  EXPECT_FALSE(report.passed());
  EXPECT_TRUE(report.devices.at(1).passed());
  EXPECT_THAT(check::as_table(report), AllOf(ContainsRegex("psnr +- +0"), HasSubstr("cuda 0: it was lost")));
  EXPECT_TRUE(nlohmann::json::parse(check::as_json(report))["devices"][0]["self_test_ms"].is_null());
}

TEST(Check, DoesNotPassWithoutADevice) {
  const check::Report report =
      check::run({}, offer({{{.backend = Backend::vulkan, .name = "Old", .problem = "it lacks much"}}}));
  EXPECT_FALSE(report.passed());
  EXPECT_THAT(report.left_out, Contains("vulkan 0 (Old): it lacks much"));
  EXPECT_THAT(check::as_table(report), HasSubstr("no device to check"));
}

TEST(Check, KeepsToTheDeviceThatIsNamed) {
  check::Scope scope = quick_scope();
  scope.backend = Backend::hip;
  scope.device = 1;
  const check::Report report = check::run(
      scope, offer({{{Backend::cuda, 0, "A"}}, {{Backend::hip, 0, "B"}}, {{Backend::hip, 1, "C"}}}));
  ASSERT_EQ(report.devices.size(), 1U);
  EXPECT_EQ(report.devices[0].info.name, "C");
}

TEST(Check, NamesTheMetricsThatThePicturesDoNotSuit) {
  const Format format{24, 24, 8};
  const check::StoredFrame frame(format);
  paint_test_frame(format, 0, frame.reference->writable(), frame.distorted->writable());
  const check::Sample small{format, check::gpu_features(), {frame}};
  const check::Report report =
      check::run({.samples = {small}, .runs = 1}, offer({{{Backend::cuda, 0, "A"}}}));
  EXPECT_TRUE(report.passed());
  EXPECT_THAT(report.left_out, Contains(HasSubstr("cambi needs")));
}

}  // namespace
}  // namespace acuity::test

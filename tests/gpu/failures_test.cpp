// What becomes of devices that give wrong results, are lost, or run out of memory.
#include <gmock/gmock.h>

#include <atomic>

#include "engine/backend_choice.h"
#include "engine/engine.h"
#include "gpu/cuda/requirements.h"
#include "gpu/drivers.h"
#include "support/faulty_device.h"

namespace acuity::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Faults kWrongSum{.after_run = [](std::span<u64> words) { words.back() += 1; }};

TEST(SelfTest, PassesASoundDevice) { EXPECT_EQ(gpu::self_test(*make_faulty_device({})), ""); }

TEST(SelfTest, FailsADeviceThatGivesWrongSums) {
  EXPECT_THAT(gpu::self_test(*make_faulty_device(kWrongSum)), HasSubstr("wrong results from 64-bit sums"));
}

TEST(SelfTest, NamesWhatIsWrong) {
  // Of ten equal parts, four hold the input, and the others one kind of answer each.
  int part = 3;
  for (const char* subject :
       {"copies", "shared memory", "16-bit loads", "products", "unfused", "division", "roots"}) {
    const auto flip_a_bit = [part](std::span<u64> words) { words[words.size() / 10 * part + 7] ^= 1; };
    EXPECT_THAT(gpu::self_test(*make_faulty_device({.after_run = flip_a_bit})), HasSubstr(subject));
    ++part;
  }
}

TEST(SelfTest, RefusesANamedDeviceByName) {
  const gpu::DriverLoader machine = offer({{{Backend::sycl, 0, "Careless"}, kWrongSum}});
  EXPECT_THAT(
      [&] { return open_gpu(Backend::sycl, std::nullopt, machine); },
      ThrowsMessage<Error>(HasSubstr("sycl device 0 (Careless) cannot be used: it failed the self-test")));
}

TEST(SelfTest, MakesAutoMoveOnWithAWarning) {
  const OfferedDevice careless{{Backend::cuda, 0, "Careless"}, kWrongSum};
  std::vector<std::string> warnings;
  const WorkPlan plan = make_work_plan({16, 16}, {.features = {{"psnr"}}});
  const auto device = choose_gpu({}, plan, 1, warnings, offer({careless, {{Backend::hip, 0, "Sound"}}}));
  ASSERT_NE(device, nullptr);
  EXPECT_EQ(device->info().name, "Sound");
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("Careless"), HasSubstr("self-test"))));

  EXPECT_EQ(choose_gpu({}, plan, 1, warnings, offer({careless})), nullptr);
  EXPECT_EQ(warnings.size(), 2U);
}

TEST(CudaDevices, AreUsableOnlyIfTheirDriverCanLoadTheKernels) {
  const auto problem = [](int capability, int driver, const std::vector<int>& built_for) {
    return gpu::cuda::find_problem(capability, driver, 12060, built_for);
  };
  EXPECT_THAT(problem(75, 12020, {80, 90}),
              AllOf(HasSubstr("runs CUDA 12.2, and needs 12.6"), HasSubstr("with 75 in")));
  EXPECT_EQ(problem(75, 12020, {75, 80, 90}), "");
  EXPECT_EQ(problem(89, 12020, {75, 80, 90}), "");
  EXPECT_THAT(problem(80, 12020, {86}), HasSubstr("needs 12.6"));
  EXPECT_THAT(problem(120, 12020, {75, 80, 90}), HasSubstr("needs 12.6"));
  EXPECT_EQ(problem(120, 12060, {75, 80, 90}), "");
  EXPECT_THAT(problem(90, 11080, {90}), HasSubstr("built with CUDA 12.6"));
  EXPECT_THAT(problem(70, 12060, {75}), HasSubstr("7.0, below 7.5"));
}

// Scores frames one by one until the device fails with `message`, and returns those that were delivered.
std::vector<i64> frames_before_failure(const Faults& faults, const char* message) {
  std::vector<i64> delivered;
  Engine engine(
      {16, 16, 8, Chroma::grey}, {.features = {{"psnr"}}},
      [&](const FrameScores& scores) { delivered.push_back(scores.frame); }, make_faulty_device(faults), {},
      Trust::blindly);
  const auto score_all = [&] {
    for (int frame = 0; frame < 6; ++frame) {
      engine.push([](const FrameBuffers& /*any_samples*/) {});
      engine.wait_for(frame);
    }
  };
  EXPECT_THAT(score_all, ThrowsMessage<Error>(HasSubstr(message)));
  EXPECT_TRUE(engine.has_ended());
  return delivered;
}

TEST(DeviceFailure, LosingTheDeviceKeepsTheScoresSoFar) {
  std::atomic<int> runs = 0;
  const auto lose = [&runs](std::span<u64> /*words*/) {
    if (++runs > 3) throw Error(ErrorKind::device, "the device was lost");
  };
  EXPECT_THAT(frames_before_failure({.after_run = lose}, "the device was lost"), ElementsAre(0, 1, 2));
}

TEST(DeviceFailure, RunningOutOfMemoryKeepsTheScoresSoFar) {
  std::atomic<int> runs = 0;
  const Faults faults{.after_run = [&runs](std::span<u64> /*words*/) { ++runs; },
                      .before_allocation =
                          [&runs](gpu::Place place) {
                            if (runs >= 2 && place == gpu::Place::device)
                              throw Error(ErrorKind::device, "out of memory");
                          }};
  EXPECT_THAT(frames_before_failure(faults, "out of memory"), ElementsAre(0, 1));
}

}  // namespace
}  // namespace acuity::test

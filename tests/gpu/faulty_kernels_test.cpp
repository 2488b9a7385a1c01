// Shows that the emulated device finds the faults that it is there to find.
#include <gtest/gtest.h>

#include <vector>

#include "support/emulated/primitives.h"

namespace acuity::test::emulated {
namespace {

enum class Fault { none, missing_barrier, barrier_for_some, read_beyond_shared };

struct Parameters {
  Address sum;
  Fault fault;
};

// Adds up 1 to 96, by way of shared memory.
struct Sum : Primitives {
  struct Shared {
    u32 words[96];
  };
  KERNEL(Parameters, Shared, 96)

  void run() {
    u32* const words = sh.words;
    words[local_id()] = local_id() + 1;
    if (p.fault != Fault::missing_barrier && (p.fault != Fault::barrier_for_some || local_id() < 32))
      group_barrier();
    group_sum_into(p.sum, 0, words[kThreads - local_id() - (p.fault == Fault::read_beyond_shared ? 0 : 1)]);
  }
};

u64 sum_with(Fault fault, Schedule schedule = {}) {
  u64 sum = 0;
  const Parameters parameters{reinterpret_cast<Address>(&sum), fault};
  launch(host_kernel<Sum>("sum"), schedule, 1, 1, 1, &parameters);
  return sum;
}

constexpr u64 kSum = 96 * 97 / 2;

TEST(EmulatedDevice, SumsAGroupInEverySubgroupSizeAndOrder) {
  for (const int size : {8, 16, 32, 64}) {
    for (const bool backwards : {false, true})
      EXPECT_EQ(sum_with(Fault::none, {size, backwards}), kSum) << size;
  }
}

TEST(EmulatedDeviceDeathTest, FindsAMissingBarrier) {
#ifdef __SANITIZE_THREAD__
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(std::exit(sum_with(Fault::missing_barrier) * 0), "ThreadSanitizer: data race");
#else
  EXPECT_NE(sum_with(Fault::missing_barrier), kSum);
#endif
}

TEST(EmulatedDeviceDeathTest, FindsABarrierThatOnlySomeItemsReach) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(sum_with(Fault::barrier_for_some), "only some work items reach a barrier|data race");
}

#ifdef __SANITIZE_ADDRESS__
TEST(EmulatedDeviceDeathTest, FindsAReadBeyondSharedMemory) {
  EXPECT_DEATH(sum_with(Fault::read_beyond_shared), "heap-buffer-overflow");
}
#endif

}  // namespace
}  // namespace acuity::test::emulated

// A back end that the environment requires must fail the tests where it is broken, and not skip them.
#include <gmock/gmock.h>

#include <cstdlib>

#include "gpu/drivers.h"
#include "support/environment.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

TEST(RequiredBackends, Open) {
  if (std::ranges::none_of(gpu::kGpuBackends, is_required))
    GTEST_SKIP() << "ACUITY_REQUIRE_BACKENDS lists none";
  for (const Backend backend : gpu::kGpuBackends) {
    EXPECT_TRUE(!is_required(backend) || shared_device(backend)) << to_string(backend);
  }
}

// In a process of its own, which has no Vulkan driver. Exits with 0 for a skip, and 3 for a failure.
void open_broken_vulkan(const char* required) {
  for (const char* list : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}) setenv(list, "/dev/null", 1);
  setenv("ACUITY_REQUIRE_BACKENDS", required, 1);
  try {
    std::_Exit(shared_device(Backend::vulkan) ? 1 : 0);
  } catch (const Error&) {
    std::_Exit(3);
  }
}

TEST(RequiredBackendsDeathTest, ABrokenVulkanFailsOnlyIfItIsListed) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(open_broken_vulkan("cuda"), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(open_broken_vulkan("cuda,vulkan"), testing::ExitedWithCode(3), "");
  EXPECT_EXIT(open_broken_vulkan("vulcan"), testing::ExitedWithCode(3), "");
}

}  // namespace
}  // namespace acuity::test

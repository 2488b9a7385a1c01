#include "core/os/machine.h"

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <fstream>
#include <thread>

namespace acuity {
namespace {

namespace fs = std::filesystem;

class CgroupLimit : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root); }

  void write(const fs::path& file, const char* text) const {
    fs::create_directories((root / file).parent_path());
    std::ofstream(root / file) << text;
  }

  const fs::path root = fs::path(testing::TempDir()) / ("acuity-cgroup-" + std::to_string(getpid()));
};

TEST_F(CgroupLimit, IsTheTightestOfAGroupAndItsParents) {
  write("proc/self/cgroup", "0::/jobs/encode\n");
  write("sys/fs/cgroup/jobs/encode/cpu.max", "max 100000\n");
  EXPECT_EQ(os::cgroup_core_limit(root), std::nullopt);
  write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(os::cgroup_core_limit(root), 3);
}

TEST_F(CgroupLimit, IsFoundInAVersion1Container) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(os::cgroup_core_limit(root), std::nullopt);
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(os::cgroup_core_limit(root), 1);
}

TEST(AllowedCores, FollowAffinity) {
  std::thread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(os::allowed_cores(), 1);
  }).join();
}

}  // namespace
}  // namespace acuity

#include "core/os/machine.h"

#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <climits>
#include <fstream>
#include <memory>
#include <thread>

#include "core/aligned_array.h"
#include "core/numbers.h"

namespace acuity::os {
namespace {

namespace fs = std::filesystem;

// No limit is "max" in version 2 and -1 in version 1.
std::optional<int> quota_in(const fs::path& group) {
  i64 quota = 0;
  i64 period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<i64>(divide_up(quota, period), INT_MAX));
}

}  // namespace

std::optional<int> cgroup_core_limit(const fs::path& root) {
  std::optional<int> tightest;
  const auto consider = [&tightest](const fs::path& group) {
    const std::optional<int> quota = quota_in(group);
    if (quota && (!tightest || *quota < *tightest)) tightest = quota;
  };
  // Lines are "id:controllers:path", and version 2 names no controllers.
  std::ifstream memberships(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(memberships, id, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, path)) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // A container sees its own group at the mount point, where the path may not exist.
    fs::path group = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    consider(group);
    for (const fs::path& part : fs::path(path).relative_path()) consider(group /= part);
  }
  return tightest;
}

int allowed_cores() {
  cpu_set_t affinity;
  const bool known = sched_getaffinity(0, sizeof affinity, &affinity) == 0;
  const int cores = known ? CPU_COUNT(&affinity) : static_cast<int>(std::thread::hardware_concurrency());
  return std::max(1, std::min(cores, cgroup_core_limit("/").value_or(cores)));
}

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

}  // namespace acuity::os

// For the whole huge pages within the block, so that memory does not grow. Failure costs speed alone.
void acuity::prefer_huge_pages(void* block, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, block, bytes) != nullptr)
    madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

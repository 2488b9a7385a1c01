// The processor and the memory that this process has.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace acuity::os {

// "CPU" if the system does not tell.
[[nodiscard]] std::string processor_name();

// The smaller of the affinity mask and the control groups' quota; at least 1.
[[nodiscard]] int allowed_cores();

// Linux only. The tightest quota of the process's control groups (version 1 or 2) and their parents, rounded
// up. `root` stands for "/".
[[nodiscard]] std::optional<int> cgroup_core_limit(const std::filesystem::path& root);

}  // namespace acuity::os

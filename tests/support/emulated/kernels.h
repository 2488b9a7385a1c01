// Kernels that are compiled as plain C++.
#pragma once

#include <span>

#include "support/emulated/work_group.h"

namespace acuity::test::emulated {

struct HostKernel {
  const char* name;
  int threads;
  std::size_t shared_bytes;
  void (*run_item)(const void* parameters, void* shared);
};

// Every variant of every kernel.
[[nodiscard]] std::span<const HostKernel> all_kernels();

// Runs x * y * z groups. Each starts with junk in its shared memory.
void launch(const HostKernel& kernel, Schedule schedule, int x, int y, int z, const void* parameters);

}  // namespace acuity::test::emulated

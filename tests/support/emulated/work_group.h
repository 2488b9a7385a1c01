// Runs the work items of a group on one thread, each on a stack of its own.
//
// A subgroup runs from one barrier to the next before the next subgroup starts, so a missing barrier gives a
// wrong result in one of the two orders. To ThreadSanitizer each item is a thread that only barriers order.
#pragma once

#include "core/numbers.h"

namespace acuity::test::emulated {

struct Schedule {
  int subgroup_size = 32;  // 8, 16, 32 or 64
  bool backwards = false;  // for subgroups, groups, and the steps of a stage
};

// What memory holds before it is written.
inline constexpr u8 kJunk = 0xa5;

struct Group {
  Schedule schedule;
  int threads = 0;
  int x = 0;
  int y = 0;
  int z = 0;
  void (*run_item)(const void* parameters, void* shared) = nullptr;
  const void* parameters = nullptr;
  void* shared = nullptr;
  u64* subgroup_sums = nullptr;
};

// One at a time in a process. Aborts if the items do not all reach the same barriers and shuffles.
void run_group(const Group& group);

// For the work item that is running.
[[nodiscard]] const Group& own_group();
[[nodiscard]] int own_item();
void wait_at_barrier();
// The value of the item `distance` higher, or the caller's own beyond the end of the subgroup.
[[nodiscard]] u64 shuffle_down(u64 value, int distance);

}  // namespace acuity::test::emulated

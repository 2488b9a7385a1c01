// Built without ThreadSanitizer's instrumentation, since all items share the scheduler's state. For the same
// reason it calls no library templates, whose instrumented copies the linker might choose.
#include "support/emulated/work_group.h"

#include <cstdio>
#include <cstdlib>

#ifdef _WIN32
#include <windows.h>
#else
#include <sanitizer/common_interface_defs.h>
#include <sanitizer/tsan_interface.h>
#include <sys/mman.h>
#include <ucontext.h>

// Null in a program without the sanitizer.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber
#pragma weak __tsan_acquire
#pragma weak __tsan_release
#pragma weak __tsan_create_fiber
#pragma weak __tsan_get_current_fiber
#pragma weak __tsan_switch_to_fiber
#endif

namespace acuity::test::emulated {
namespace {

constexpr int kMostItems = 256;
constexpr std::size_t kStackBytes = std::size_t{256} << 10;

enum class Stop { shuffle, barrier, end };

struct Fiber {
#ifdef _WIN32
  void* context;
#else
  ucontext_t context;  // for its start
  void* place[5];      // where it left off, as __builtin_setjmp() has it
  bool has_run;
#endif
  const void* stack;
  std::size_t stack_bytes;
  void* tsan_fiber;
};

// Successive shuffles and barriers alternate between two slots, since one item passes on before the next has
// left the last.
struct Item : Fiber {
  Stop stop;
  int shuffles;
  int barriers;
  u64 offered[2];
};

Fiber scheduler;
Item items[kMostItems];
const Group* running_group;
int running_item;
// ThreadSanitizer keeps its clocks at these addresses.
u64 start_clock, barrier_clocks[2], end_clock;

[[noreturn]] void die(const char* message) {
  std::fprintf(stderr, "emulated device: %s\n", message);
  std::abort();
}

void serve_groups();

#ifdef _WIN32
void release(u64& /*clock*/) {}
void acquire(u64& /*clock*/) {}
void arrive(void* /*fake_stack*/, Fiber& /*from*/) {}
void switch_fiber(Fiber& /*from*/, Fiber& to) { SwitchToFiber(to.context); }

void become_scheduler() {
  static thread_local void* const own = ConvertThreadToFiber(nullptr);
  scheduler.context = own;
}

void create(Item& item) {
  item.stack = item.context = CreateFiberEx(
      0, kStackBytes, 0, [](void*) { serve_groups(); }, nullptr);
  if (item.context == nullptr) die("out of memory");
}
#else
void release(u64& clock) {
  if (__tsan_release != nullptr) __tsan_release(&clock);
}

void acquire(u64& clock) {
  if (__tsan_acquire != nullptr) __tsan_acquire(&clock);
}

void arrive(void* fake_stack, Fiber& from) {
  if (__sanitizer_finish_switch_fiber != nullptr) {
    __sanitizer_finish_switch_fiber(fake_stack, &from.stack, &from.stack_bytes);
  }
}

// swapcontext() makes a system call, which would be most of an emulated kernel's time. The sanitizers do not
// see these built-in jumps. A jump may not stand in the function that set its place.
[[gnu::noinline]] void jump_to(Fiber& to) {
  if (to.has_run) __builtin_longjmp(to.place, 1);
  setcontext(&to.context);
}

// Returns when `to` switches back.
void switch_fiber(Fiber& from, Fiber& to) {
  void* fake_stack = nullptr;
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&fake_stack, to.stack, to.stack_bytes);
  if (__tsan_switch_to_fiber != nullptr)
    __tsan_switch_to_fiber(to.tsan_fiber, __tsan_switch_to_fiber_no_sync);
  from.has_run = true;
  if (__builtin_setjmp(from.place) == 0) jump_to(to);
  arrive(fake_stack, to);
}

void become_scheduler() {
  if (__tsan_get_current_fiber != nullptr) scheduler.tsan_fiber = __tsan_get_current_fiber();
}

void create(Item& item) {
  void* const stack = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stack == MAP_FAILED) die("out of memory");
  item.stack = stack;
  item.stack_bytes = kStackBytes;
  getcontext(&item.context);
  item.context.uc_stack = {.ss_sp = stack, .ss_size = kStackBytes};
  makecontext(&item.context, serve_groups, 0);
  if (__tsan_create_fiber != nullptr) item.tsan_fiber = __tsan_create_fiber(0);
}
#endif

void stop_at(Stop stop) {
  items[running_item].stop = stop;
  switch_fiber(items[running_item], scheduler);
}

void serve_groups() {
  arrive(nullptr, scheduler);
  for (;;) {
    acquire(start_clock);
    running_group->run_item(running_group->parameters, running_group->shared);
    release(end_clock);
    stop_at(Stop::end);
  }
}

// To the next barrier, or to the end.
Stop advance_subgroup(int first) {
  const int size = running_group->schedule.subgroup_size;
  const int count = first + size <= running_group->threads ? size : running_group->threads - first;
  do {
    for (int lane = 0; lane < count; ++lane) {
      running_item = first + (running_group->schedule.backwards ? count - 1 - lane : lane);
      switch_fiber(scheduler, items[running_item]);
    }
    for (int lane = 1; lane < count; ++lane) {
      if (items[first + lane].stop != items[first].stop) die("only some work items reach a barrier");
    }
  } while (items[first].stop == Stop::shuffle);
  return items[first].stop;
}

}  // namespace

void run_group(const Group& group) {
  running_group = &group;
  become_scheduler();
  for (int i = 0; i < group.threads; ++i) {
    if (items[i].stack == nullptr) create(items[i]);
    items[i].shuffles = items[i].barriers = 0;
  }
  release(start_clock);
  const int size = group.schedule.subgroup_size;
  const int subgroups = (group.threads + size - 1) / size;
  for (Stop stop = Stop::barrier; stop != Stop::end;) {
    for (int turn = 0; turn < subgroups; ++turn) {
      const Stop reached = advance_subgroup(size * (group.schedule.backwards ? subgroups - 1 - turn : turn));
      if (turn > 0 && reached != stop) die("only some work items reach a barrier");
      stop = reached;
    }
  }
  acquire(end_clock);
}

const Group& own_group() { return *running_group; }
int own_item() { return running_item; }

void wait_at_barrier() {
  u64& clock = barrier_clocks[items[running_item].barriers++ % 2];
  release(clock);
  stop_at(Stop::barrier);
  acquire(clock);
}

u64 shuffle_down(u64 value, int distance) {
  const int own = running_item;
  const int slot = items[own].shuffles++ % 2;
  items[own].offered[slot] = value;
  stop_at(Stop::shuffle);
  const int size = running_group->schedule.subgroup_size;
  if (own % size + distance >= size) return value;
  return own + distance < running_group->threads ? items[own + distance].offered[slot] : kJunk;
}

}  // namespace acuity::test::emulated

// A pipe within the test's process.
#pragma once

#include <array>

#include "core/os/file.h"
#include "core/os/process.h"

#ifdef _WIN32
// windows.h would take names that the tests use.
extern "C" int CreatePipe(void** reading, void** writing, void* security, unsigned long bytes);
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace acuity::test {

struct Pipe {
  os::File reading;  // non-blocking, where the system has that
  os::File writing;
};

inline Pipe make_pipe() {
  os::ignore_write_signals();
#ifdef _WIN32
  std::array<void*, 2> handles{};
  if (CreatePipe(&handles[0], &handles[1], nullptr, 0) == 0) throw std::runtime_error("no pipe");
  const auto number = [](void* handle) { return static_cast<int>(reinterpret_cast<std::intptr_t>(handle)); };
  const std::array ends{number(handles[0]), number(handles[1])};
#else
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("no pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
#endif
  return {os::File(ends[0]), os::File(ends[1])};
}

}  // namespace acuity::test

// Runs the built programs as a user's shell does.
#pragma once

#include <fmt/core.h>

#ifdef _WIN32
#include <process.h>

#include <thread>
#else
#include <sys/wait.h>
#endif

#include "support/folders.h"
#include "support/scratch_folder.h"

namespace acuity::test {

struct Outcome {
  int code;
  std::string out;
  std::string err;
};

// In the folder, with the built programs on the path.
inline Outcome run_shell(const ScratchFolder& folder, const std::string& script) {
  folder.write("script", "PATH='" + program_folder() + "':$PATH\n" + script);
  const std::string command =
      fmt::format("cd '{}' && timeout 120 sh script </dev/null >out 2>err", folder.path());
#ifdef _WIN32
  // Wine starts Linux programs, but cannot wait for them.
  const std::string status = folder.path(".status");
  const std::string line = fmt::format(R"("{0}; echo $? >{1}.new; mv {1}.new {1}")", command, status);
  _spawnl(_P_NOWAIT, "/bin/sh", "/bin/sh", "-c", line.c_str(), nullptr);
  for (int waits = 0; !std::filesystem::exists(status); ++waits) {
    if (waits == 20'000) throw std::runtime_error("no shell: these tests run under Wine only");
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  const int code = std::stoi(folder.read(".status"));
  std::filesystem::remove(status);
#else
  const int status = std::system(command.c_str());
  const int code = WEXITSTATUS(status);
#endif
  return {code, folder.read("out"), folder.read("err")};
}

}  // namespace acuity::test

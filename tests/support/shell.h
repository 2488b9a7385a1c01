// Runs the built programs as a user's shell does.
#pragma once

#include <fmt/core.h>
#include <sys/wait.h>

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
  const int status = std::system(
      fmt::format("cd '{}' && timeout 120 sh script </dev/null >out 2>err", folder.path()).c_str());
  return {WEXITSTATUS(status), folder.read("out"), folder.read("err")};
}

}  // namespace acuity::test

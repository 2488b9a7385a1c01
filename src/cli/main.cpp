#include <cstdio>
#include <cstdlib>

#include "cli/command.h"
#include "cli/interruption.h"
#include "core/os/file.h"
#include "core/os/process.h"

int main(int argc, char** argv) {
  acuity::os::prepare_standard_streams();
  acuity::os::ignore_write_signals();
  std::shared_ptr<void> remains;
  const int code = acuity::run_command({argv, argv + argc}, &remains);
  acuity::pass_on_caught_signal();
  if (!remains) return code;
  std::fflush(nullptr);
  std::_Exit(code);
}

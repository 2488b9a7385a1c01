#include <csignal>

#include "cli/command.h"
#include "cli/interruption.h"

int main(int argc, char** argv) {
  // A closed pipe or a file size limit then fails the write, which is reported, instead of killing the run.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const int code = acuity::run_command({argv, argv + argc});
  acuity::pass_on_caught_signal();
  return code;
}

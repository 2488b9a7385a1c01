#include <csignal>

#include "cli/command.h"

int main(int argc, char** argv) {
  // A closed pipe or a file size limit then fails the write, which is reported, instead of killing the run.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return acuity::run_command({argv, argv + argc});
}

// Turns SIGINT and SIGTERM into the cancelling of the run.
#pragma once

#include <atomic>

#include "core/os/process.h"

namespace acuity {

inline std::atomic<bool> interrupted = false;
// The first signal that was caught, or 0.
inline std::atomic<int> caught_signal = 0;

// From now on either signal sets both. One that comes a second or more after the first ends the program at
// once.
inline void catch_interruptions() {
  os::on_interruption([](int signal) {
    caught_signal = signal;
    interrupted = true;
  });
}

// Ends the program by that signal, if there was one. A shell goes on with its loop after a mere exit code.
inline void pass_on_caught_signal() {
  if (caught_signal != 0) os::end_by_signal(caught_signal);
}

}  // namespace acuity

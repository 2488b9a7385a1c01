// Turns SIGINT and SIGTERM into the cancelling of the run.
#pragma once

#include <atomic>

namespace acuity {

// From now on either signal sets cancel_flag(). One that comes a second or more after the first ends the
// program at once.
void catch_interruptions();

[[nodiscard]] std::atomic<bool>& cancel_flag();

// The first signal that was caught, or 0.
[[nodiscard]] int caught_signal();

// Ends the program by that signal, if there was one. A shell goes on with its loop after a mere exit code.
void pass_on_caught_signal();

}  // namespace acuity

// Signals and the terminal.
#pragma once

#include <optional>

namespace acuity::os {

// A closed pipe or a file size limit then fails the write, instead of killing the program.
void ignore_write_signals();

// From now on SIGINT and SIGTERM call `on_first` with their number, inside the handler. One that comes a
// second or more after the first ends the program at once.
void on_interruption(void (*on_first)(int signal));
void end_by_signal(int signal);

// Of standard error. None unless that is a terminal.
[[nodiscard]] std::optional<int> terminal_columns();

}  // namespace acuity::os

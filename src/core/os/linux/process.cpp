#include "core/os/process.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <initializer_list>

namespace acuity::os {
namespace {

// `timeout` and terminals may deliver one request twice, to the process and to its group.
constexpr std::int64_t kEchoMilliseconds = 1000;

std::atomic<void (*)(int)> on_first_signal = nullptr;
std::atomic<std::int64_t> first_signal_time = 0;

void handle_signal(int signal) {
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const std::int64_t now = 1 + std::int64_t{clock.tv_sec} * 1000 + clock.tv_nsec / 1'000'000;
  if (std::int64_t first = 0; first_signal_time.compare_exchange_strong(first, now)) {
    on_first_signal.load()(signal);
  } else if (now - first >= kEchoMilliseconds) {
    end_by_signal(signal);
  }
}

}  // namespace

void ignore_write_signals() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

void on_interruption(void (*on_first)(int)) {
  on_first_signal = on_first;
  struct sigaction action {};
  action.sa_handler = handle_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void end_by_signal(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::optional<int> terminal_columns() {
  if (isatty(STDERR_FILENO) == 0) return std::nullopt;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace acuity::os

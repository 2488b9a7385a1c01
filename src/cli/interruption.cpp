#include "cli/interruption.h"

#include <csignal>
#include <cstdint>
#include <ctime>

namespace acuity {
namespace {

// `timeout` and terminals may deliver one request twice, to the process and to its group.
constexpr std::int64_t kEchoMilliseconds = 1000;

std::atomic<bool> cancelled = false;
std::atomic<int> first_signal = 0;
std::atomic<std::int64_t> first_signal_time = 0;

void end_by(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void on_interruption(int number) {
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const std::int64_t now = 1 + std::int64_t{clock.tv_sec} * 1000 + clock.tv_nsec / 1'000'000;
  if (std::int64_t first = 0; first_signal_time.compare_exchange_strong(first, now)) {
    first_signal = number;
    cancelled = true;
  } else if (now - first >= kEchoMilliseconds) {
    end_by(number);
  }
}

}  // namespace

void catch_interruptions() {
  struct sigaction action {};
  action.sa_handler = on_interruption;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

std::atomic<bool>& cancel_flag() { return cancelled; }

int caught_signal() { return first_signal; }

void pass_on_caught_signal() {
  if (first_signal != 0) end_by(first_signal);
}

}  // namespace acuity

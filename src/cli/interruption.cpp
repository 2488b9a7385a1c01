#include "cli/interruption.h"

#include "core/os/process.h"

namespace acuity {
namespace {

std::atomic<bool> cancelled = false;
std::atomic<int> first_signal = 0;

}  // namespace

void catch_interruptions() {
  os::on_interruption([](int signal) {
    first_signal = signal;
    cancelled = true;
  });
}

std::atomic<bool>& cancel_flag() { return cancelled; }

int caught_signal() { return first_signal; }

void pass_on_caught_signal() {
  if (first_signal != 0) os::end_by_signal(first_signal);
}

}  // namespace acuity

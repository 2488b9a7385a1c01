#include "core/os/process.h"

#include <fcntl.h>
#include <io.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "core/os/file.h"
#include "core/os/windows/system.h"

namespace acuity::os {
namespace {

constexpr ULONGLONG kEchoMilliseconds = 1000;

std::atomic<void (*)(int)> on_first_event = nullptr;
std::atomic<ULONGLONG> first_event_time = 0;
UINT former_code_page = 0;

// The console outlives the program.
void restore_console() {
  if (former_code_page != 0) SetConsoleOutputCP(former_code_page);
}

// On a thread of its own.
BOOL WINAPI handle_event(DWORD event) {
  const bool by_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  const ULONGLONG now = 1 + GetTickCount64();
  if (ULONGLONG first = 0; first_event_time.compare_exchange_strong(first, now)) {
    on_first_event.load()(by_key ? SIGINT : SIGTERM);
  } else if (by_key && now - first >= kEchoMilliseconds) {
    end_by_signal(SIGINT);
  }
  // When its console is closed, the program ends as soon as this returns, or else after five seconds.
  if (!by_key) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void prepare_standard_streams() {
  for (std::FILE* const stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  for (const DWORD which : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) {
    if (DWORD mode = 0; GetConsoleMode(GetStdHandle(which), &mode) != FALSE) {
      SetConsoleMode(GetStdHandle(which), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
      former_code_page = GetConsoleOutputCP();
    }
  }
  if (former_code_page == 0) return;
  SetConsoleOutputCP(CP_UTF8);
  std::atexit(restore_console);
}

// Windows has none.
void ignore_write_signals() {}

void on_interruption(void (*on_first)(int)) {
  if (on_first_event.exchange(on_first) == nullptr) SetConsoleCtrlHandler(handle_event, TRUE);
}

// By this code cmd.exe knows that the user wants its batch file to end too.
void end_by_signal(int /*signal*/) {
  restore_console();
  TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

std::optional<int> terminal_columns() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen) == FALSE) return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

}  // namespace acuity::os

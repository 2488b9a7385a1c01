// What the files of this folder share.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <optional>
#include <string>
#include <system_error>

namespace acuity::os {

// As a std::errc where one fits, so that callers and messages are the same on all systems.
[[noreturn]] inline void throw_last_error(DWORD code = GetLastError()) {
  const auto throw_as = [](std::errc same) { throw std::system_error(make_error_code(same)); };
  if (code == ERROR_BROKEN_PIPE || code == ERROR_NO_DATA || code == ERROR_PIPE_NOT_CONNECTED)
    throw_as(std::errc::broken_pipe);
  if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND)
    throw_as(std::errc::no_such_file_or_directory);
  if (code == ERROR_ACCESS_DENIED) throw_as(std::errc::permission_denied);
  if (code == ERROR_WRITE_PROTECT) throw_as(std::errc::read_only_file_system);
  if (code == ERROR_DISK_FULL || code == ERROR_HANDLE_DISK_FULL) throw_as(std::errc::no_space_on_device);
  if (code == ERROR_INVALID_HANDLE) throw_as(std::errc::bad_file_descriptor);
  throw std::system_error(static_cast<int>(code), std::system_category());
}

inline void require(BOOL succeeded) {
  if (succeeded == FALSE) throw_last_error();
}

inline HANDLE to_handle(int descriptor) { return LongToHandle(descriptor); }
inline int to_descriptor(HANDLE handle) { return static_cast<int>(HandleToLong(handle)); }

// Of a call that fills a buffer and returns the length. None if it fails.
template <class Call>
std::optional<std::wstring> text_from(Call call) {
  std::wstring text(32768, L'\0');  // the longest path or variable
  const DWORD length = call(text.data(), static_cast<DWORD>(text.size()));
  if (length == 0 || length >= text.size()) return std::nullopt;
  return text.substr(0, length);
}

inline std::optional<std::wstring> variable(const wchar_t* name) {
  return text_from([name](wchar_t* text, DWORD room) { return GetEnvironmentVariableW(name, text, room); });
}

inline std::wstring folded(std::wstring name) {
  CharLowerBuffW(name.data(), static_cast<DWORD>(name.size()));
  return name;
}

}  // namespace acuity::os

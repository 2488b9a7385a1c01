#include "core/os/child.h"

#include <array>
#include <vector>

#include "core/os/windows/system.h"

namespace acuity::os {
namespace {

// As the child's C library will split it: backslashes count only before a quote, where they come in pairs.
std::wstring quoted_argument(const std::wstring& argument) {
  std::wstring text = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t letter : argument) {
    if (letter == L'"') text.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, L'\\') + L'"';
}

// Windows' own search would look in the current folder first. A batch file would get a shell, which reads the
// arguments as commands.
std::wstring find_program(const std::filesystem::path& name) {
  const std::wstring folders = variable(L"PATH").value_or(L";");
  const std::wstring file = name.native() + (folded(name.extension()) == L".exe" ? L"" : L".exe");
  if (name.has_parent_path()) return file;
  const std::optional<std::wstring> found = text_from([&](wchar_t* text, DWORD room) {
    return SearchPathW(folders.c_str(), file.c_str(), nullptr, room, text, nullptr);
  });
  if (!found) throw_last_error(ERROR_FILE_NOT_FOUND);
  return *found;
}

HANDLE open_for_child(const std::filesystem::path& path, DWORD access, DWORD creation, DWORD flags) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  const HANDLE handle = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                                    creation, flags, nullptr);
  require(handle != INVALID_HANDLE_VALUE);
  return handle;
}

// The child can only append, so reading it does not move the place where it writes.
HANDLE open_scratch_file() {
  std::array<wchar_t, MAX_PATH> name{};
  require(GetTempFileNameW(std::filesystem::temp_directory_path().c_str(), L"acu", 0, name.data()) != 0);
  return open_for_child(name.data(), GENERIC_READ | FILE_APPEND_DATA, CREATE_ALWAYS,
                        FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

// It inherits these three handles, and none that is meant for another child.
HANDLE start(const std::wstring& program, std::wstring command_line, std::array<HANDLE, 3> streams) {
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> memory(size);
  const STARTUPINFOEXW setup{{.cb = sizeof setup,
                              .dwFlags = STARTF_USESTDHANDLES,
                              .hStdInput = streams[0],
                              .hStdOutput = streams[1],
                              .hStdError = streams[2]},
                             reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(memory.data())};
  require(InitializeProcThreadAttributeList(setup.lpAttributeList, 1, 0, &size));
  PROCESS_INFORMATION process{};
  const bool started = UpdateProcThreadAttribute(setup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                                 streams.data(), sizeof streams, nullptr, nullptr) != FALSE &&
                       CreateProcessW(program.c_str(), command_line.data(), nullptr, nullptr, TRUE,
                                      EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr,
                                      const_cast<STARTUPINFOW*>(&setup.StartupInfo), &process) != FALSE;
  const DWORD code = GetLastError();
  DeleteProcThreadAttributeList(setup.lpAttributeList);
  if (!started) throw_last_error(code);
  CloseHandle(process.hThread);
  return process.hProcess;
}

}  // namespace

Child::Child(std::span<const std::string> arguments) {
  constexpr DWORD kPipeBytes = 1 << 20;
  std::wstring command_line;
  for (const std::filesystem::path argument : arguments) command_line += quoted_argument(argument) + L' ';

  const HANDLE input = open_for_child(kNullDevicePath, GENERIC_READ, OPEN_EXISTING, 0);
  const File nothing(to_descriptor(input));
  const HANDLE errors = open_scratch_file();
  errors_ = File(to_descriptor(errors));
  std::array<HANDLE, 2> ends{};
  require(CreatePipe(&ends[0], &ends[1], nullptr, kPipeBytes));
  output_ = File(to_descriptor(ends[0]));
  const File writing_end(to_descriptor(ends[1]));
  require(SetHandleInformation(ends[1], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
  process_ = to_descriptor(start(find_program(arguments.front()), command_line, {input, ends[1], errors}));
}

Child::~Child() {
  if (!code_ && TerminateProcess(to_handle(process_), 1) != FALSE)
    WaitForSingleObject(to_handle(process_), INFINITE);
  CloseHandle(to_handle(process_));
}

std::optional<int> Child::wait(std::chrono::milliseconds patience) {
  if (!code_ &&
      WaitForSingleObject(to_handle(process_), static_cast<DWORD>(patience.count())) == WAIT_OBJECT_0) {
    DWORD code = 0;
    require(GetExitCodeProcess(to_handle(process_), &code));
    code_ = static_cast<int>(code);
  }
  return code_;
}

}  // namespace acuity::os

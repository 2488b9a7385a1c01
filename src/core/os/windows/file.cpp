#include "core/os/file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include "core/os/windows/system.h"

namespace acuity::os {
namespace {

namespace fs = std::filesystem;

// As on Linux, an open file keeps nobody from reading, writing, renaming or removing it.
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr DWORD kAppend = FILE_GENERIC_WRITE & ~DWORD{FILE_WRITE_DATA};
constexpr std::size_t kMostBytesAtOnce = std::size_t{16} << 20;
constexpr std::uint64_t kNoVolume = ~std::uint64_t{0};
constexpr std::array kStandardHandles{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};

std::optional<DWORD> standard_handle_named(const fs::path& path) {
  if (path == kStandardInputPath) return STD_INPUT_HANDLE;
  if (path == kStandardOutputPath) return STD_OUTPUT_HANDLE;
  return std::nullopt;
}

// Opening one takes it from its server, so it is known by its name.
std::optional<std::wstring> pipe_named(const fs::path& path) {
  const std::wstring name = folded(fs::path(path).make_preferred().native());
  constexpr std::wstring_view kPipes = LR"(\\.\pipe)";
  return name.starts_with(kPipes) ? std::optional(name.substr(kPipes.size())) : std::nullopt;
}

HANDLE copy_of_standard(DWORD which) {
  const HANDLE original = GetStdHandle(which);
  if (original == nullptr || original == INVALID_HANDLE_VALUE) throw_last_error(ERROR_INVALID_HANDLE);
  HANDLE copy = nullptr;
  require(DuplicateHandle(GetCurrentProcess(), original, GetCurrentProcess(), &copy, 0, FALSE,
                          DUPLICATE_SAME_ACCESS));
  return copy;
}

// Negative on failure. It opens folders too.
int open_descriptor(const fs::path& path, DWORD access, DWORD creation = OPEN_EXISTING,
                    SECURITY_ATTRIBUTES* security = nullptr) {
  if (const std::optional<DWORD> which = standard_handle_named(path))
    return to_descriptor(copy_of_standard(*which));
  const DWORD flags = creation == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : FILE_ATTRIBUTE_NORMAL;
  return to_descriptor(CreateFileW(path.c_str(), access, kShareAll, security, creation, flags, nullptr));
}

int checked(int descriptor) {
  if (descriptor < 0) throw_last_error();
  return descriptor;
}

std::optional<fs::path> final_path(int descriptor) {
  const std::optional<std::wstring> name = text_from([descriptor](wchar_t* text, DWORD room) {
    return GetFinalPathNameByHandleW(to_handle(descriptor), text, room, VOLUME_NAME_DOS);
  });
  if (!name) return std::nullopt;
  // std::filesystem does not know these prefixes.
  return name->starts_with(LR"(\\?\UNC\)") ? L'\\' + name->substr(7) : name->substr(4);
}

// Through links and short names. None unless it exists on a disk.
std::optional<fs::path> final_path(const fs::path& path) {
  if (pipe_named(path)) return std::nullopt;
  const int descriptor = open_descriptor(path, FILE_READ_ATTRIBUTES);
  const File file(descriptor);
  return file && GetFileType(to_handle(descriptor)) == FILE_TYPE_DISK ? final_path(descriptor) : std::nullopt;
}

fs::path full_path(const fs::path& path) {
  return text_from([&path](wchar_t* text, DWORD room) {
           return GetFullPathNameW(path.c_str(), room, text, nullptr);
         })
      .value_or(path.native());
}

// Pipes and devices have no numbers. They are told apart by being a standard stream, or else by their names.
std::uint64_t number_of_stream(HANDLE handle) {
  using Compare = BOOL(WINAPI*)(HANDLE, HANDLE);
  static const auto compare = reinterpret_cast<Compare>(
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "CompareObjectHandles")));
  for (const DWORD which : kStandardHandles) {
    if (compare != nullptr && compare(handle, GetStdHandle(which)) != FALSE) return which;
  }
  struct {
    DWORD bytes;
    std::array<wchar_t, MAX_PATH> text;
  } name{};
  if (GetFileInformationByHandleEx(handle, FileNameInfo, &name, sizeof name) == FALSE || name.bytes == 0)
    return static_cast<std::uint64_t>(to_descriptor(handle));
  return std::hash<std::wstring>()(folded({name.text.data(), name.bytes / sizeof(wchar_t)}));
}

// Windows counts in steps of 100 ns from the year 1601.
std::int64_t nanoseconds(LARGE_INTEGER time) {
  return static_cast<std::int64_t>(100 *
                                   (static_cast<std::uint64_t>(time.QuadPart) - 116'444'736'000'000'000));
}

OVERLAPPED at_offset(std::int64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

// While it lives, reads of the handle are cancelled every 50 ms. Polling would sleep whenever a pipe runs
// empty.
class ReadTimeout {
 public:
  explicit ReadTimeout(HANDLE handle) {
    require(CreateTimerQueueTimer(&timer_, nullptr, cancel, handle, 50, 50, WT_EXECUTEINTIMERTHREAD));
  }
  ReadTimeout(const ReadTimeout&) = delete;
  ReadTimeout& operator=(const ReadTimeout&) = delete;
  ~ReadTimeout() { (void)DeleteTimerQueueTimer(nullptr, timer_, INVALID_HANDLE_VALUE); }

 private:
  static void CALLBACK cancel(void* handle, BOOLEAN /*fired*/) { CancelIoEx(handle, nullptr); }

  HANDLE timer_ = nullptr;
};

std::optional<std::size_t> read_once(HANDLE handle, std::span<std::byte> part,
                                     std::optional<std::int64_t> offset) {
  const DWORD type = offset ? FILE_TYPE_DISK : GetFileType(handle);
  DWORD ready = 0;
  const bool is_open_pipe =
      type == FILE_TYPE_PIPE && PeekNamedPipe(handle, nullptr, 0, nullptr, &ready, nullptr) != FALSE;
  std::optional<ReadTimeout> timeout;
  if (type != FILE_TYPE_DISK && ready == 0) timeout.emplace(handle);
  OVERLAPPED place = at_offset(offset.value_or(0));
  DWORD count = 0;
  const auto wanted = static_cast<DWORD>(std::min(part.size(), kMostBytesAtOnce));
  if (ReadFile(handle, part.data(), wanted, &count, offset ? &place : nullptr) != FALSE) {
    // A pipe passes on a write of no bytes, which is not its end.
    return count == 0 && wanted > 0 && is_open_pipe ? std::nullopt : std::optional<std::size_t>(count);
  }
  const DWORD code = GetLastError();
  if (count > 0) return count;
  if (code == ERROR_HANDLE_EOF || code == ERROR_BROKEN_PIPE || code == ERROR_PIPE_NOT_CONNECTED) return 0;
  if (BY_HANDLE_FILE_INFORMATION facts{}; code == ERROR_INVALID_FUNCTION &&
                                          GetFileInformationByHandle(handle, &facts) != FALSE &&
                                          (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
    throw std::system_error(make_error_code(std::errc::is_a_directory));
  if (code != ERROR_OPERATION_ABORTED) throw_last_error(code);
  return std::nullopt;
}

fs::path folder_of(const fs::path& path) { return full_path(path).parent_path(); }

// In one step, also while the target is open. Only NTFS can.
bool rename_over_open_file(const fs::path& name, const fs::path& target) {
  constexpr auto kRenameInfoEx = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD kReplaceAsPosixDoes = 3;
  const std::wstring text = full_path(target);
  std::vector<std::byte> bytes(sizeof(FILE_RENAME_INFO) + text.size() * sizeof(wchar_t));
  const FILE_RENAME_INFO head{.FileNameLength = static_cast<DWORD>(text.size() * sizeof(wchar_t))};
  std::memcpy(bytes.data(), &head, sizeof head);
  std::memcpy(bytes.data(), &kReplaceAsPosixDoes, sizeof kReplaceAsPosixDoes);
  std::memcpy(bytes.data() + offsetof(FILE_RENAME_INFO, FileName), text.data(), head.FileNameLength);
  const int descriptor = open_descriptor(name, DELETE);
  const File file(descriptor);
  return file && SetFileInformationByHandle(to_handle(descriptor), kRenameInfoEx, bytes.data(),
                                            static_cast<DWORD>(bytes.size())) != FALSE;
}

bool rename_over(const fs::path& name, const fs::path& target) {
  const auto move = [](const fs::path& from, const fs::path& to, DWORD flags = 0) {
    return MoveFileExW(from.c_str(), to.c_str(), flags | MOVEFILE_WRITE_THROUGH) != FALSE;
  };
  if (move(name, target, MOVEFILE_REPLACE_EXISTING) || rename_over_open_file(name, target)) return true;
  // Elsewhere an open file can only step aside. A crash in between leaves it under that name.
  const fs::path aside = fs::path(target) +=
      fmt::format(".{}-{}.old", GetCurrentProcessId(), GetTickCount64());
  if (std::error_code ignored; !fs::is_regular_file(target, ignored) || !move(target, aside)) return false;
  if (!move(name, target)) {
    move(aside, target);
    return false;
  }
  DeleteFileW(aside.c_str());
  return true;
}

// Empty if there is no such file, or its file system has no permissions.
std::vector<std::byte> permissions_of(const fs::path& path) {
  DWORD size = 0;
  GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<std::byte> permissions(size);
  if (GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, permissions.data(), size, &size) == FALSE)
    return {};
  return permissions;
}

bool is_named(const File& file, const fs::path& name) {
  try {
    return status_of(name).value_or(FileStatus()).identity == file.status().identity;
  } catch (const std::system_error&) {  // it is being removed
    return false;
  }
}

}  // namespace

std::optional<FileStatus> status_of(const fs::path& path) {
  if (const std::optional<std::wstring> name = pipe_named(path))
    return FileStatus{.type = FileStatus::Type::pipe,
                      .identity = {kNoVolume, std::hash<std::wstring>()(*name)}};
  const int descriptor = open_descriptor(path, FILE_READ_ATTRIBUTES);
  if (descriptor >= 0) return File(descriptor).status();
  const DWORD code = GetLastError();
  if ((code != ERROR_FILE_NOT_FOUND && code != ERROR_PATH_NOT_FOUND) || path.empty()) throw_last_error(code);
  return std::nullopt;
}

// Names that differ in case, or in dots and blanks at their end, are one file's.
fs::path place_of(const fs::path& path) {
  if (const std::optional<fs::path> existing = final_path(path)) return folded(*existing);
  const fs::path full = full_path(path);
  const bool has_folder = full.has_relative_path() && !full.native().starts_with(LR"(\\.\)");
  return folded(has_folder ? place_of(full.parent_path()) / full.filename() : full);
}

void check_writable(const fs::path& path) {
  if (!pipe_named(path)) const File file(checked(open_descriptor(path, FILE_WRITE_DATA)));
}

std::optional<fs::path> follow_links(fs::path path) {
  if (standard_handle_named(path)) return std::nullopt;
  return final_path(path).value_or(path);
}

void sync_folder_of(const fs::path& path) {
  const int descriptor = open_descriptor(folder_of(path), FILE_APPEND_DATA);
  if (const File folder(descriptor); folder) FlushFileBuffers(to_handle(descriptor));
}

File::File(const fs::path& path, Access access) {
  if (access == Access::read) {
    descriptor_ = checked(open_descriptor(path, GENERIC_READ));
  } else if (pipe_named(path)) {
    descriptor_ = checked(open_descriptor(path, GENERIC_WRITE));
  } else if (access == Access::overwrite) {
    descriptor_ = checked(open_descriptor(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES, CREATE_ALWAYS));
  } else {
    // A lock needs the right to read or to write anywhere.
    descriptor_ = checked(open_descriptor(path, kAppend | GENERIC_READ, OPEN_ALWAYS));
  }
}

// Reading at an offset moves a file's position, so a file gets one of its own.
File File::standard_input() {
  File shared(to_descriptor(copy_of_standard(STD_INPUT_HANDLE)));
  if (GetFileType(to_handle(shared.descriptor_)) != FILE_TYPE_DISK) return shared;
  File own(to_descriptor(ReOpenFile(to_handle(shared.descriptor_), GENERIC_READ, kShareAll, 0)));
  if (!own) return shared;
  require(SetFilePointerEx(to_handle(own.descriptor_), {.QuadPart = shared.position()}, nullptr, FILE_BEGIN));
  return own;
}

File File::standard_output() { return File(to_descriptor(copy_of_standard(STD_OUTPUT_HANDLE))); }

File::~File() {
  if (descriptor_ >= 0) CloseHandle(to_handle(descriptor_));
}

FileStatus File::status() const {
  using enum FileStatus::Type;
  const HANDLE handle = to_handle(descriptor_);
  const DWORD type = GetFileType(handle);
  BY_HANDLE_FILE_INFORMATION facts{};
  // Wine tells nothing of a file that a Linux shell has opened, so that counts as a stream.
  if (type != FILE_TYPE_DISK || GetFileInformationByHandle(handle, &facts) == FALSE)
    return {.type = type == FILE_TYPE_PIPE ? pipe : other, .identity = {kNoVolume, number_of_stream(handle)}};
  // A standard output may have been opened without the right to see them.
  FILE_BASIC_INFO times{};
  GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times);
  const auto join = [](DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; };
  return {(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? folder : regular,
          static_cast<std::int64_t>(join(facts.nFileSizeHigh, facts.nFileSizeLow)),
          {facts.dwVolumeSerialNumber, join(facts.nFileIndexHigh, facts.nFileIndexLow)},
          nanoseconds(times.LastWriteTime),
          // FAT keeps no such time.
          nanoseconds(times.ChangeTime.QuadPart != 0 ? times.ChangeTime : times.LastWriteTime)};
}

std::int64_t File::position() const {
  LARGE_INTEGER position{};
  SetFilePointerEx(to_handle(descriptor_), {}, &position, FILE_CURRENT);
  return position.QuadPart;
}

std::string File::path() const { return final_path(descriptor_).value_or("").string(); }

// A pipe's size is fixed by its maker.
void File::widen_pipe(int /*bytes*/) const {}

std::optional<std::size_t> File::read(std::span<const std::span<std::byte>> parts,
                                      std::optional<std::int64_t> offset) const {
  constexpr std::size_t kGatheredBytes = std::size_t{256} << 10;
  if (parts.empty()) return 0;
  if (parts.size() == 1 || parts.front().size() >= kGatheredBytes / 4)
    return read_once(to_handle(descriptor_), parts.front(), offset);
  // Windows scatters only whole pages, and a call for each row costs more than a copy.
  std::size_t wanted = 0;
  for (const std::span<std::byte> part : parts) wanted = std::min(wanted + part.size(), kGatheredBytes);
  const auto gathered = std::make_unique_for_overwrite<std::byte[]>(wanted);
  const std::optional<std::size_t> count =
      read_once(to_handle(descriptor_), {gathered.get(), wanted}, offset);
  std::span rest(gathered.get(), count.value_or(0));
  for (; !rest.empty(); parts = parts.subspan(1)) {
    const std::size_t share = std::min(rest.size(), parts.front().size());
    std::copy_n(rest.data(), share, parts.front().data());
    rest = rest.subspan(share);
  }
  return count;
}

void File::write(std::string_view bytes) const {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    const auto wanted = static_cast<DWORD>(std::min(bytes.size(), kMostBytesAtOnce));
    require(WriteFile(to_handle(descriptor_), bytes.data(), wanted, &count, nullptr));
  }
}

void File::sync() const {
  const HANDLE handle = to_handle(descriptor_);
  if (GetFileType(handle) != FILE_TYPE_DISK || FlushFileBuffers(handle) != FALSE) return;
  if (const DWORD code = GetLastError(); code != ERROR_INVALID_FUNCTION && code != ERROR_NOT_SUPPORTED)
    throw_last_error(code);
}

// A lock keeps readers out too, so it is on a byte that no file has.
bool File::try_lock() const {
  OVERLAPPED place = at_offset(std::int64_t{1} << 62);
  return LockFileEx(to_handle(descriptor_), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                    &place) != FALSE ||
         GetLastError() != ERROR_LOCK_VIOLATION;
}

Replacement::Replacement(fs::path target) : target_(std::move(target)) { take_temporary_name(); }

Replacement::~Replacement() {
  if (!name_.empty()) DeleteFileW(name_.c_str());
}

// A file of such a name is locked for as long as its program lives.
void Replacement::take_temporary_name() {
  // A name that is being removed is refused as a closed folder refuses all.
  constexpr int kMostRefusals = 16;
  std::vector<std::byte> permissions = permissions_of(target_);
  SECURITY_ATTRIBUTES security{sizeof security, permissions.empty() ? nullptr : permissions.data(), FALSE};
  const std::size_t hash = std::hash<std::wstring>()(folded(target_.filename()));
  for (int attempt = 0, refusals = 0; name_.empty(); ++attempt) {
    const fs::path name = folder_of(target_) / fmt::format(".acuity-{:x}-{}.tmp", hash, attempt);
    if (const File left(open_descriptor(name, GENERIC_WRITE));
        left && left.try_lock() && is_named(left, name))
      DeleteFileW(name.c_str());
    if (File named(open_descriptor(name, GENERIC_WRITE | FILE_READ_ATTRIBUTES, CREATE_NEW, &security));
        !named) {
      const DWORD code = GetLastError();
      if (code != ERROR_FILE_EXISTS && (code != ERROR_ACCESS_DENIED || ++refusals == kMostRefusals))
        throw_last_error(code);
    } else if (named.try_lock() && is_named(named, name)) {
      file_ = std::move(named);
      name_ = name;
    }
  }
}

bool Replacement::commit() {
  file_.sync();
  if (!rename_over(name_, target_)) return false;
  name_.clear();
  sync_folder_of(target_);
  return true;
}

}  // namespace acuity::os

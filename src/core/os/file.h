// Files, pipes and locks. Failures throw std::system_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace acuity::os {

// Names that can be opened here, or compared with other paths.
inline constexpr const char* kStandardInputPath = "/dev/stdin";
inline constexpr const char* kStandardOutputPath = "/dev/stdout";
#ifdef _WIN32
inline constexpr const char* kNullDevicePath = "NUL";
#else
inline constexpr const char* kNullDevicePath = "/dev/null";
#endif

struct FileStatus {
  enum class Type { regular, folder, pipe, other };
  Type type = Type::other;
  std::int64_t size = 0;
  std::pair<std::uint64_t, std::uint64_t> identity;  // the same under every name of the file
  // In nanoseconds. No program can set the second, which a rename moves on too.
  std::int64_t modified = 0;
  std::int64_t changed = 0;

  bool operator==(const FileStatus&) const = default;
};

// Through links. None if there is no such file.
[[nodiscard]] std::optional<FileStatus> status_of(const std::filesystem::path& path);
// False if either is missing.
[[nodiscard]] inline bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  try {
    const std::optional<FileStatus> first = status_of(one);
    const std::optional<FileStatus> second = status_of(other);
    return first && second && first->identity == second->identity;
  } catch (const std::system_error&) {
    return false;
  }
}
// The same for all ways to write one file's name, also if the file does not exist yet. Only for comparing.
[[nodiscard]] std::filesystem::path place_of(const std::filesystem::path& path);
// Without opening it.
void check_writable(const std::filesystem::path& path);
// The file that a rename must replace so that links to it stay links. None if the path names a descriptor,
// as /dev/fd/3 does: whoever holds that would not see a new file.
[[nodiscard]] std::optional<std::filesystem::path> follow_links(std::filesystem::path path);

// Makes the file's name last. A folder may be writable and yet not readable, so a failure is ignored.
void sync_folder_of(const std::filesystem::path& path);

// A program calls this first. If standard input, output or error is closed, no library then gets its number
// for a file, and it goes on failing as if closed; a File never takes those numbers. On Windows, output
// becomes binary, and the console takes UTF-8 and escape sequences.
void prepare_standard_streams();

class File {
 public:
  // The last two create a missing file.
  enum class Access { read, overwrite, append };
  static constexpr std::size_t kMostParts = 1024;

  File() = default;
  // Takes over the descriptor. On Windows that is a handle, of which only 32 bits count.
  explicit File(int descriptor) : descriptor_(descriptor) {}
  File(const std::filesystem::path& path, Access access);
  [[nodiscard]] static File standard_input();
  [[nodiscard]] static File standard_output();
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~File();

  explicit operator bool() const { return descriptor_ >= 0; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] FileStatus status() const;
  [[nodiscard]] std::int64_t position() const;
  // Under which this program and its children can open it anew, although it has no name.
  [[nodiscard]] std::string path() const;
  // A refusal is ignored.
  void widen_pipe(int bytes) const;

  // Reads into at most kMostParts `parts` in turn: at `offset`, which any thread may do, or else the next
  // bytes. Returns how many, 0 at the end, or none if a pipe stayed silent for 50 ms.
  [[nodiscard]] std::optional<std::size_t> read(std::span<const std::span<std::byte>> parts,
                                                std::optional<std::int64_t> offset) const;
  // All of it, unbuffered.
  void write(std::string_view bytes) const;
  // Waits until a regular file is on its disk, which is when some file systems report that they are full.
  void sync() const;
  // Until the file is closed. False if another has the lock; true where the file system has no locks.
  [[nodiscard]] bool try_lock() const;

 private:
  friend class Replacement;
  int descriptor_ = -1;
};

// A new, locked file in the target's folder, with the target's permissions. It leaves nothing behind unless
// it is committed. Where a file must have a name from the start, the next Replacement of the same target
// removes what a killed program left.
class Replacement {
 public:
  explicit Replacement(std::filesystem::path target);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  [[nodiscard]] File& file() { return file_; }
  // Syncs the file, gives it the target's name, and syncs the folder. False if the target cannot be renamed
  // over, as when it is mounted into a container.
  [[nodiscard]] bool commit();
  // The same for another target in the same folder.
  [[nodiscard]] bool commit_as(std::filesystem::path target) {
    target_ = std::move(target);
    return commit();
  }
  // For a child that writes the file.
  [[nodiscard]] std::string path() const { return name_.empty() ? file_.path() : name_.string(); }

 private:
  void take_temporary_name();

  std::filesystem::path target_;
  std::filesystem::path name_;  // empty while it has none
  File file_;
};

}  // namespace acuity::os

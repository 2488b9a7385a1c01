#include "logs/log_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "acuity/error.h"

namespace acuity {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;  // less the umask
constexpr int kMaxLinks = 40;          // Linux's own limit

Error write_error(std::string_view name, int code) {
  const std::string cause = code == EPIPE ? "the pipe was closed" : std::generic_category().message(code);
  return {ErrorKind::output, fmt::format("cannot write {}: {}", name, cause)};
}

bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

// The file that a rename must replace so that links to it stay links. None if the path leads through
// /proc, as /dev/fd/3 does: whoever holds that descriptor would not see a new file.
std::optional<fs::path> follow_links(fs::path path) {
  std::error_code error;
  for (int links = 0; links < kMaxLinks && fs::is_symlink(path, error); ++links) {
    const fs::path folder = fs::canonical(fs::absolute(path, error).parent_path(), error);
    if (folder.native().starts_with("/proc/")) return std::nullopt;
    path = folder / fs::read_symlink(path, error);
  }
  return path;
}

class OpenFile {
 public:
  explicit OpenFile(int descriptor = -1) : descriptor_(descriptor) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  // Writes the content and closes the file, which is when some file systems report a full disk.
  void fill(const LogFile::Content& content, std::string_view name) {
    content([&](std::string_view text) { write_all(descriptor_, text, name); });
    if (close(std::exchange(descriptor_, -1)) != 0) throw write_error(name, errno);
  }

 protected:
  int descriptor_;
};

// A new file in the target's folder, removed again unless it takes the target's place.
class TemporaryFile : public OpenFile {
 public:
  explicit TemporaryFile(fs::path target) : target_(std::move(target)) {
    for (int attempt = 0; descriptor_ < 0 && (attempt == 0 || error_ == EEXIST); ++attempt) {
      path_ = target_.parent_path() / fmt::format(".acuity-{}-{}.tmp", getpid(), attempt);
      descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode);
      error_ = descriptor_ < 0 ? errno : 0;
    }
    exists_ = error_ == 0;
    struct stat older {};
    if (exists_ && stat(target_.c_str(), &older) == 0) fchmod(descriptor_, older.st_mode & 0777);
  }
  ~TemporaryFile() {
    if (exists_) unlink(path_.c_str());
  }

  // Why it could not be created, or 0.
  [[nodiscard]] int error() const { return error_; }

  bool replace_target() {
    exists_ = rename(path_.c_str(), target_.c_str()) != 0;
    return !exists_;
  }

 private:
  fs::path target_;
  fs::path path_;
  int error_ = 0;
  bool exists_ = false;
};

}  // namespace

void write_all(int descriptor, std::string_view text, std::string_view name) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {  // the parent process may have left its pipe non-blocking
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      throw write_error(name, errno);
    }
  }
}

LogFile::LogFile(const std::optional<std::string>& path, std::span<const std::string> inputs,
                 std::string_view kind)
    : name_(path ? fmt::format("the {} '{}'", kind, *path) : fmt::format("the {} to standard output", kind)) {
  struct stat status {};
  const bool exists = (path ? stat(path->c_str(), &status) : fstat(STDOUT_FILENO, &status)) == 0;
  if (!exists && (errno != ENOENT || path.value_or("").empty())) throw write_error(name_, errno);
  if (S_ISDIR(status.st_mode)) throw write_error(name_, EISDIR);

  struct stat other {};
  for (const std::string& input : inputs) {
    if (S_ISREG(status.st_mode) && stat(input.c_str(), &other) == 0 && same_file(status, other)) {
      throw Error(ErrorKind::output, fmt::format("cannot write {}: it is the input '{}'", name_, input));
    }
  }
  if (!path || (exists && fstat(STDOUT_FILENO, &other) == 0 && same_file(status, other))) return;

  // A named pipe is not opened yet: its reader may come only after it has fed the inputs.
  if (exists && access(path->c_str(), W_OK) != 0) throw write_error(name_, errno);
  way_ = Way::in_place;
  path_ = *path;
  const std::optional<fs::path> target = follow_links(path_);
  if (!target || (exists && !S_ISREG(status.st_mode))) return;

  TemporaryFile trial(*target);
  if (exists && (trial.error() == EACCES || trial.error() == EROFS)) return;  // only the file is writable
  if (trial.error() != 0) throw write_error(name_, trial.error());
  trial.fill([](const auto& sink) { sink("\n"); }, name_);  // finds a disk that is already full
  way_ = Way::replace;
  path_ = *target;
}

void LogFile::write(const Content& content) const {
  if (way_ == Way::standard_output) {
    content([this](std::string_view text) { write_all(STDOUT_FILENO, text, name_); });
  } else if (way_ == Way::in_place || !replace(content)) {
    write_in_place(content);
  }
}

void LogFile::write_in_place(const Content& content) const {
  const int descriptor = open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, kNewFileMode);
  if (descriptor < 0) throw write_error(name_, errno);
  OpenFile(descriptor).fill(content, name_);
}

// False if the file cannot be renamed over, as when it is mounted into a container.
bool LogFile::replace(const Content& content) const {
  TemporaryFile file(path_);
  if (file.error() != 0) throw write_error(name_, file.error());
  file.fill(content, name_);
  return file.replace_target();
}

}  // namespace acuity

#include "core/os/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace acuity::os {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;  // less the umask
constexpr int kFirstOwnDescriptor = 3;
constexpr int kMostLinks = 40;  // Linux's own limit

[[noreturn]] void throw_code(int code = errno) { throw std::system_error(code, std::generic_category()); }

int checked(int result) {
  if (result < 0) throw_code();
  return result;
}

FileStatus to_status(const struct stat& status) {
  using enum FileStatus::Type;
  const mode_t mode = status.st_mode;
  const auto type = S_ISREG(mode) ? regular : S_ISDIR(mode) ? folder : S_ISFIFO(mode) ? pipe : other;
  const auto nanoseconds = [](const timespec& time) {
    return static_cast<std::int64_t>(1'000'000'000ULL * time.tv_sec + time.tv_nsec);
  };
  return {type,
          status.st_size,
          {status.st_dev, status.st_ino},
          nanoseconds(status.st_mtim),
          nanoseconds(status.st_ctim)};
}

// Negative on failure. With the number of a closed standard error, a file would get the host's warnings.
int open_descriptor(const fs::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, kNewFileMode);
  if (descriptor < 0 || descriptor >= kFirstOwnDescriptor) return descriptor;
  const File low(descriptor);
  return fcntl(descriptor, F_DUPFD_CLOEXEC, kFirstOwnDescriptor);
}

File copy_of_standard(int descriptor) {
  if ((checked(fcntl(descriptor, F_GETFL)) & O_PATH) != 0) throw_code(EBADF);
  return File(checked(fcntl(descriptor, F_DUPFD_CLOEXEC, kFirstOwnDescriptor)));
}

std::string descriptor_path(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

bool give_name(int descriptor, const fs::path& name) {
  return linkat(AT_FDCWD, descriptor_path(descriptor).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) ==
         0;
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

bool has_name(const File& file, const fs::path& name) {
  return status_of(name).value_or(FileStatus()).identity == file.status().identity;
}

}  // namespace

std::optional<FileStatus> status_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) return to_status(status);
  if (errno != ENOENT || path.empty()) throw_code();
  return std::nullopt;
}

fs::path place_of(const fs::path& path) {
  std::error_code ignored;
  fs::path place = fs::absolute(path, ignored);
  for (int links = 0; links < kMostLinks && fs::is_symlink(place, ignored); ++links)
    place = fs::canonical(place.parent_path(), ignored) / fs::read_symlink(place, ignored);
  const fs::path canonical = fs::weakly_canonical(place, ignored);
  return canonical.empty() ? place : canonical;
}

void check_writable(const fs::path& path) { checked(access(path.c_str(), W_OK)); }

std::optional<fs::path> follow_links(fs::path path) {
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links) {
    const fs::path folder = fs::canonical(fs::absolute(path, error).parent_path(), error);
    if (folder.native().starts_with("/proc/")) return std::nullopt;
    path = folder / fs::read_symlink(path, error);
  }
  return path;
}

void sync_folder_of(const fs::path& path) {
  const int descriptor = open_descriptor(folder_of(path), O_RDONLY);
  if (const File folder(descriptor); folder) fsync(descriptor);
}

void prepare_standard_streams() {
  for (int descriptor = 0; descriptor < kFirstOwnDescriptor; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/", O_PATH);  // which takes the lowest free number
  }
}

File::File(const fs::path& path, Access access) {
  constexpr int kWrite = O_WRONLY | O_CREAT;
  constexpr std::array kFlags{O_RDONLY, kWrite | O_TRUNC, kWrite | O_APPEND};
  descriptor_ = checked(open_descriptor(path, kFlags.at(static_cast<std::size_t>(access))));
}

File File::standard_input() { return copy_of_standard(STDIN_FILENO); }

File File::standard_output() { return copy_of_standard(STDOUT_FILENO); }

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

FileStatus File::status() const {
  struct stat status {};
  checked(fstat(descriptor_, &status));
  return to_status(status);
}

std::int64_t File::position() const { return std::max<std::int64_t>(lseek(descriptor_, 0, SEEK_CUR), 0); }

std::string File::path() const { return fs::canonical("/proc/self") / "fd" / std::to_string(descriptor_); }

void File::widen_pipe(int bytes) const { fcntl(descriptor_, F_SETPIPE_SZ, bytes); }

std::optional<std::size_t> File::read(std::span<const std::span<std::byte>> parts,
                                      std::optional<std::int64_t> offset) const {
  if (pollfd readable{.fd = descriptor_, .events = POLLIN}; !offset && poll(&readable, 1, 50) <= 0)
    return std::nullopt;
  std::array<iovec, kMostParts> vectors;
  const int count = static_cast<int>(std::min(parts.size(), kMostParts));
  for (int i = 0; i < count; ++i) vectors[i] = {parts[i].data(), parts[i].size()};
  const ssize_t bytes = offset ? preadv(descriptor_, vectors.data(), count, *offset)
                               : readv(descriptor_, vectors.data(), count);
  if (bytes >= 0) return bytes;
  // The parent process may have left its pipe non-blocking.
  if (errno != EAGAIN && errno != EINTR) throw_code();
  return std::nullopt;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = descriptor_, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      throw_code();
    }
  }
}

void File::sync() const {
  if (status().type == FileStatus::Type::regular && fsync(descriptor_) != 0 && errno != EINVAL &&
      errno != ENOTSUP)
    throw_code();
}

bool File::try_lock() const { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

Replacement::Replacement(fs::path target)
    : target_(std::move(target)), file_(open_descriptor(folder_of(target_), O_TMPFILE | O_WRONLY)) {
  // Only /proc can give such a file a name.
  if (file_ && access(descriptor_path(file_.descriptor_).c_str(), F_OK) != 0) file_ = File();
  if (!file_) take_temporary_name();
  (void)file_.try_lock();
  if (struct stat older{}; stat(target_.c_str(), &older) == 0)
    fchmod(file_.descriptor_, older.st_mode & 0777);
}

Replacement::~Replacement() {
  if (!name_.empty()) unlink(name_.c_str());
}

// A file of such a name is locked for as long as its program lives.
void Replacement::take_temporary_name() {
  const std::size_t hash = fs::hash_value(target_.filename());
  for (int attempt = 0; name_.empty(); ++attempt) {
    const fs::path name = folder_of(target_) / fmt::format(".acuity-{:x}-{}.tmp", hash, attempt);
    if (const File left(open_descriptor(name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK));
        left && flock(left.descriptor_, LOCK_EX | LOCK_NB) == 0 && has_name(left, name))
      unlink(name.c_str());
    if (file_ && give_name(file_.descriptor_, name)) {
      name_ = name;
    } else if (File named(file_ ? -1 : open_descriptor(name, O_WRONLY | O_CREAT | O_EXCL)); !named) {
      if (errno != EEXIST) throw_code();
    } else if (named.try_lock() && has_name(named, name)) {
      file_ = std::move(named);
      name_ = name;
    }
  }
}

bool Replacement::commit() {
  file_.sync();
  // A link cannot replace a file.
  if (!name_.empty() || !give_name(file_.descriptor_, target_)) {
    if (name_.empty()) take_temporary_name();
    if (rename(name_.c_str(), target_.c_str()) != 0) return false;
    name_.clear();
  }
  sync_folder_of(target_);
  return true;
}

}  // namespace acuity::os

#include "input/input_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "acuity/error.h"

namespace acuity {
namespace {

// The most that Linux grants an ordinary user. With the default 64 KiB, the writer stalls many times a frame.
constexpr int kPipeBytes = 1 << 20;
constexpr std::size_t kShortLineBytes = 128;

Error file_error(ErrorKind kind, std::string_view action, const std::string& name, int code) {
  return {kind, fmt::format("cannot {} {}: {}", action, name, std::generic_category().message(code))};
}

// What remains of `parts` after its first `count` bytes.
std::span<iovec> drop_bytes(std::span<iovec> parts, std::size_t count) {
  while (!parts.empty() && count >= parts.front().iov_len) {
    count -= parts.front().iov_len;
    parts = parts.subspan(1);
  }
  if (!parts.empty()) {
    parts.front() = {static_cast<char*>(parts.front().iov_base) + count, parts.front().iov_len - count};
  }
  return parts;
}

}  // namespace

std::unique_ptr<InputFile> InputFile::open(const std::string& path) {
  const std::string name = fmt::format("'{}'", path);
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw file_error(ErrorKind::input, "open", name, errno);
  return std::make_unique<InputFile>(descriptor, name, path);
}

std::unique_ptr<InputFile> InputFile::standard_input() {
  const std::string name = "standard input";
  const int descriptor = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) throw file_error(ErrorKind::input, "open", name, errno);
  return std::make_unique<InputFile>(descriptor, name);
}

InputFile::InputFile(int descriptor, std::string name, std::optional<std::string> path)
    : descriptor_(descriptor), name_(std::move(name)), path_(std::move(path)) {
  struct stat status {};
  if (fstat(descriptor_, &status) == 0 && S_ISDIR(status.st_mode)) {
    close(descriptor_);
    throw file_error(ErrorKind::input, "open", name_, EISDIR);
  }
  regular_ = S_ISREG(status.st_mode);
  if (regular_) origin_ = std::max<std::int64_t>(lseek(descriptor_, 0, SEEK_CUR), 0);
#ifdef F_SETPIPE_SZ
  if (S_ISFIFO(status.st_mode)) fcntl(descriptor_, F_SETPIPE_SZ, kPipeBytes);  // a refusal only costs speed
#endif
}

InputFile::~InputFile() { close(descriptor_); }

std::optional<std::int64_t> InputFile::size() const {
  struct stat status {};
  if (!regular_ || fstat(descriptor_, &status) != 0) return std::nullopt;
  return std::max<std::int64_t>(status.st_size - origin_, 0);
}

bool InputFile::shares_pipe_with(const InputFile& other) const {
  struct stat mine {};
  struct stat theirs {};
  return fstat(descriptor_, &mine) == 0 && fstat(other.descriptor_, &theirs) == 0 && S_ISFIFO(mine.st_mode) &&
         mine.st_dev == theirs.st_dev && mine.st_ino == theirs.st_ino;
}

std::string_view InputFile::peek(std::int64_t offset, std::size_t count) {
  drop_before(offset);
  while (buffer_.size() < count) {
    if (!extend_buffer(std::min<std::size_t>(count - buffer_.size(), kPipeBytes))) break;
  }
  return std::string_view(buffer_).substr(0, count);
}

std::string_view InputFile::peek_line(std::int64_t offset, std::size_t limit) {
  drop_before(offset);
  std::size_t newline = buffer_.find('\n');
  while (newline == std::string::npos && buffer_.size() < limit) {
    const std::size_t searched = buffer_.size();
    if (!extend_buffer(std::max(searched, kShortLineBytes))) break;
    newline = buffer_.find('\n', searched);
  }
  return std::string_view(buffer_).substr(0, newline < limit ? newline + 1 : limit);
}

std::int64_t InputFile::reach(std::int64_t offset) {
  if (!regular_) {
    drop_before(offset);
    return std::min(offset, buffer_end_);
  }
  if (offset > known_size_) known_size_ = size().value_or(0);
  return std::min(offset, known_size_);
}

bool InputFile::read(std::int64_t offset, std::span<iovec> parts) {
  if (!regular_) {
    if (reach(offset) < offset) return false;
    std::string_view buffered = buffer_;
    while (!parts.empty() && !buffered.empty()) {
      const std::size_t count = std::min(buffered.size(), parts.front().iov_len);
      std::memcpy(parts.front().iov_base, buffered.data(), count);
      buffered.remove_prefix(count);
      parts = drop_bytes(parts, count);
    }
    drop_before(buffer_end_ - std::ssize(buffered));
  }
  while (!parts.empty()) {
    const std::size_t count = read_some(offset, parts);
    if (count == 0) return false;
    (regular_ ? offset : buffer_end_) += static_cast<std::int64_t>(count);
    parts = drop_bytes(parts, count);
  }
  return true;
}

// 0 at the end of the file. A pipe gives its next bytes, whatever the offset.
std::size_t InputFile::read_some(std::int64_t offset, std::span<const iovec> parts) const {
  const int part_count = static_cast<int>(parts.size());
  while (true) {
    if (!regular_) wait_until_readable();
    const ssize_t count = regular_ ? preadv(descriptor_, parts.data(), part_count, origin_ + offset)
                                   : readv(descriptor_, parts.data(), part_count);
    if (count >= 0) return static_cast<std::size_t>(count);
    // The parent process may have left its pipe non-blocking.
    if (errno != EAGAIN && errno != EINTR) throw file_error(ErrorKind::broken_input, "read", name_, errno);
  }
}

void InputFile::wait_until_readable() const {
  constexpr int kMillisecondsBetweenChecks = 50;
  pollfd readable{.fd = descriptor_, .events = POLLIN};
  while (poll(&readable, 1, kMillisecondsBetweenChecks) <= 0) {
    if (abandoned_ || (cancelled_ != nullptr && *cancelled_)) {
      throw file_error(ErrorKind::broken_input, "read", name_, ECANCELED);
    }
  }
}

void InputFile::drop_before(std::int64_t offset) {
  const auto kept = static_cast<std::size_t>(std::max<std::int64_t>(buffer_end_ - offset, 0));
  buffer_.erase(0, buffer_.size() - std::min(kept, buffer_.size()));
  if (buffer_.empty() && buffer_.capacity() > kPipeBytes) buffer_.shrink_to_fit();
  if (regular_) buffer_end_ = std::max(buffer_end_, offset);
  while (buffer_end_ < offset) {
    std::array<char, 1 << 16> unwanted;
    const iovec part{unwanted.data(),
                     std::min(unwanted.size(), static_cast<std::size_t>(offset - buffer_end_))};
    const std::size_t count = read_some(buffer_end_, {&part, 1});
    if (count == 0) return;
    buffer_end_ += static_cast<std::int64_t>(count);
  }
}

// Appends 1 to `count` bytes. False at the end of the file.
bool InputFile::extend_buffer(std::size_t count) {
  const std::size_t held = buffer_.size();
  buffer_.resize(held + count);
  const iovec part{&buffer_[held], count};
  const std::size_t added = read_some(buffer_end_, {&part, 1});
  buffer_.resize(held + added);
  buffer_end_ += static_cast<std::int64_t>(added);
  return added > 0;
}

}  // namespace acuity

#include "logs/stream_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include "acuity/error.h"

namespace acuity {
namespace {

// A run that was just killed keeps its lock until the system has cleared it away. Where the file system has
// no locks, the run goes on without one.
bool is_locked_by_another(int descriptor) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 3s;
  while (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (std::chrono::steady_clock::now() > deadline) return true;
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

}  // namespace

StreamFile::StreamFile(std::optional<std::string> path, std::span<const std::string> inputs)
    : path_(std::move(path)),
      name_(path_ ? fmt::format("the log '{}'", *path_) : "the log to standard output"),
      file_(path_, inputs) {
  if (file_.is_standard_output()) path_.reset();
  if (std::error_code ignored; path_ && std::filesystem::is_regular_file(*path_, ignored))
    open_file(O_APPEND);
}

void StreamFile::begin(const LogFile::Content& content) {
  begun_ = true;
  if (descriptor_ >= 0) {
    file_.write(content);
    close_file();
    open_file(O_APPEND);
  } else {
    // A named pipe is opened only now, and only once: its reader would take a close for the end.
    if (path_) open_file(O_CREAT | O_APPEND);
    content([this](std::string_view text) { append(text); });
  }
}

void StreamFile::append(std::string_view text) const {
  write_all(path_ ? descriptor_ : STDOUT_FILENO, text, name_);
}

void StreamFile::open_file(int flags) {
  const std::string path = path_.value_or("");
  descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor_ < 0) {
    throw Error(ErrorKind::output,
                fmt::format("cannot write {}: {}", name_, std::generic_category().message(errno)));
  }
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored) && is_locked_by_another(descriptor_)) {
    close_file();
    throw Error(ErrorKind::output, fmt::format("cannot write {}: another run is writing it", name_));
  }
}

void StreamFile::close_file() {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
}

}  // namespace acuity

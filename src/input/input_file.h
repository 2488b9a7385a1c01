// The bytes of a file or a pipe, addressed by offset.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/os/mapping.h"

namespace acuity {

// Offsets count from where the descriptor stood at first. A call gives up all bytes before its offset, so
// offsets must not go back, except in read() of a regular file. A failed read throws
// ErrorKind::broken_input.
class InputFile {
 public:
  // These throw ErrorKind::input.
  [[nodiscard]] static std::unique_ptr<InputFile> open(const std::string& path);
  [[nodiscard]] static std::unique_ptr<InputFile> standard_input();
  InputFile(os::File file, std::string name, std::optional<std::string> path = std::nullopt);

  // For messages: the path in quotes, or "standard input".
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::optional<std::string>& path() const { return path_; }
  // Of a regular file only.
  [[nodiscard]] std::optional<std::int64_t> size() const;
  [[nodiscard]] bool shares_pipe_with(const InputFile& other) const;

  // Waiting for a pipe fails once `*cancelled` is set, or any thread has called abandon().
  void stop_waiting_on(const std::atomic<bool>* cancelled) { cancelled_ = cancelled; }
  void abandon() { abandoned_ = true; }

  // `count` bytes, or fewer at the end of the file. Valid until the next call.
  std::string_view peek(std::int64_t offset, std::size_t count);
  // Up to and including a newline. It lacks one if the file ends or `limit` bytes come first.
  std::string_view peek_line(std::int64_t offset, std::size_t limit);
  // `offset`, or the length of a file that ends before it.
  std::int64_t reach(std::int64_t offset);

  // Fills the `parts`, which it changes. False if the file ends first. For a regular file any
  // thread may call this at any time.
  bool read(std::int64_t offset, std::span<std::span<std::byte>> parts);
  // Of a regular file, as os::visit_mapped().
  [[nodiscard]] bool visit_mapped(std::int64_t offset, std::size_t count,
                                  const std::function<void(const std::byte*)>& visit) const {
    return os::visit_mapped(file_, origin_ + offset, count, visit);
  }

 private:
  std::size_t read_some(std::int64_t offset, std::span<const std::span<std::byte>> parts) const;
  void drop_before(std::int64_t offset);
  bool extend_buffer(std::size_t count);

  os::File file_;
  std::string name_;
  std::optional<std::string> path_;
  const std::atomic<bool>* cancelled_ = nullptr;
  std::atomic<bool> abandoned_ = false;
  bool regular_ = false;
  std::int64_t origin_ = 0;      // of a regular file: the descriptor's position at first
  std::int64_t known_size_ = 0;  // of a regular file, which may still grow
  std::string buffer_;           // the bytes just before buffer_end_
  std::int64_t buffer_end_ = 0;
};

}  // namespace acuity

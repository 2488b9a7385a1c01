#include "input/input_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <system_error>

#include "acuity/error.h"

namespace acuity {
namespace {

// The most that Linux grants an ordinary user. With the default 64 KiB, the writer stalls many times a frame.
constexpr int kPipeBytes = 1 << 20;
constexpr std::size_t kShortLineBytes = 128;

using Parts = std::span<std::span<std::byte>>;

Error file_error(ErrorKind kind, std::string_view action, const std::string& name, std::error_code code) {
  return {kind, fmt::format("cannot {} {}: {}", action, name, code.message())};
}

// What remains of `parts` after its first `count` bytes.
Parts drop_bytes(Parts parts, std::size_t count) {
  for (; !parts.empty() && count >= parts.front().size(); parts = parts.subspan(1))
    count -= parts.front().size();
  if (!parts.empty()) parts.front() = parts.front().subspan(count);
  return parts;
}

std::unique_ptr<InputFile> open_input_file(const std::optional<std::string>& path, const std::string& name) {
  try {
    return std::make_unique<InputFile>(
        path ? os::File(*path, os::File::Access::read) : os::File::standard_input(), name, path);
  } catch (const std::system_error& error) {
    throw file_error(ErrorKind::input, "open", name, error.code());
  }
}

}  // namespace

std::unique_ptr<InputFile> InputFile::open(const std::string& path) {
  return open_input_file(path, fmt::format("'{}'", path));
}

std::unique_ptr<InputFile> InputFile::standard_input() {
  return open_input_file(std::nullopt, "standard input");
}

InputFile::InputFile(os::File file, std::string name, std::optional<std::string> path)
    : file_(std::move(file)), name_(std::move(name)), path_(std::move(path)) {
  const os::FileStatus::Type type = file_.status().type;
  if (type == os::FileStatus::Type::folder)
    throw file_error(ErrorKind::input, "open", name_, make_error_code(std::errc::is_a_directory));
  regular_ = type == os::FileStatus::Type::regular;
  if (regular_) origin_ = file_.position();
  if (type == os::FileStatus::Type::pipe) file_.widen_pipe(kPipeBytes);
}

std::optional<std::int64_t> InputFile::size() const {
  try {
    if (regular_) return std::max<std::int64_t>(file_.status().size - origin_, 0);
  } catch (const std::system_error&) {  // reading it will tell the cause
  }
  return std::nullopt;
}

bool InputFile::shares_pipe_with(const InputFile& other) const {
  const os::FileStatus mine = file_.status();
  return mine.type == os::FileStatus::Type::pipe && mine.identity == other.file_.status().identity;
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

bool InputFile::read(std::int64_t offset, Parts parts) {
  if (!regular_) {
    if (reach(offset) < offset) return false;
    std::string_view buffered = buffer_;
    while (!parts.empty() && !buffered.empty()) {
      const std::size_t count = std::min(buffered.size(), parts.front().size());
      std::memcpy(parts.front().data(), buffered.data(), count);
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
std::size_t InputFile::read_some(std::int64_t offset, std::span<const std::span<std::byte>> parts) const {
  try {
    do {
      if (const auto count = file_.read(parts, regular_ ? std::optional(origin_ + offset) : std::nullopt))
        return *count;
    } while (!abandoned_ && (cancelled_ == nullptr || !*cancelled_));
  } catch (const std::system_error& error) {
    throw file_error(ErrorKind::broken_input, "read", name_, error.code());
  }
  throw file_error(ErrorKind::broken_input, "read", name_, make_error_code(std::errc::operation_canceled));
}

void InputFile::drop_before(std::int64_t offset) {
  const auto kept = static_cast<std::size_t>(std::max<std::int64_t>(buffer_end_ - offset, 0));
  buffer_.erase(0, buffer_.size() - std::min(kept, buffer_.size()));
  if (buffer_.empty() && buffer_.capacity() > kPipeBytes) buffer_.shrink_to_fit();
  if (regular_) buffer_end_ = std::max(buffer_end_, offset);
  while (buffer_end_ < offset) {
    std::array<std::byte, 1 << 16> unwanted;
    const std::span part{unwanted.data(),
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
  const auto part = std::as_writable_bytes(std::span(buffer_).subspan(held));
  const std::size_t added = read_some(buffer_end_, {&part, 1});
  buffer_.resize(held + added);
  buffer_end_ += static_cast<std::int64_t>(added);
  return added > 0;
}

}  // namespace acuity

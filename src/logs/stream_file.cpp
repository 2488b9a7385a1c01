#include "logs/stream_file.h"

#include <chrono>
#include <thread>

namespace acuity {

StreamFile::StreamFile(const std::optional<std::string>& path, std::span<const std::string> inputs)
    : log_(path, inputs, OutputKind::json_lines) {
  if (!log_.is_standard_output()) writing(log_.name_, [this] { lock(); });
}

StreamFile::~StreamFile() {
  std::error_code ignored;
  if (created_ && !written_ && std::filesystem::is_empty(log_.path_, ignored))
    std::filesystem::remove(log_.path_, ignored);
}

// A run that was just killed keeps its lock until the system has cleared it away, so a lock is waited for.
// Whoever writes meanwhile is alive.
void StreamFile::lock() {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 3s;
  const std::optional<os::FileStatus> first = os::status_of(log_.path_);
  // A named pipe is opened only once: its reader would take a close for the end.
  if (first && first->type != os::FileStatus::Type::regular) return;
  for (;; std::this_thread::sleep_for(10ms)) {
    const std::optional<os::FileStatus> now = os::status_of(log_.path_);
    if ((now && now->size > 0 && now != first) || std::chrono::steady_clock::now() > deadline)
      throw log_.refusal("another run is writing it");
    os::File file(log_.path_, os::File::Access::append);
    created_ |= !now;
    if (!file.try_lock()) continue;
    // Its last holder may have written, replaced or removed it just before letting go.
    if (const os::FileStatus held = file.status();
        os::status_of(log_.path_) != held || (held.size > 0 && held != first))
      continue;
    locked_ = std::move(file);
    return;
  }
}

void StreamFile::begin(const LogFile::Content& content) {
  begun_ = true;
  writing(log_.name_, [&] {
    // An empty file is not replaced, since `tail -f` may follow it already.
    if (!locked_ || locked_.status().size > 0 || os::status_of(log_.path_) != locked_.status()) {
      written_ = log_.write_and_keep(content);
      return;
    }
    written_ = std::move(locked_);
    content([this](std::string_view text) { written_.write(text); });
    os::sync_folder_of(log_.path_);
  });
}

void StreamFile::append(std::string_view text) const {
  writing(log_.name_, [&] { written_.write(text); });
}

void StreamFile::sync() const {
  if (written_ && !log_.is_standard_output()) writing(log_.name_, [this] { written_.sync(); });
}

}  // namespace acuity

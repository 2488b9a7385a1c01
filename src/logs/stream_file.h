// A file or pipe of JSON Lines that grows line by line. Everything here throws ErrorKind::output.
#pragma once

#include "logs/log_file.h"

namespace acuity {

class StreamFile {
 public:
  // Checks it as LogFile does, and locks it against other runs for as long as it lives. A file that is there
  // stays as it is; one that is not is created, and removed again unless something is written.
  StreamFile(const std::optional<std::string>& path, std::span<const std::string> inputs);
  StreamFile(const StreamFile&) = delete;
  StreamFile& operator=(const StreamFile&) = delete;
  ~StreamFile();

  [[nodiscard]] bool has_begun() const { return begun_; }
  // A regular file is replaced by `content` whole or not at all, so a kill at any moment loses nothing.
  void begin(const LogFile::Content& content);
  // Unbuffered, and in one call where the system allows.
  void append(std::string_view text) const;
  // Waits until what was written is on the disk.
  void sync() const;

 private:
  void lock();

  LogFile log_;
  os::File locked_;   // the regular file that was there at first
  os::File written_;  // which may have replaced it
  bool created_ = false;
  bool begun_ = false;
};

}  // namespace acuity

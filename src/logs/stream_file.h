// A file or pipe that grows line by line. Everything here throws ErrorKind::output.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "logs/log_file.h"

namespace acuity {

class StreamFile {
 public:
  // Checks it as LogFile does, and that no other run is writing it. It changes nothing.
  StreamFile(std::optional<std::string> path, std::span<const std::string> inputs);
  StreamFile(const StreamFile&) = delete;
  StreamFile& operator=(const StreamFile&) = delete;
  ~StreamFile() { close_file(); }

  [[nodiscard]] bool has_begun() const { return begun_; }
  // A regular file is replaced by `content` whole or not at all, so a kill at any moment loses nothing.
  void begin(const LogFile::Content& content);
  // Unbuffered, and in one call where the system allows.
  void append(std::string_view text) const;

 private:
  void open_file(int flags);
  void close_file();

  std::optional<std::string> path_;
  std::string name_;
  LogFile file_;
  int descriptor_ = -1;
  bool begun_ = false;
};

}  // namespace acuity

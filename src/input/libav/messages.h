// Keeps FFmpeg's messages off the terminal. Some damage is reported nowhere else, so they are read here.
#pragma once

#include <mutex>
#include <string>

namespace acuity::libav {

// Collects the messages of a format or codec context whose `opaque` points to it.
class Messages {
 public:
  Messages();
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;
  ~Messages();

  // From any thread.
  void add(int level, const std::string& text);
  void clear();

  // The first message that told of lost or concealed data. Empty if none did.
  [[nodiscard]] std::string damage() const;
  // The latest error message, or else the meaning of FFmpeg's error code.
  [[nodiscard]] std::string explain(int code) const;

 private:
  mutable std::mutex mutex_;
  std::string damage_;
  std::string last_error_;
};

// For the whole process. Messages of contexts that are not ours are dropped.
void capture_messages();

}  // namespace acuity::libav

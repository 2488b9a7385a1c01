// Keeps FFmpeg's messages off the terminal. Some damage is reported nowhere else, so they are read here.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "input/libav/handles.h"

namespace acuity::libav {

// Collects the messages of a decoder whose `opaque` points to it, or those of a demuxer while Listening.
class Messages {
 public:
  // With `common`, that is told all too.
  explicit Messages(Messages* common = nullptr);
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;
  ~Messages();

  // From any thread.
  void add_error(const std::string& text, bool tells_of_damage);
  void add_lost_reference();
  void clear();
  // The pictures that a packet's own listener is told of. Others hold none.
  void hold(Owned<AVFrame> picture);
  [[nodiscard]] bool holds(const AVFrame& picture) const;
  [[nodiscard]] std::vector<Owned<AVFrame>> take_pictures();

  // The first message that told of lost or concealed data. Empty if none did.
  [[nodiscard]] std::string damage() const;
  // Whether H.264's numbering showed that a reference picture is missing. The decoder makes one up, and
  // takes that for no error.
  [[nodiscard]] bool lost_reference() const;
  // Either of these, unless the common listener has been cleared since.
  [[nodiscard]] bool is_alarming() const {
    return (lost_reference() || !damage().empty()) && (common_ == nullptr || common_->is_alarming());
  }
  // The latest error message, or else the meaning of FFmpeg's error code.
  [[nodiscard]] std::string explain(int code) const;

 private:
  Messages* common_;
  mutable std::mutex mutex_;
  std::string damage_;
  std::string last_error_;
  std::vector<Owned<AVFrame>> pictures_;
  bool lost_reference_ = false;
};

// While it lives, it takes what demuxers and protocols say on this thread. That includes those which a list
// opens for its parts, and which have no `opaque`.
class Listening {
 public:
  explicit Listening(Messages& messages);
  Listening(const Listening&) = delete;
  Listening& operator=(const Listening&) = delete;
  ~Listening();
};

[[nodiscard]] std::string meaning_of(int code);

// For the whole process. Messages of contexts that are not ours are dropped.
void capture_messages();

}  // namespace acuity::libav

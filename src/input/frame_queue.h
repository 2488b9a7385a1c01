// A source's frames by their numbers, read when they are first asked for.
#pragma once

#include <deque>
#include <exception>

#include "input/source.h"

namespace acuity {

// A clip that breaks off just ends here, since those who look ahead must not fail early. Whoever reaches its
// end asks throw_if_broken().
class FrameQueue {
 public:
  // Numbers and times start at 0 after `skipped` frames. The clip ends after `limit` more, if not before.
  FrameQueue(std::unique_ptr<Source> source, std::int64_t skipped, std::optional<std::int64_t> limit);

  [[nodiscard]] const SourceInfo& info() const { return source_->info(); }

  // Null beyond the end and for a dropped frame. Valid until the frame is dropped.
  [[nodiscard]] const Frame* find(std::int64_t number);
  // Frames that were not read yet are skipped when a later one is needed.
  void drop_before(std::int64_t number);

  [[nodiscard]] std::int64_t frames_read() const { return frames_read_; }
  void throw_if_broken() const;
  // For frames, not for skipping them.
  [[nodiscard]] double seconds_waited() const { return seconds_waited_; }

 private:
  void read_next();

  std::unique_ptr<Source> source_;
  std::int64_t to_skip_;
  std::optional<std::int64_t> limit_;
  std::deque<Frame> frames_;
  std::int64_t first_ = 0;  // the number of the first in frames_
  std::int64_t frames_read_ = 0;
  std::optional<double> start_time_;
  bool ended_ = false;
  std::exception_ptr failure_;
  double seconds_waited_ = 0;
};

}  // namespace acuity

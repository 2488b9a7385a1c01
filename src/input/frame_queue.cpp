#include "input/frame_queue.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "acuity/error.h"

namespace acuity {

FrameQueue::FrameQueue(std::unique_ptr<Source> source, std::int64_t skipped,
                       std::optional<std::int64_t> limit)
    : source_(std::move(source)), to_skip_(skipped), limit_(limit) {}

const Frame* FrameQueue::find(std::int64_t number) {
  if (number < first_ || (limit_ && number >= *limit_)) return nullptr;
  while (number >= frames_read_ && !ended_) {
    try {
      read_next();
    } catch (const Error&) {
      failure_ = std::current_exception();
      ended_ = true;
    }
  }
  return number < frames_read_ ? &frames_[static_cast<std::size_t>(number - first_)] : nullptr;
}

void FrameQueue::read_next() {
  if (const std::int64_t wanted = std::exchange(to_skip_, 0); wanted > 0) {
    if (const std::int64_t skipped = source_->skip(wanted); skipped < wanted) {
      throw Error(ErrorKind::broken_input,
                  fmt::format("{} has {} frames, too few to skip {}", info().name, skipped, wanted));
    }
  }
  if (frames_read_ < first_) frames_read_ += source_->skip(first_ - frames_read_);
  const auto start = std::chrono::steady_clock::now();
  Frame frame = frames_read_ < first_ ? Frame{} : source_->next();
  seconds_waited_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  ended_ = !frame;
  if (ended_) return;
  if (!start_time_) start_time_ = frame.time;
  frame.time -= *start_time_;
  frames_.push_back(std::move(frame));
  ++frames_read_;
}

void FrameQueue::drop_before(std::int64_t number) {
  for (; first_ < number && !frames_.empty(); ++first_) frames_.pop_front();
  first_ = std::max(first_, number);
}

void FrameQueue::throw_if_broken() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace acuity

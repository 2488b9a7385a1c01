#include "input/frame_queue.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "acuity/error.h"
#include "input/planar_source.h"

namespace acuity {
namespace {

class ReplaySource final : public Source {
 public:
  ReplaySource(FrameQueue& frames, bool consumed)
      : Source(frames.info()), frames_(frames), consumed_(consumed) {
    changing_info().expected_frames = frames.expected_frames();
  }
  explicit ReplaySource(std::unique_ptr<FrameQueue> frames) : ReplaySource(*frames, true) {
    own_ = std::move(frames);
  }

  Frame next() override {
    if (consumed_) frames_.drop_before(next_);
    if (next_ - frames_.first() >= frames_.most_held()) return {};
    const Frame* const frame = frames_.find(next_++);
    if (frame == nullptr) frames_.throw_if_broken();
    return frame != nullptr ? *frame : Frame{};
  }

 private:
  std::unique_ptr<FrameQueue> own_;
  FrameQueue& frames_;
  bool consumed_;
  std::int64_t next_ = 0;
};

}  // namespace

FrameQueue::FrameQueue(std::unique_ptr<Source> source, std::int64_t skipped, Opener reopen,
                       const std::atomic<bool>* cancel)
    : source_(std::move(source)), skipped_(skipped), reopen_(std::move(reopen)), cancel_(cancel) {}

std::optional<std::int64_t> FrameQueue::expected_frames() const {
  const std::optional<std::int64_t> all = info().expected_frames;
  return all ? std::optional(std::max<std::int64_t>(*all - skipped_, 0)) : std::nullopt;
}

std::int64_t FrameQueue::most_held() const {
  constexpr std::int64_t kMostBytes = 512 << 20;
  constexpr std::int64_t kLeastFrames = 24;
  return std::max(kMostBytes / PlanarLayout{.format = info().format}.frame_bytes(), kLeastFrames);
}

const Frame* FrameQueue::find(std::int64_t number) {
  if (number < first_) return nullptr;
  while (number >= frames_read_ && !ended_ && !(cancel_ != nullptr && *cancel_)) {
    let_others_catch_up();
    read_next();
  }
  return number < frames_read_ ? &frames_[static_cast<std::size_t>(number - first_)] : nullptr;
}

void FrameQueue::let_others_catch_up() {
  std::int64_t due = frames_read_ + 1;  // of those that come before this one
  for (FrameQueue* const other : in_turn_) {
    if (other == this) due = frames_read_;
    while (other->frames_read_ < due && !other->ended_ && std::ssize(other->frames_) < other->most_held())
      other->read_next();
  }
}

void FrameQueue::read_next() {
  try {
    take_frame();
  } catch (const Error&) {
    failure_ = std::current_exception();
    ended_ = true;
  }
}

// Frame 0 is always read, since times count from it.
void FrameQueue::take_frame() {
  if (frames_read_ == 0 && skipped_ > 0) {
    if (const std::int64_t skipped = source_->skip(skipped_); skipped < skipped_) {
      throw Error(ErrorKind::broken_input,
                  fmt::format("{} has {} frames, too few to skip {}", info().name, skipped, skipped_));
    }
  }
  if (frames_read_ > 0 && frames_read_ < first_ && in_turn_.empty())
    frames_read_ += source_->skip(first_ - frames_read_);
  const auto start = std::chrono::steady_clock::now();
  Frame frame = source_->next();
  seconds_waited_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  ended_ = !frame;
  if (ended_) return;
  if (frames_read_ == 0) start_time_ = frame.time;
  frame.time -= start_time_;
  if (frames_read_++ >= first_) frames_.push_back(std::move(frame));
}

void FrameQueue::drop_before(std::int64_t number) {
  for (; first_ < number && !frames_.empty(); ++first_) frames_.pop_front();
  first_ = std::max(first_, number);
}

void FrameQueue::read_to_end() {
  while (find(first_) != nullptr) drop_before(first_ + 1);
}

std::unique_ptr<Source> FrameQueue::replay(bool consumed) {
  if (is_pipe()) return std::make_unique<ReplaySource>(*this, consumed);
  return std::make_unique<ReplaySource>(std::make_unique<FrameQueue>(reopened()));
}

std::optional<std::int64_t> FrameQueue::count_frames() const {
  try {
    if (!is_pipe()) return reopen_()->count_frames() - skipped_;
  } catch (const Error&) {
    // Damage beyond the frames that are scored.
  }
  return std::nullopt;
}

void FrameQueue::throw_if_broken() const {
  if (failure_) std::rethrow_exception(failure_);
}

const Frame* Scout::find(std::int64_t number) {
  const std::int64_t ahead = number - frames_.first();
  out_of_reach_ = frames_.is_pipe() && (ahead < 0 || ahead >= frames_.most_held());
  if (out_of_reach_) return nullptr;
  // A frame of a raw or Y4M file is only a place in it.
  if (ahead >= 0 && (ahead <= near_ || frames_.is_pipe() || !frames_.info().is_decoded()))
    return frames_.find(number);
  if (!own_ || number < own_->first()) own_.emplace(frames_.reopened());
  constexpr int kFramesBack = 3;  // pairing looks so far ahead before it takes a picture
  own_->drop_before(number - kFramesBack);
  return own_->find(number);
}

}  // namespace acuity

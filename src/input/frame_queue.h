// A source's frames by their numbers, read when they are first asked for.
#pragma once

#include <atomic>
#include <deque>
#include <exception>

#include "input/source.h"

namespace acuity {

// A clip that breaks off just ends here, since those who look ahead must not fail early. Whoever reaches its
// end asks throw_if_broken().
class FrameQueue {
 public:
  using Opener = std::function<std::unique_ptr<Source>()>;

  // Numbers and times start at 0 after `skipped` frames. `reopen` gives the same frames anew; a pipe has
  // none. Once `*cancel` is set the clip seems to end, so that no search goes on.
  FrameQueue(std::unique_ptr<Source> source, std::int64_t skipped, Opener reopen,
             const std::atomic<bool>* cancel);

  [[nodiscard]] const SourceInfo& info() const { return source_->info(); }
  // An estimate, less the skipped frames.
  [[nodiscard]] std::optional<std::int64_t> expected_frames() const;
  [[nodiscard]] bool is_pipe() const { return !reopen_; }

  // Null beyond the end and for a dropped frame. Valid until the frame is dropped.
  [[nodiscard]] const Frame* find(std::int64_t number);
  // Frames that were not read yet are skipped when a later one is needed.
  void drop_before(std::int64_t number);
  // Drops all the frames that are left.
  void read_to_end();
  [[nodiscard]] std::int64_t first() const { return first_; }
  // How many frames from first() on a pipe may hold for those who look ahead.
  [[nodiscard]] std::int64_t most_held() const;

  // A second reader of a file.
  [[nodiscard]] FrameQueue reopened() const { return {reopen_(), skipped_, reopen_, cancel_}; }
  [[nodiscard]] const std::atomic<bool>* cancel_flag() const { return cancel_; }
  // The frames from 0 on, for a filter. Those of a pipe come from this queue, which holds them for another
  // reader unless they are `consumed`.
  [[nodiscard]] std::unique_ptr<Source> replay(bool consumed);
  // The exact length, skipped frames left out. None for a pipe, which may never end.
  [[nodiscard]] std::optional<std::int64_t> count_frames() const;

  // One program may feed all these pipes, this among them, a frame to each in turn. Reading one of them
  // further than the others would then wait for ever.
  void read_in_turn_with(std::vector<FrameQueue*> pipes) { in_turn_ = std::move(pipes); }

  void use_decoders(const std::vector<DecoderTeam>& teams, bool at_once) {
    source_->use_decoders(teams, at_once);
  }

  void throw_if_broken() const;
  // For frames, not for skipping them.
  [[nodiscard]] double seconds_waited() const { return seconds_waited_; }

 private:
  void let_others_catch_up();
  void read_next();
  void take_frame();

  std::unique_ptr<Source> source_;
  std::int64_t skipped_;
  Opener reopen_;
  const std::atomic<bool>* cancel_;
  std::vector<FrameQueue*> in_turn_;
  std::deque<Frame> frames_;
  std::int64_t first_ = 0;  // the number of the first in frames_
  std::int64_t frames_read_ = 0;
  double start_time_ = 0;
  bool ended_ = false;
  std::exception_ptr failure_;
  double seconds_waited_ = 0;
};

// Looks at frames that the run has not reached, or has left. A file is read a second time for that, so no
// pictures pile up.
class Scout {
 public:
  // The run's own queue serves the `near` frames after its first.
  Scout(FrameQueue& frames, int near) : frames_(frames), near_(near) {}

  // Valid until the next call. Null beyond the end, and where a pipe cannot hold so many frames.
  [[nodiscard]] const Frame* find(std::int64_t number);
  // Whether that is why the last call gave null.
  [[nodiscard]] bool is_out_of_reach() const { return out_of_reach_; }

 private:
  FrameQueue& frames_;
  int near_;
  std::optional<FrameQueue> own_;
  bool out_of_reach_ = false;
};

}  // namespace acuity

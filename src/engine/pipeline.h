// Moves frames through a bounded ring: load, measure, retire. It knows nothing of pictures or scores.
#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/numbers.h"

namespace acuity {

// Frames are counted from 0, and frame n uses slot n % depth. One thread at a time calls the public
// functions.
class Pipeline {
 public:
  class Stages {
   public:
    virtual ~Stages() = default;
    // On any worker.
    virtual void load(i64 frame) = 0;
    // On any worker, once the frame and its history are loaded. Their slots stay as they are meanwhile.
    virtual void measure(i64 frame, int task, int worker) = 0;
    // On the caller's thread, in order.
    virtual void retire(i64 frame) = 0;
  };

  struct Shape {
    int workers = 0;  // with none, the caller does all work as worker 0
    int depth = 1;    // more than `history`
    int history = 0;
    int tasks = 1;  // for each frame; at least 1
  };

  Pipeline(Shape shape, Stages& stages);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() { stop(); }

  // Retires what is done, and waits until the next frame's slot is free. Returns that frame.
  // All that retire frames throw a stage's exception once the frames before the failed one are retired.
  i64 reserve();
  // Starts the reserved frame.
  void start();
  // Retires all frames that have started.
  void drain();
  // Waits for the frames up to `last_frame` and retires them, and also later ones that are ready.
  void retire_through(i64 last_frame);
  [[nodiscard]] i64 started() const { return started_; }
  // Waits for the stages that are running, and starts no more.
  void stop();

 private:
  struct Slot {
    enum class State { unloaded, loading, loaded } state = State::unloaded;
    int next_task = 0;
    int tasks_ended = 0;
    std::exception_ptr failure;
  };
  struct Task {
    i64 frame;
    std::optional<int> measurement;  // otherwise the load
  };

  Slot& slot(i64 frame) { return slots_[frame % shape_.depth]; }
  void serve(int worker);
  // These are called with the mutex held.
  bool is_settled(i64 frame);
  std::optional<Task> find_task();
  void run(const Task& task, int worker, std::unique_lock<std::mutex>& lock);

  Shape shape_;
  Stages& stages_;
  std::mutex mutex_;
  std::condition_variable work_available_;
  std::condition_variable oldest_settled_;
  std::vector<Slot> slots_;
  i64 started_ = 0;
  i64 retired_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace acuity

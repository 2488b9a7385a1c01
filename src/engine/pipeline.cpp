#include "engine/pipeline.h"

namespace acuity {

Pipeline::Pipeline(Shape shape, Stages& stages) : shape_(shape), stages_(stages), slots_(shape.depth) {
  try {
    for (int worker = 0; worker < shape.workers; ++worker)
      workers_.emplace_back(&Pipeline::serve, this, worker);
  } catch (...) {
    stop();
    throw;
  }
}

i64 Pipeline::reserve() {
  // The slot's last frame is read until the frames that have it as history are measured.
  retire_through(started_ - shape_.depth + shape_.history);
  return started_;
}

void Pipeline::start() {
  std::unique_lock lock(mutex_);
  slot(started_++) = {};
  if (shape_.workers == 0) {
    while (const std::optional<Task> task = find_task()) run(*task, 0, lock);
  }
  lock.unlock();
  work_available_.notify_one();
}

void Pipeline::drain() { retire_through(started_ - 1); }

void Pipeline::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  work_available_.notify_all();
  for (std::thread& worker : workers_) worker.join();
  workers_.clear();
}

void Pipeline::retire_through(i64 last_frame) {
  std::unique_lock lock(mutex_);
  while (retired_ < started_ && (retired_ <= last_frame || is_settled(retired_))) {
    oldest_settled_.wait(lock, [this] { return is_settled(retired_); });
    if (slot(retired_).failure) std::rethrow_exception(slot(retired_).failure);
    const i64 frame = retired_++;
    lock.unlock();
    stages_.retire(frame);
    lock.lock();
  }
}

void Pipeline::serve(int worker) {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (const std::optional<Task> task = find_task()) {
      run(*task, worker, lock);
    } else {
      work_available_.wait(lock);
    }
  }
}

bool Pipeline::is_settled(i64 frame) {
  return slot(frame).failure || slot(frame).tasks_ended == shape_.tasks;
}

// The oldest frame goes first, since it holds up the ring. Nothing starts after a frame that failed.
std::optional<Pipeline::Task> Pipeline::find_task() {
  i64 last_missing = -1 - shape_.history;
  for (i64 frame = retired_; frame < started_ && !slot(frame).failure; ++frame) {
    const Slot& candidate = slot(frame);
    if (candidate.state == Slot::State::unloaded) return Task{frame, std::nullopt};
    if (candidate.state == Slot::State::loading) last_missing = frame;
    if (frame - last_missing > shape_.history && candidate.next_task < shape_.tasks) {
      return Task{frame, candidate.next_task};
    }
  }
  return std::nullopt;
}

void Pipeline::run(const Task& task, int worker, std::unique_lock<std::mutex>& lock) {
  Slot& current = slot(task.frame);
  if (task.measurement) {
    ++current.next_task;
  } else {
    current.state = Slot::State::loading;
  }
  // Each worker wakes the next, so that no more wake than there are tasks.
  const bool more_work = find_task().has_value();
  lock.unlock();
  if (more_work) work_available_.notify_one();

  std::exception_ptr failure;
  try {
    if (task.measurement) {
      stages_.measure(task.frame, *task.measurement, worker);
    } else {
      stages_.load(task.frame);
    }
  } catch (...) {
    failure = std::current_exception();
  }

  lock.lock();
  if (!current.failure) current.failure = std::move(failure);
  if (task.measurement) {
    ++current.tasks_ended;
  } else {
    current.state = Slot::State::loaded;
  }
  if (task.frame == retired_ && is_settled(task.frame)) oldest_settled_.notify_one();
}

}  // namespace acuity

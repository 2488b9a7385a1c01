// A Vulkan queue, and the locks that make it ours for a moment.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "core/numbers.h"
#include "gpu/vulkan/instance.h"

namespace acuity::gpu::vulkan {

// For holds of a few microseconds, such as a submission. Waking a thread takes several times as long, so
// once threads sleep in turn at a plain mutex, they keep doing so and frames slow to nearly half their rate.
class BriefMutex {
 public:
  void lock() {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds kPatience(200);
    for (const Clock::time_point start = Clock::now(); Clock::now() - start < kPatience;) {
      if (mutex_.try_lock()) return;
      std::this_thread::yield();
    }
    mutex_.lock();
  }
  void unlock() { mutex_.unlock(); }

 private:
  std::mutex mutex_;
};

// Locked around each use.
class DeviceQueue {
 public:
  void lock() {
    if (ask_owner) ask_owner();
    submitting_.lock();
  }
  void unlock() {
    submitting_.unlock();
    if (return_to_owner) return_to_owner();
  }

  VkQueue handle = VK_NULL_HANDLE;
  u32 family = 0;
  // Both are set for a borrowed queue.
  std::function<void()> ask_owner;
  std::function<void()> return_to_owner;

 private:
  BriefMutex submitting_;
};

// Stands in for the lock of an owner who has none. Such an owner leaves the queue alone while it is calling
// us, so workers wait for its next call, and a call returns only once they are through.
class CallGate {
 public:
  void begin_call() {
    const std::scoped_lock lock(mutex_);
    ++calls_;
    changed_.notify_all();
  }
  void end_call() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return calls_ > 1 || users_ == 0; });
    --calls_;
  }

  void enter() {
    std::unique_lock lock(mutex_);
    ++users_;
    changed_.wait(lock, [this] { return calls_ > 0; });
  }
  void leave() {
    const std::scoped_lock lock(mutex_);
    if (--users_ == 0) changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int calls_ = 0;
  int users_ = 0;  // waiting or inside
};

}  // namespace acuity::gpu::vulkan

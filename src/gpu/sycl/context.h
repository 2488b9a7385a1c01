// One SYCL device's context and queues, and its errors.
#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <string>
#include <sycl/sycl.hpp>

#include "acuity/error.h"
#include "gpu/device.h"
#include "gpu/queue_turns.h"

namespace acuity::gpu::dpcpp {

// `action` completes "SYCL could not ...".
[[noreturn]] inline void fail(const char* action, const std::string& reason) {
  throw Error(ErrorKind::device, std::string("SYCL could not ") + action + ": " + reason);
}

template <class Call>
auto attempt(const char* action, const Call& call) {
  try {
    return call();
  } catch (const sycl::exception& error) {
    fail(action, error.what());
  }
}

// In order. The lock keeps the steps of one run together.
struct Lane {
  std::optional<sycl::queue> queue;
  std::mutex submitting;
};

class Context {
 public:
  explicit Context(const sycl::device& device) : device_(device), handle_(device) {}

  [[nodiscard]] const sycl::device& device() const { return device_; }
  [[nodiscard]] const sycl::context& handle() const { return handle_; }

  Lane& next_lane(Queue queue) {
    // The intake is one queue, so that its runs keep their order.
    Lane& lane = queue == Queue::intake ? lanes_.back() : lanes_[turns_.next(queue)];
    const std::scoped_lock lock(lane.submitting);
    if (!lane.queue) {
      lane.queue.emplace(
          handle_, device_, [this](const sycl::exception_list& errors) { note(errors); },
          sycl::property::queue::in_order());
    }
    return lane;
  }

  // The run time reports a failed run once, and not always to the thread that waits for it. So nothing that
  // ends later is trusted.
  void check_runs() {
    const std::scoped_lock lock(failure_mutex_);
    if (failure_) fail("finish its work", *failure_);
  }

 private:
  void note(const sycl::exception_list& errors) {
    const std::scoped_lock lock(failure_mutex_);
    try {
      if (!failure_ && errors.size() > 0) std::rethrow_exception(*errors.begin());
    } catch (const std::exception& error) {
      failure_ = error.what();
    }
  }

  sycl::device device_;
  sycl::context handle_;
  std::mutex failure_mutex_;
  std::optional<std::string> failure_;
  QueueTurns turns_;
  std::array<Lane, QueueTurns::kQueues + 1> lanes_;
};

}  // namespace acuity::gpu::dpcpp

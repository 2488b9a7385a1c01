// Deals a back end's few queues out to its programs. More than the hardware has would only add false
// dependencies.
#pragma once

#include <atomic>

#include "gpu/device.h"

namespace acuity::gpu {

class QueueTurns {
  static constexpr std::size_t kForCopies = 2;
  static constexpr std::size_t kForKernels = 4;

 public:
  static constexpr std::size_t kQueues = kForCopies + kForKernels;

  // Below kQueues. Copies and kernels never share a queue, so that they overlap.
  std::size_t next(Queue queue) {
    return queue == Queue::compute ? kForCopies + kernel_turn_++ % kForKernels : copy_turn_++ % kForCopies;
  }

 private:
  std::atomic<std::size_t> copy_turn_ = 0;
  std::atomic<std::size_t> kernel_turn_ = 0;
};

}  // namespace acuity::gpu

// How a metric describes its work for one frame, for any GPU back end.
#pragma once

#include <span>

#include "gpu/launch.h"

namespace acuity::gpu {

// Rows start at multiples of 16 bytes. What lies between the end of a row and the next is undefined.
struct DevicePlane {
  Address address = 0;
  int stride = 0;  // in samples
  int width = 0;
  int height = 0;
};

// A metric's plan is built several times, for each frame in flight, and must make the same calls each
// time. All memory is aligned to 256 bytes.
class Plan {
 public:
  virtual ~Plan() = default;

  [[nodiscard]] virtual DevicePlane reference(int plane, int frames_back = 0) const = 0;
  [[nodiscard]] virtual DevicePlane distorted(int plane, int frames_back = 0) const = 0;

  // The metric's 64-bit sums: zero when the frame starts, and read back after each pass.
  [[nodiscard]] virtual Address sums() const = 0;

  // The encodes of a ladder may leave the reference's work to the first, which leads. Their stages are in
  // step: after a barrier, a follower sees what the leader launched before as many barriers.
  enum class Role { alone, leader, follower };
  [[nodiscard]] virtual Role role() const = 0;
  // In a follower, the n-th call for memory of all encodes gives what it gave the leader.
  enum class Owner { encode, all_encodes };

  // Memory of this frame alone, which lasts through all passes.
  template <class T>
  [[nodiscard]] Address scratch(std::size_t count, Owner owner = Owner::encode) {
    return allocate(count * sizeof(T), false, owner);
  }
  // The same, but zero when the frame starts.
  template <class T>
  [[nodiscard]] Address zeroed(std::size_t count, Owner owner = Owner::encode) {
    return allocate(count * sizeof(T), true, owner);
  }
  // Constants, uploaded once for all frames.
  template <class Range>
  [[nodiscard]] Address table(const Range& values) {
    return add_table(std::as_bytes(std::span(values)));
  }

  // Launches with no barrier between them may run at the same time.
  template <class Parameters>
  void launch(const Kernel& kernel, Groups groups, const Parameters& parameters) {
    add_launch(make_launch(kernel, groups, parameters));
  }

  // Later launches see what earlier ones wrote.
  virtual void barrier() = 0;

  // Ends a pass: the sums go to Metric::after_pass() on the host, and return as it leaves them.
  virtual void host_step() = 0;

 private:
  virtual Address allocate(std::size_t bytes, bool zero, Owner owner) = 0;
  virtual Address add_table(std::span<const std::byte> bytes) = 0;
  virtual void add_launch(const Launch& step) = 0;
};

}  // namespace acuity::gpu

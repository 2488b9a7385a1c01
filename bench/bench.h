// Times scoring without reading: on frames that already lie in memory, and after a warm-up. It makes
// only calls that users have.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "acuity/scorer.h"

namespace acuity::bench {

// The frames that are scored over and over. At 1080p they are several times a GPU's cache.
inline constexpr int kDistinctFrames = 32;

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Calls push() for half of `seconds` to warm up, then for all of them, and returns the rate of the second
// part. Frames are in flight when the clock starts, and the time includes finish(), so the rate errs low.
template <class Push, class Finish>
double time_frames(double seconds, Push push, Finish finish) {
  int frame = 0;
  for (const Stopwatch warm_up; frame < 2 * kDistinctFrames || warm_up.seconds() < seconds / 2;)
    push(frame++);
  const int first = frame;
  const Stopwatch timed;
  while (timed.seconds() < seconds) push(frame++);
  finish();
  return (frame - first) / timed.seconds();
}

// The first kDistinctFrames of a pair of 4:2:0 Y4M files, and what to measure on them.
class Work {
 public:
  // SECONDS REFERENCE DISTORTED, then built-in models as "model=VERSION" and features as the command takes
  // them.
  explicit Work(std::span<const std::string> arguments);

  // Each frame's reference, then its distorted picture.
  [[nodiscard]] Picture picture(int index) const;

  double seconds = 0;
  Format format;
  std::vector<std::string> models;
  std::vector<FeatureRequest> features;

 private:
  void read(const std::string& path, int side);

  std::vector<std::vector<std::byte>> pictures_{2 * kDistinctFrames};
};

// These return frames per second. `library` is a libvmaf.so: Acuity's, or the peer's.
[[nodiscard]] double time_host_frames(const Work& work, Backend backend);
[[nodiscard]] double time_cuda_frames(const Work& work, const std::string& library, bool with_chroma);
[[nodiscard]] double time_vulkan_frames(const Work& work, const std::string& library);

// Prints a line for each way to import Vulkan frames.
void compare_vulkan_imports(const Work& work, const std::string& library);

}  // namespace acuity::bench

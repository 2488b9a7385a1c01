// Times scoring without reading: on frames that already lie in memory, and after a warm-up.
#pragma once

#include <chrono>
#include <string>

#include "run/matched_pair.h"
#include "run/request.h"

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

struct Timing {
  double frames_per_second = 0;
  std::string device;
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

// Fills `reference` and `distorted` with the next frame.
inline void read_frame(MatchedPair& inputs, const WritablePicture& reference,
                       const WritablePicture& distorted) {
  if (!inputs.read(reference, distorted)) throw Error(ErrorKind::broken_input, "an input has too few frames");
}

[[nodiscard]] Timing time_own_engine(const Request& request, MatchedPair& inputs, bool on_device,
                                     double seconds);

// `library` is a libvmaf built with CUDA. It gets device frames as FFmpeg gives them: by a copy of luma.
[[nodiscard]] Timing time_peer_cuda(const std::string& library, const Request& request, MatchedPair& inputs,
                                    double seconds);

}  // namespace acuity::bench

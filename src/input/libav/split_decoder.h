// Several decoders on one input, in hardware or in software, each with a thread and a stretch of its own.
//
// It gives the frames that one software decoder gives, or it gives up: at damage, at a seam whose two sides
// differ, and at whatever else is unusual. That decoder then takes over, and has the last word.
#pragma once

#include <condition_variable>
#include <thread>

#include "input/libav/cutter.h"
#include "input/libav/hardware.h"

namespace acuity::libav {

class SplitDecoder {
 public:
  // It starts with the frame `first`, which decoding from `key`, or else from the start, has given. Null
  // where the team does not suit the input.
  [[nodiscard]] static std::unique_ptr<SplitDecoder> start(const Origin& origin,
                                                           const std::optional<KeyPacket>& key,
                                                           const AVFrame& first, const DecoderTeam& team);
  SplitDecoder(const SplitDecoder&) = delete;
  SplitDecoder& operator=(const SplitDecoder&) = delete;
  ~SplitDecoder();

  struct Item {
    Decoded picture;  // empty at the end
    double bytes_per_packet = 0;
  };
  // None once it has given up.
  [[nodiscard]] std::optional<Item> take();

  [[nodiscard]] int decoders() const { return static_cast<int>(threads_.size()); }

 private:
  class Lane;
  struct Stretch {
    std::deque<Item> items;
    // Hashes of the frames that are decoded twice, at its start and beyond its end.
    std::vector<std::size_t> opening;
    std::vector<std::size_t> closing;
    enum class State { decoding, whole, last, failed } state = State::decoding;
  };

  SplitDecoder(const Origin& origin, const std::optional<KeyPacket>& key, const AVFrame& first,
               DecoderTeam team);
  void work(int threads);
  // These are for lanes. The first two give null or false when it is time to stop.
  Stretch* add_stretch();
  bool add_frames(Stretch& stretch, std::vector<Item>& items);
  void end_stretch(Stretch& stretch, Stretch::State state);

  DecoderTeam team_;
  Owned<AVFrame> model_;
  std::optional<std::vector<std::size_t>> due_opening_;  // of the first stretch, until it has been compared

  // The driver makes one decoder at a time. Started together, all would be ready only when the last is.
  std::mutex starting_;
  std::mutex cutting_;
  std::condition_variable cutter_free_;
  Cutter cutter_;
  bool cutter_busy_ = false;  // with a stretch that is too long to be read at once

  std::mutex mutex_;
  std::condition_variable frame_ready_;
  std::condition_variable room_;
  std::deque<Stretch> stretches_;
  int held_ = 0;  // frames
  bool failed_ = false;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace acuity::libav

// Runs one decoder on a thread, a few frames ahead of its reader.
#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "input/libav/decoder.h"

namespace acuity::libav {

class ReadAhead {
 public:
  struct Item {
    Owned<AVFrame> frame;  // null at the end
    std::string damage;
    double bytes_per_packet = 0;
  };

  // `first` is what the decoder has just given.
  ReadAhead(std::unique_ptr<Decoder> decoder, Owned<AVFrame> first);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  // Valid until take().
  [[nodiscard]] const Item& peek();
  Item take();

 private:
  void decode();

  std::unique_ptr<Decoder> decoder_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> items_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace acuity::libav

#include "input/libav/read_ahead.h"

namespace acuity::libav {

ReadAhead::ReadAhead(std::unique_ptr<Decoder> decoder, Owned<AVFrame> first) : decoder_(std::move(decoder)) {
  items_.push_back({std::move(first), decoder_->damage(), decoder_->bytes_per_packet()});
}

ReadAhead::~ReadAhead() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  decoder_->demuxer().abandon();
  if (thread_.joinable()) thread_.join();
}

const ReadAhead::Item& ReadAhead::peek() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !items_.empty(); });
  return items_.front();
}

ReadAhead::Item ReadAhead::take() {
  if (const Item& next = peek(); !next.frame) return {.damage = next.damage};
  if (!thread_.joinable()) thread_ = std::thread(&ReadAhead::decode, this);
  const std::scoped_lock lock(mutex_);
  Item item = std::move(items_.front());
  items_.pop_front();
  changed_.notify_all();
  return item;
}

void ReadAhead::decode() {
  constexpr std::size_t kFramesAhead = 4;
  for (bool more = true; more;) {
    Item item;
    try {
      item = {decoder_->read(), decoder_->damage(), decoder_->bytes_per_packet()};
    } catch (const std::exception& error) {
      item.damage = error.what();
    }
    more = item.frame != nullptr;
    std::unique_lock lock(mutex_);
    items_.push_back(std::move(item));
    changed_.notify_all();
    changed_.wait(lock, [this] { return stopping_ || items_.size() < kFramesAhead; });
    if (stopping_) return;
  }
}

}  // namespace acuity::libav

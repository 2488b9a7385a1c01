#include <fmt/core.h>

#include <cmath>
#include <condition_variable>
#include <deque>
#include <thread>

#include "acuity/error.h"
#include "input/libav/decoder.h"
#include "input/libav/module.h"
#include "input/libav/packet_index.h"

namespace acuity::libav {
namespace {

constexpr std::size_t kFramesAhead = 4;
constexpr std::int64_t kShortestSeek = 16;  // fewer frames are decoded sooner than the file is opened again
constexpr std::size_t kMostChanges = 100;   // that are listed

Error damaged(const std::string& name, std::int64_t frames, const std::string& damage) {
  if (frames == 0)
    return {ErrorKind::broken_input, fmt::format("{} is damaged at its start: {}", name, damage)};
  return {ErrorKind::broken_input, fmt::format("{} is damaged after frame {}: {}", name, frames - 1, damage)};
}

// Runs a decoder on a thread.
class ReadAhead {
 public:
  struct Item {
    Owned<AVFrame> frame;  // null at the end
    std::string damage;
    double bytes_per_packet = 0;
  };

  ReadAhead(std::unique_ptr<Decoder> decoder, Owned<AVFrame> first) : decoder_(std::move(decoder)) {
    items_.push_back({std::move(first), "", decoder_->bytes_per_packet()});
  }
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    decoder_->demuxer().abandon();
    if (thread_.joinable()) thread_.join();
  }

  Item take() {
    if (!thread_.joinable()) thread_ = std::thread(&ReadAhead::decode, this);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !items_.empty(); });
    if (!items_.front().frame) return {.damage = items_.front().damage};
    Item item = std::move(items_.front());
    items_.pop_front();
    changed_.notify_all();
    return item;
  }

 private:
  void decode() {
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

  std::unique_ptr<Decoder> decoder_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> items_;
  bool stopping_ = false;
  std::thread thread_;
};

// Seconds from the first frame. They are counted from a fixed stamp and not added up, so that a frame has
// the same time after a seek.
class FrameClock {
 public:
  FrameClock(AVRational tick, const std::optional<Fraction>& rate, std::int64_t first_stamp)
      : tick_(tick), rate_(rate.value_or(Fraction{}).value()), base_stamp_(first_stamp) {}

  double time_of(std::int64_t frame, std::int64_t stamp) {
    if (frame == 0) return 0;
    const bool stamped = stamp != AV_NOPTS_VALUE && base_stamp_ != AV_NOPTS_VALUE;
    double time =
        base_time_ + (static_cast<double>(stamp) - static_cast<double>(base_stamp_)) * tick_.num / tick_.den;
    // Where a stamp is missing or goes back, as in joined streams, the frame follows at the usual rate.
    if (!stamped || time <= last_time_) {
      time = last_time_ + static_cast<double>(frame - last_frame_) / rate_;
      if (stamp != AV_NOPTS_VALUE) std::tie(base_stamp_, base_time_) = std::pair(stamp, time);
    }
    last_frame_ = frame;
    return last_time_ = time;
  }

 private:
  AVRational tick_;
  double rate_;
  std::int64_t base_stamp_;
  double base_time_ = 0;
  std::int64_t last_frame_ = 0;
  double last_time_ = 0;
};

class DecodedSource final : public Source {
 public:
  DecodedSource(std::unique_ptr<Decoder> decoder, Owned<AVFrame> first, const WarningSink& warn)
      : Source(describe_input(*decoder, *first, warn)),
        origin_(decoder->demuxer().origin()),
        clock_(decoder->demuxer().stream().time_base, info().rate, first->best_effort_timestamp),
        first_pts_(first->pts),
        measures_bitrate_(!info().bitrate),
        picture_kind_(describe_picture(*first)),
        ahead_(std::make_unique<ReadAhead>(std::move(decoder), std::move(first))) {}

  Frame next() override {
    ReadAhead::Item item = ahead_->take();
    if (!item.frame) {
      if (item.damage.empty()) return {};
      throw damaged(info().name, position_, item.damage);
    }
    if (const std::optional<Fraction> rate = info().rate; rate && measures_bitrate_) {
      changing_info().bitrate = std::llround(8 * item.bytes_per_packet * rate->value());
    }
    note_change(*item.frame);
    const double time = clock_.time_of(position_++, item.frame->best_effort_timestamp);
    return {.decoded = std::shared_ptr<AVFrame>(std::move(item.frame)), .time = time};
  }

  std::int64_t skip(std::int64_t count) override {
    const std::int64_t start = position_;
    if (count >= kShortestSeek) seek_towards(start + std::min(count, INT64_MAX - start));
    const std::int64_t sought = position_ - start;
    return sought + Source::skip(count - sought);
  }

  std::int64_t count_frames() override {
    const std::optional<std::int64_t> count = count_by_packets(origin_, first_pts_);
    return count ? *count : Source::count_frames();
  }

 private:
  // Starts a second decoder, which takes over only once it has given the very frame that was planned.
  void seek_towards(std::int64_t frame) {
    const std::optional<SeekPlan> plan = plan_seek(origin_, first_pts_, frame);
    if (!plan || plan->key_frame <= position_) return;
    auto decoder = std::make_unique<Decoder>(origin_);
    if (!decoder->start_at(plan->key)) return;
    Owned<AVFrame> picture = decoder->read();
    while (picture && picture->pts < plan->pts) picture = decoder->read();
    if (!picture || picture->pts != plan->pts) return;
    ahead_ = std::make_unique<ReadAhead>(std::move(decoder), std::move(picture));
    position_ = plan->frame;
  }

  void note_change(const AVFrame& frame) {
    std::string kind = describe_picture(frame);
    if (kind != picture_kind_ && info().changes.size() < kMostChanges) {
      changing_info().changes.push_back(fmt::format("{} from frame {}", kind, position_));
    }
    picture_kind_ = std::move(kind);
  }

  Origin origin_;
  FrameClock clock_;
  std::int64_t first_pts_;
  bool measures_bitrate_;
  std::string picture_kind_;
  std::unique_ptr<ReadAhead> ahead_;
  std::int64_t position_ = 0;  // the next frame's number
};

}  // namespace

std::unique_ptr<Source> open_decoded(const Origin& origin, const WarningSink& warn) {
  auto decoder = std::make_unique<Decoder>(origin);
  Owned<AVFrame> first = decoder->read();
  if (!first) {
    const bool piped_mp4 = origin.file && !origin.is_seekable() &&
                           std::string_view(decoder->demuxer().context().iformat->name).starts_with("mov,");
    if (piped_mp4) {
      throw Error(ErrorKind::input,
                  fmt::format("{} is MP4 or MOV with its index at the end, which needs a file "
                              "and cannot come from a pipe",
                              origin.name));
    }
    if (!decoder->damage().empty()) throw damaged(origin.name, 0, decoder->damage());
    throw Error(ErrorKind::broken_input, fmt::format("{} has no frames to score", origin.name));
  }
  if (decoder->started_badly()) {
    warn(fmt::format("{} does not start with a key frame; frames count from the first that can be decoded",
                     origin.name));
  }
  return std::make_unique<DecodedSource>(std::move(decoder), std::move(first), warn);
}

}  // namespace acuity::libav

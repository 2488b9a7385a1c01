#include "input/libav/split_decoder.h"

#include <algorithm>
#include <map>
#include <utility>

#include "acuity/error.h"
#include "core/numbers.h"
#include "input/libav/decoder.h"
#include "input/libav/pixel_formats.h"

namespace acuity::libav {
namespace {

// Of its time, its range and its samples.
std::size_t hash_of(const AVFrame& frame, const DevicePicture* on_device) {
  const Owned<AVFrame> picture = on_host(frame, on_device);
  const std::size_t sample_bytes = planar_format_of(frame).sample_bytes();
  auto hash = 2 * static_cast<std::size_t>(frame.pts) + (has_full_range(frame) ? 1 : 0);
  for (const WritablePlane& plane : planes_of(*picture)) {
    for (int y = 0; y < plane.height; ++y)
      hash = 31 * hash + std::hash<std::string_view>()({plane.row<char>(y), plane.width * sample_bytes});
  }
  return hash;
}

}  // namespace

// One decoder, and the packets of its stretches.
class SplitDecoder::Lane final : private Packets {
 public:
  Lane(SplitDecoder& owner, int threads) : owner_(owner), threads_(threads) {
    if (owner.team_.make_sink) starting_ = std::unique_lock(owner.starting_);
  }

  // Until no stretch is left, or one fails.
  void run() {
    try {
      while (claim(false) && decode()) continue;
    } catch (const std::exception&) {
      // Such as a lack of memory. The decoder that takes over tells what it meets itself.
    }
    for (const Work& work : open_) owner_.end_stretch(*work.stretch, Stretch::State::failed);
    const std::scoped_lock lock(owner_.cutting_);
    if (reading_) owner_.cutter_busy_ = false;
    owner_.cutter_free_.notify_all();
  }

 private:
  struct Work {
    Stretch* stretch;
    Seam start;
    std::optional<Seam> end;
    // For each frame still to come, by its time: the latest time among it and those decoded before it. It may
    // be predicted from any of them, so it is sound only once they all are.
    std::map<std::int64_t, std::int64_t> due;
    std::int64_t latest = start.last_pts;
    std::vector<Item> unproven;
    std::int64_t proven_at = start.last_pts;
  };

  // Takes the next stretch. With `at_once`, only one that can follow the last as if it were the same stream.
  bool claim(bool at_once) {
    std::unique_lock lock(owner_.cutting_);
    Cutter& cutter = owner_.cutter_;
    if (at_once && (owner_.cutter_busy_ || !cutter.seam() || !cutter.seam()->clean)) return false;
    owner_.cutter_free_.wait(lock, [this] { return !owner_.cutter_busy_; });
    Stretch* const stretch = cutter.seam() ? owner_.add_stretch() : nullptr;
    if (stretch == nullptr) return false;
    open_.push_back({stretch, *cutter.seam()});
    if (!decoder_) {
      if (owner_.team_.make_sink) sink_ = owner_.team_.make_sink();
      decoder_.emplace(cutter.demuxer(), static_cast<Packets&>(*this), threads_, sink_.get());
      if (!sink_) decoder_->read_build(*cutter.first_packet());
    }
    packets_.clear();
    refill();
    lock.unlock();
    if (!at_once) decoder_->restart(open_.back().start.key_pts, open_.back().start.clean);
    return true;
  }

  // With the cutter's lock.
  void refill() {
    const Cutter::Progress progress = owner_.cutter_.read_on(packets_);
    owner_.cutter_busy_ = reading_ = progress == Cutter::Progress::partial;
    if (progress == Cutter::Progress::broken) throw Error(ErrorKind::broken_input, "");
    if (reading_) return;
    open_.back().end = owner_.cutter_.seam();
    owner_.cutter_free_.notify_all();
  }

  Owned<AVPacket> read() override {
    if (packets_.empty() && reading_) {
      const std::scoped_lock lock(owner_.cutting_);
      refill();
    }
    // Draining needs a flush, after which libavcodec makes a hardware decoder for H.264 anew.
    const std::optional<Seam>& end = open_.back().end;
    if (packets_.empty() && !(sink_ && end && end->clean && claim(true))) return nullptr;
    CutPacket next = std::move(packets_.front());
    packets_.pop_front();
    bytes_per_packet_ = next.mean_bytes;
    Work& work = open_.back();
    const std::int64_t pts = next.packet->pts;
    work.latest = std::max(work.latest, pts);
    if ((next.packet->flags & AV_PKT_FLAG_DISCARD) == 0 && pts >= work.start.first_pts)
      work.due[pts] = work.latest;
    return std::move(next.packet);
  }

  // Until no stretch is open.
  bool decode() {
    for (std::int64_t last_pts = AV_NOPTS_VALUE; Owned<AVFrame> frame = decoder_->read();) {
      starting_ = {};
      const std::int64_t pts = frame->pts;
      if (pts <= std::exchange(last_pts, pts) || decoder_->has_film_grain()) return false;
      if (sink_ && decoder_->is_lossless()) return false;  // hardware lacks the workarounds for old x264
      Work& work = open_.front();
      if (pts < work.start.first_pts) continue;
      if (!take_frame(work, std::move(frame))) return false;
      const bool clean = work.end && work.end->clean;
      if (clean ? !work.due.empty() || (open_.size() == 1 && !packets_.empty())
                : !work.end || pts < work.end->last_pts)
        continue;
      if (clean && pts >= work.end->first_pts) return false;  // the clock was set back
      if (!close(Stretch::State::whole)) return false;
      if (open_.empty()) return true;
    }
    return !open_.front().end && open_.front().due.empty() && decoder_->damage().empty() &&
           close(Stretch::State::last);
  }

  bool take_frame(Work& work, Owned<AVFrame> frame) {
    const std::int64_t pts = frame->best_effort_timestamp = frame->pts;
    // A decoder that guesses the order of display wrongly leaves a picture out.
    if (work.due.empty() || work.due.begin()->first != pts) return false;
    work.proven_at = std::max(work.proven_at, work.due.extract(pts).mapped());
    Decoded picture =
        sink_ ? keep_surface(std::move(frame), *owner_.model_, *sink_) : Decoded{std::move(frame)};
    if (!picture.frame) return false;
    // The reader looks at these only once it has been given a frame, or told of the end.
    const bool beyond = work.end && !work.end->clean && pts >= work.end->first_pts;
    if (beyond || (!work.start.clean && pts <= work.start.last_pts))
      (beyond ? work.stretch->closing : work.stretch->opening)
          .push_back(hash_of(*picture.frame, picture.on_device.get()));
    if (!beyond) work.unproven.push_back({std::move(picture), bytes_per_packet_});
    return pts < work.proven_at || owner_.add_frames(*work.stretch, work.unproven);
  }

  bool close(Stretch::State state) {
    if (!open_.front().unproven.empty() && !owner_.add_frames(*open_.front().stretch, open_.front().unproven))
      return false;
    owner_.end_stretch(*open_.front().stretch, state);
    open_.pop_front();
    return true;
  }

  SplitDecoder& owner_;
  int threads_;
  std::unique_lock<std::mutex> starting_;  // until its first frame
  std::deque<Work> open_;                  // packets go to the last, and frames come for the first
  std::deque<CutPacket> packets_;
  bool reading_ = false;  // the cutter has more of them
  double bytes_per_packet_ = 0;
  std::unique_ptr<SurfaceSink> sink_;
  std::optional<Decoder> decoder_;
};

SplitDecoder::SplitDecoder(const Origin& origin, const std::optional<KeyPacket>& key, const AVFrame& first,
                           DecoderTeam team)
    : team_(std::move(team)),
      model_(own(av_frame_clone(&first))),
      due_opening_(std::vector{hash_of(first, nullptr)}),
      cutter_(origin, key, first.pts) {}

std::unique_ptr<SplitDecoder> SplitDecoder::start(const Origin& origin, const std::optional<KeyPacket>& key,
                                                  const AVFrame& first, const DecoderTeam& team) {
  if (first.pts == AV_NOPTS_VALUE || pixel_format_of(planar_format_of(first)) != plain_pixel_format(first))
    return nullptr;
  std::unique_ptr<SplitDecoder> split(new SplitDecoder(origin, key, first, team));
  const AVCodecID codec = split->cutter_.demuxer().stream().codecpar->codec_id;
  if (!split->cutter_.seam() || (team.make_sink && !suits_hardware(codec, first))) return nullptr;
  // On average a decoder is half a stretch ahead, so long stretches leave room for fewer.
  const std::optional<int> longest = split->cutter_.longest_stretch();
  const int decoders =
      longest ? std::min(team.decoders, 1 + (2 * team.frames_ahead + *longest / 2) / *longest) : 1;
  if (decoders == 1 && !team.make_sink) return nullptr;
  const int threads = team.make_sink ? 1 : divide_up(team.threads, decoders);
  for (int i = 0; i < decoders; ++i) split->threads_.emplace_back(&SplitDecoder::work, split.get(), threads);
  return split;
}

SplitDecoder::~SplitDecoder() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  room_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void SplitDecoder::work(int threads) { Lane(*this, threads).run(); }

SplitDecoder::Stretch* SplitDecoder::add_stretch() {
  const std::scoped_lock lock(mutex_);
  return stopping_ || failed_ ? nullptr : &stretches_.emplace_back();
}

// The first stretch always goes on, so the budget cannot stall the run.
bool SplitDecoder::add_frames(Stretch& stretch, std::vector<Item>& items) {
  constexpr std::size_t kFramesReady = 8;
  std::unique_lock lock(mutex_);
  held_ += static_cast<int>(items.size());
  std::ranges::move(items, std::back_inserter(stretch.items));
  items.clear();
  if (&stretch == &stretches_.front()) frame_ready_.notify_one();
  room_.wait(lock, [&] {
    return stopping_ || held_ < team_.frames_ahead ||
           (&stretch == &stretches_.front() && stretch.items.size() < kFramesReady);
  });
  return !stopping_;
}

void SplitDecoder::end_stretch(Stretch& stretch, Stretch::State state) {
  const std::scoped_lock lock(mutex_);
  stretch.state = state;
  failed_ = failed_ || state == Stretch::State::failed;
  frame_ready_.notify_one();
}

std::optional<SplitDecoder::Item> SplitDecoder::take() {
  using enum Stretch::State;
  std::unique_lock lock(mutex_);
  while (true) {
    frame_ready_.wait(lock, [this] {
      return !stretches_.empty() &&
             (stretches_.front().state != decoding || !stretches_.front().items.empty());
    });
    Stretch& stretch = stretches_.front();
    if (stretch.state == failed || (due_opening_ && stretch.opening != *due_opening_)) return std::nullopt;
    due_opening_.reset();
    room_.notify_all();
    if (!stretch.items.empty()) {
      Item item = std::move(stretch.items.front());
      stretch.items.pop_front();
      --held_;
      return item;
    }
    if (stretch.state == last) return Item{};
    due_opening_ = std::move(stretch.closing);
    stretches_.pop_front();
  }
}

}  // namespace acuity::libav

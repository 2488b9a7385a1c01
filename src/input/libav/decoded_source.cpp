#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <future>
#include <utility>

#include "acuity/error.h"
#include "input/libav/module.h"
#include "input/libav/packet_index.h"
#include "input/libav/read_ahead.h"
#include "input/libav/split_decoder.h"

namespace acuity::libav {
namespace {

constexpr std::int64_t kShortestSeek = 16;  // fewer frames are decoded sooner than the file is opened again
constexpr std::int64_t kShortestTeamSeek = 500;  // than several decoders start again
constexpr std::size_t kMostChanges = 100;        // that are listed

Error damaged(const std::string& name, std::int64_t frames, const std::string& damage) {
  if (frames == 0)
    return {ErrorKind::broken_input, fmt::format("{} is damaged at its start: {}", name, damage)};
  return {ErrorKind::broken_input, fmt::format("{} is damaged after frame {}: {}", name, frames - 1, damage)};
}

// The picture of the last time. Null unless those before it came at theirs: a bare stream that was put into a
// container is stamped in the order of decoding. An intra refresh hides the first pictures, and then enough
// must remain to show any reordering.
Owned<AVFrame> decode_in_order(Decoder& decoder, const std::vector<std::int64_t>& times) {
  constexpr int kLongestReordering = 16;
  Owned<AVFrame> picture = decoder.read();
  if (!picture) return nullptr;
  auto due = std::ranges::find(times, picture->pts);
  if (due != times.begin() && times.end() - due <= kLongestReordering) return nullptr;
  while (++due != times.end()) {
    picture = decoder.read();
    if (!picture || picture->pts != *due) return nullptr;
  }
  return picture;
}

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
        team_origin_(decoder->demuxer().probed_origin()),
        clock_(decoder->demuxer().stream().time_base, info().rate, first->best_effort_timestamp),
        codec_(decoder->demuxer().stream().codecpar->codec_id),
        first_pts_(first->pts),
        measures_bitrate_(!info().bitrate),
        picture_kind_(describe_picture(*first)),
        ahead_(std::make_unique<ReadAhead>(std::move(decoder), std::move(first))) {}

  Frame next() override {
    SplitDecoder::Item item = take();
    Owned<AVFrame>& frame = item.picture.frame;
    if (!frame) return {};
    if (const std::optional<Fraction> rate = info().rate; rate && measures_bitrate_) {
      changing_info().bitrate = std::llround(8 * item.bytes_per_packet * rate->value());
    }
    note_change(*frame);
    const double time = clock_.time_of(position_++, frame->best_effort_timestamp);
    return {.decoded = std::shared_ptr<AVFrame>(std::move(frame)),
            .on_device = std::move(item.picture.on_device),
            .time = time};
  }

  // Only these codecs gain by it, and only a file can be read again where a team gives up.
  void use_decoders(const std::vector<DecoderTeam>& teams, bool at_once) override {
    const bool predicted =
        codec_ == AV_CODEC_ID_H264 || codec_ == AV_CODEC_ID_HEVC || codec_ == AV_CODEC_ID_VP9;
    if (predicted && origin_.is_seekable() && !origin_.is_sequence) teams_.assign(teams.begin(), teams.end());
    if (at_once && !teams_.empty()) starting_ = start_team();
  }

  std::int64_t skip(std::int64_t count) override {
    const std::int64_t start = position_;
    if (count >= (split_ ? kShortestTeamSeek : kShortestSeek))
      seek_towards(start + std::min(count, INT64_MAX - start));
    const std::int64_t sought = position_ - start;
    return sought + Source::skip(count - sought);
  }

  std::int64_t count_frames() override {
    const std::optional<std::int64_t> count = count_by_packets(origin_, first_pts_);
    return count ? *count : Source::count_frames();
  }

 private:
  SplitDecoder::Item take() {
    for (; !teams_.empty(); teams_.pop_front()) {
      if (!split_) split_ = (starting_.valid() ? std::move(starting_) : start_team()).get();
      if (!split_) continue;
      if (std::optional<SplitDecoder::Item> item = split_->take()) {
        if (std::exchange(ahead_, nullptr)) note_team();
        return std::move(*item);
      }
      split_.reset();
      if (!ahead_) go_on_alone();
    }
    ReadAhead::Item item = ahead_->take();
    if (!item.frame && !item.damage.empty()) throw damaged(info().name, position_, item.damage);
    return {{std::move(item.frame)}, item.bytes_per_packet};
  }

  // On a thread, since it opens the file anew, and the other inputs may do so meanwhile. The lone decoder
  // stays until the team has given the frame that it has next.
  std::future<std::unique_ptr<SplitDecoder>> start_team() {
    const AVFrame* const next = ahead_->peek().frame.get();
    Owned<AVFrame> first = next != nullptr ? own(av_frame_clone(next)) : nullptr;
    return std::async(std::launch::async,
                      [origin = team_origin_, key = key_, first = std::move(first), team = teams_.front()] {
                        return first ? SplitDecoder::start(origin, key, *first, team) : nullptr;
                      });
  }

  void note_team() {
    DecoderUse& use = *changing_info().decoding;
    if (teams_.front().make_sink) use.kind = DecoderUse::Kind::hardware;
    use.decoders = std::max(use.decoders, split_->decoders());
  }

  void go_on_alone() {
    DecoderUse& use = *changing_info().decoding;
    use.gave_up = true;
    if (teams_.front().make_sink) use.kind = DecoderUse::Kind::both;
    std::int64_t reached = 0;
    if (const std::optional<SeekPlan> plan = plan_seek(origin_, first_pts_, position_);
        plan && start_alone(*plan)) {
      reached = plan->frame;
    } else {
      auto decoder = std::make_unique<Decoder>(origin_);
      Owned<AVFrame> first = decoder->read();
      ahead_ = std::make_unique<ReadAhead>(std::move(decoder), std::move(first));
      key_.reset();
    }
    while (reached < position_ && ahead_->take().frame) ++reached;
  }

  void seek_towards(std::int64_t frame) {
    const std::optional<SeekPlan> plan = plan_seek(origin_, first_pts_, frame);
    if (!plan || plan->key_frame <= position_ || !start_alone(*plan)) return;
    split_.reset();
    starting_ = {};
    position_ = plan->frame;
  }

  // Starts another decoder, which takes over only once it has given the very frame that was planned.
  bool start_alone(const SeekPlan& plan) {
    auto decoder = std::make_unique<Decoder>(origin_);
    if (!decoder->start_at(plan.key)) return false;
    Owned<AVFrame> picture = decode_in_order(*decoder, plan.times);
    if (!picture) return false;
    ahead_ = std::make_unique<ReadAhead>(std::move(decoder), std::move(picture));
    key_ = plan.key;
    return true;
  }

  void note_change(const AVFrame& frame) {
    std::string kind = describe_picture(frame);
    if (kind != picture_kind_ && info().changes.size() < kMostChanges) {
      changing_info().changes.push_back(fmt::format("{} from frame {}", kind, position_));
    }
    picture_kind_ = std::move(kind);
  }

  Origin origin_;
  Origin team_origin_;
  FrameClock clock_;
  AVCodecID codec_;
  std::int64_t first_pts_;
  bool measures_bitrate_;
  std::string picture_kind_;
  std::unique_ptr<ReadAhead> ahead_;  // null while a team works
  std::optional<KeyPacket> key_;      // where it started, if not at the start
  std::deque<DecoderTeam> teams_;     // the first is at work, or next
  std::future<std::unique_ptr<SplitDecoder>> starting_;
  std::unique_ptr<SplitDecoder> split_;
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

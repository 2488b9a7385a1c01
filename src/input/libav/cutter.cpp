#include "input/libav/cutter.h"

#include <algorithm>

namespace acuity::libav {
namespace {

constexpr int kShortestStretch = 36;  // so that little is decoded twice
// Pictures that are shown before a key frame follow it within so many packets.
constexpr std::size_t kSeamPackets = 24;
// Bounds on what is held for one decoder.
constexpr std::size_t kMostPackets = 600;
constexpr std::int64_t kMostBytes = 128 << 20;

}  // namespace

Cutter::Cutter(const Origin& origin, const std::optional<KeyPacket>& key, std::int64_t first_pts)
    : demuxer_(origin),
      numbering_(numbering_of(demuxer_.stream())),
      setup_(setup_of(demuxer_.stream())),
      first_packet_(demuxer_.read()) {
  if (!first_packet_) return;
  if (key) prepare(own(av_packet_clone(first_packet_.get())));
  pending_ = key ? demuxer_.read_from(*key) : own(av_packet_clone(first_packet_.get()));
  if (!pending_) return;
  // Passes over the groups that lie wholly before the first frame.
  for (std::size_t index = 1; index < kMostPackets; ++index) {
    const CutPacket* const next = peek(index);
    if (next == nullptr || next->packet->pts > first_pts) break;
    if (numbering_ ? !next->found.idr : (next->packet->flags & AV_PKT_FLAG_KEY) == 0) continue;
    for (; index > 0; --index, ahead_.pop_front()) ahead_bytes_ -= ahead_.front().packet->size;
  }
  if (const CutPacket* const first = peek(0);
      first != nullptr && (first->packet->flags & AV_PKT_FLAG_KEY) != 0)
    seam_ = {first->packet->pts, first_pts, first_pts};
}

// Any key frame may be the first that a decoder sees.
CutPacket Cutter::prepare(Owned<AVPacket> packet) {
  if (!setup_) return {std::move(packet)};
  const std::string earlier = (packet->flags & AV_PKT_FLAG_KEY) != 0 ? setup_->replay() : "";
  const std::vector<std::string_view> units = setup_->units_of(bytes_of(*packet));
  setup_->read(units);
  const NalFindings found =
      numbering_ ? numbering_->read(units) : NalFindings{std::ranges::any_of(units, is_hevc_idr)};
  prepend(*packet, earlier);
  return {std::move(packet), found, setup_->has_changed()};
}

const CutPacket* Cutter::peek(std::size_t index) {
  while (index >= ahead_.size() && !ended_) {
    Owned<AVPacket> packet = pending_ ? std::move(pending_) : demuxer_.read();
    bytes_ += packet ? packet->size : 0;
    CutPacket next = packet ? prepare(std::move(packet)) : CutPacket{};
    broken_ = next.packet ? next.packet->pts == AV_NOPTS_VALUE || (next.found.lost_reference && packets_ > 0)
                          : !demuxer_.damage().empty();
    ended_ = broken_ || !next.packet;
    if (ended_) break;
    ahead_bytes_ += next.packet->size;
    next.mean_bytes = static_cast<double>(bytes_) / static_cast<double>(++packets_);
    ahead_.push_back(std::move(next));
  }
  return index < ahead_.size() ? &ahead_[index] : nullptr;
}

bool Cutter::is_seam(std::size_t index, int length) {
  const int flags = ahead_[index].packet->flags & (AV_PKT_FLAG_KEY | AV_PKT_FLAG_DISCARD);
  return flags == AV_PKT_FLAG_KEY && length >= kShortestStretch && peek(index + kSeamPackets) != nullptr;
}

std::optional<int> Cutter::longest_stretch() {
  int longest = 0;
  int length = 0;
  bool has_seam = false;
  for (std::size_t index = 0; index < kMostPackets && ahead_bytes_ < kMostBytes && peek(index) != nullptr;
       ++index) {
    if (is_seam(index, length)) std::tie(length, has_seam) = std::pair(0, true);
    longest = std::max(longest, ++length);
  }
  return has_seam ? std::optional(longest) : std::nullopt;
}

Cutter::Progress Cutter::read_on(std::deque<CutPacket>& packets) {
  for (std::int64_t bytes = 0; packets.size() < kMostPackets && bytes < kMostBytes;) {
    if (peek(0) == nullptr) {
      seam_.reset();
      return broken_ ? Progress::broken : Progress::whole;
    }
    if (is_seam(0, length_)) {
      seam_ = take_seam(packets);
      length_ = 0;
      return Progress::whole;
    }
    // The stretch before has not been given such a picture, so none would decode it.
    const bool leads = ahead_.front().packet->pts < seam_->key_pts;
    if (leads && length_ >= static_cast<int>(kSeamPackets)) return Progress::broken;
    bytes += ahead_.front().packet->size;
    ahead_bytes_ -= ahead_.front().packet->size;
    packets.push_back(std::move(ahead_.front()));
    ahead_.pop_front();
    length_ = std::min(length_ + 1, kShortestStretch);
  }
  return Progress::partial;
}

// In H.264 only an IDR picture forbids later ones to refer to what came before, so others need more proof.
Seam Cutter::take_seam(std::deque<CutPacket>& packets) {
  constexpr std::size_t kFramesAfterRecoveryPoint = 8;
  const std::int64_t pts = ahead_.front().packet->pts;
  const bool idr = ahead_.front().found.idr;
  const bool is_shown_first = std::none_of(ahead_.begin(), ahead_.begin() + kSeamPackets,
                                           [pts](const CutPacket& next) { return next.packet->pts < pts; });
  Seam seam{pts, pts, pts, idr && !ahead_.front().has_changed_setup && is_shown_first};
  if (seam.clean) return seam;
  if (numbering_ && !idr) {
    std::vector<std::int64_t> times;
    for (std::size_t i = 0; i < kSeamPackets; ++i) {
      if (ahead_[i].packet->pts >= pts) times.push_back(ahead_[i].packet->pts);
    }
    std::ranges::sort(times);
    seam.last_pts = times[std::min(times.size(), kFramesAfterRecoveryPoint) - 1];
  }
  std::size_t count = kSeamPackets;
  while (ahead_[count - 1].packet->pts > seam.last_pts) --count;
  for (std::size_t i = 0; i < count; ++i)
    packets.push_back({own(av_packet_clone(ahead_[i].packet.get())), ahead_[i].found,
                       ahead_[i].has_changed_setup, ahead_[i].mean_bytes});
  return seam;
}

}  // namespace acuity::libav

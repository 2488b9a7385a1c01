#include "input/libav/packet_trail.h"

#include <algorithm>

#include "input/libav/marks.h"

namespace acuity::libav {
namespace {

constexpr int kMostReordered = 32;           // packets: 16 frames, as fields
constexpr std::size_t kMostUnfinished = 20;  // that a decoder's 16 threads may work on
constexpr std::size_t kMostKept = kMostReordered + kMostUnfinished;

}  // namespace

Messages& PacketTrail::add(const AVPacket& packet, Messages& common) {
  // Pictures that an edit list hides are never given, and would pile up.
  if (sent_.size() > kMostUnfinished) check_first(sent_.size() - kMostUnfinished);
  if (sent_.size() == kMostKept) sent_.pop_front();
  sent_.push_back({packet.pts, packet.dts, packet.duration, (packet.flags & AV_PKT_FLAG_DISCARD) == 0,
                   std::make_unique<Messages>(&common)});
  return *sent_.back().messages;
}

void PacketTrail::check_pictures_through(const AVFrame& given) {
  const auto own =
      std::ranges::find_if(sent_, [&given](const Sent& sent) { return sent.messages->holds(given); });
  if (own != sent_.end()) check_first(own - sent_.begin() + 1);
}

void PacketTrail::check_first(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    Messages& messages = *sent_[i].messages;
    // A later one may be for film grain, which FFmpeg 5 leaves as it was if it does not know the model.
    const std::vector<Owned<AVFrame>> pictures = messages.take_pictures();
    if (!pictures.empty() && has_marks(*pictures.front())) messages.add_error(kPartMissing, true);
  }
}

// A missing time stamp is the least of all numbers, so it leaves nothing.
std::vector<std::int64_t> PacketTrail::sound_times(Packets& unsent) const {
  const auto damaged =
      std::ranges::find_if(sent_, [](const Sent& sent) { return sent.messages->is_alarming(); });
  if (damaged == sent_.end() || damaged == sent_.begin()) return {};
  std::int64_t end = std::ranges::min_element(damaged, sent_.end(), {}, &Sent::pts)->pts;
  std::int64_t dts = sent_.back().dts;
  for (int count = 0; count < kMostReordered && dts < end; ++count) {  // none is shown before it is decoded
    const Owned<AVPacket> packet = unsent.read();
    if (!packet) break;
    end = std::min(end, packet->pts);
    dts = packet->dts;
  }

  std::vector<std::int64_t> times;
  for (auto sent = sent_.begin(); sent != damaged; ++sent) {
    if (sent->pts == AV_NOPTS_VALUE) return {};
    if (sent->shown && sent->pts < end) times.push_back(sent->pts);
  }
  std::ranges::sort(times);
  // Packets may have been lost just before the damaged one. Their pictures leave a gap.
  const std::int64_t complete_until = std::prev(damaged)->dts;
  const double longest_step =
      1.5 * static_cast<double>(
                std::ranges::min_element(sent_.begin(), damaged + 1, {}, &Sent::duration)->duration);
  const auto gap = std::ranges::adjacent_find(times, [&](std::int64_t earlier, std::int64_t later) {
    return later > complete_until && static_cast<double>(later) - static_cast<double>(earlier) > longest_step;
  });
  if (gap != times.end()) times.erase(gap + 1, times.end());
  return times;
}

}  // namespace acuity::libav

#include "input/libav/packet_index.h"

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>

namespace acuity::libav {
namespace {

// No codec stores a frame further than this from its place in the order of display.
constexpr std::int64_t kMostReordering = 64;

bool is_intra_only(const AVStream& stream) {
  const AVCodecDescriptor* const codec = avcodec_descriptor_get(stream.codecpar->codec_id);
  return codec != nullptr && (codec->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
}

bool has_one_frame_per_packet(const AVStream& stream) {
  const AVCodecParameters& parameters = *stream.codecpar;
  const AVCodecID codec = parameters.codec_id;
  if (is_intra_only(stream) || codec == AV_CODEC_ID_VP9 || codec == AV_CODEC_ID_AV1) return true;
  // Fields may have packets of their own.
  const bool progressive =
      parameters.field_order == AV_FIELD_PROGRESSIVE || parameters.field_order == AV_FIELD_UNKNOWN;
  return progressive &&
         (codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_MPEG2VIDEO);
}

// In MPEG-2, only a sequence header resets the quantiser's matrices.
bool can_start_at(const AVPacket& packet, const AVStream& stream) {
  constexpr std::string_view kSequenceHeader("\0\0\1\xb3", 4);
  return (packet.flags & AV_PKT_FLAG_KEY) != 0 &&
         (stream.codecpar->codec_id != AV_CODEC_ID_MPEG2VIDEO ||
          bytes_of(packet).find(kSequenceHeader) != std::string_view::npos);
}

// The packets from some key frame on.
struct Stretch {
  std::int64_t frames_before = 0;
  std::vector<std::int64_t> times;  // sorted
  std::vector<KeyPacket> keys;
  bool may_inherit_range = false;  // as StreamSetup has it

  // A scan ends so soon after its frame that no earlier key frame is chosen, so those give up their setup.
  void add_key(KeyPacket key) {
    constexpr std::size_t kCandidates = 3 * kMostReordering;
    keys.push_back(std::move(key));
    if (keys.size() > kCandidates) std::string().swap(keys[keys.size() - 1 - kCandidates].setup);
  }
};

// Streams are joined at key frames, and parameter sets come before a packet's slices.
void read_setup_of_keys(Demuxer& demuxer, std::int64_t after, std::int64_t last, StreamSetup& setup) {
  constexpr int kHeadBytes = 1 << 14;
  for (int i = 0; i < avformat_index_get_entries_count(&demuxer.stream()); ++i) {
    const AVIndexEntry& entry = *avformat_index_get_entry(&demuxer.stream(), i);
    if ((entry.flags & AVINDEX_KEYFRAME) == 0 || entry.pos <= after || entry.pos > last) continue;
    const std::string head =
        bytes_at(*demuxer.origin().file, entry.pos, std::min<int>(entry.size, kHeadBytes));
    setup.read(setup.units_of(head));
  }
}

// MP4 and MOV list every packet, so most of the way from the packet at `start` need not be read. Returns the
// frames passed over.
std::optional<std::int64_t> jump_towards(Demuxer& demuxer, std::int64_t start, std::int64_t frame,
                                         std::optional<StreamSetup>& setup) {
  AVStream* const stream = &demuxer.stream();
  std::array<std::pair<const AVIndexEntry*, std::int64_t>, 3> last_keys{};
  std::int64_t shown = 0;
  for (int i = 0; i < avformat_index_get_entries_count(stream) && shown <= frame - kMostReordering; ++i) {
    const AVIndexEntry* const entry = avformat_index_get_entry(stream, i);
    if ((entry->flags & AVINDEX_DISCARD_FRAME) != 0) continue;
    if ((entry->flags & AVINDEX_KEYFRAME) != 0) last_keys = {last_keys[1], last_keys[2], {entry, shown}};
    ++shown;
  }
  const auto [entry, before] = last_keys[0];
  if (entry == nullptr || entry->pos <= start) return 0;
  const std::int64_t position = entry->pos;  // seeking may move the entries
  if (setup) read_setup_of_keys(demuxer, start, position, *setup);
  if (!demuxer.seek(entry->timestamp)) return std::nullopt;
  while (const Owned<AVPacket> packet = demuxer.read()) {
    if (setup) setup->read(setup->units_of(bytes_of(*packet)));
    if (packet->pos == position) return before + 1;
    if (packet->pos > position) break;
  }
  return std::nullopt;
}

// Among the first `count`.
bool has_gaps(const std::vector<std::int64_t>& times, std::int64_t count) {
  for (std::int64_t i = 2; i < count; ++i) {
    const std::int64_t step = times[i - 1] - times[i - 2];
    if (times[i] - times[i - 1] > step + step * 3 / 4) return true;
  }
  return false;
}

// Reads far enough to number `frame`.
std::optional<Stretch> scan(const Origin& origin, std::int64_t first_pts, std::int64_t frame) {
  if (!origin.is_seekable() || first_pts == AV_NOPTS_VALUE) return std::nullopt;
  Demuxer demuxer(origin);
  if (!has_one_frame_per_packet(demuxer.stream())) return std::nullopt;

  Stretch stretch;
  std::optional<StreamSetup> setup = setup_of(demuxer.stream());
  bool may_jump = std::string_view(origin.format->name).starts_with("mov,");
  bool has_earlier = false;
  while (stretch.frames_before + std::ssize(stretch.times) - kMostReordering <= frame) {
    const Owned<AVPacket> packet = demuxer.read();
    if (!packet) break;
    if (packet->pts == AV_NOPTS_VALUE) return std::nullopt;
    const bool is_key = can_start_at(*packet, demuxer.stream());
    std::string earlier = setup && is_key ? setup->replay() : "";
    if (setup) setup->read(setup->units_of(bytes_of(*packet)));
    if ((packet->flags & AV_PKT_FLAG_DISCARD) != 0) continue;
    if (packet->pts < first_pts) {
      // At the start, such a packet cannot be decoded. Later, the clock has been set back.
      if (std::ssize(stretch.times) > kMostReordering) return std::nullopt;
      may_jump = false;
      has_earlier = true;
      continue;
    }
    // Stamps in the order of decoding make earlier packets seem lost that are only shown later.
    if (has_earlier && packet->pts == first_pts && (packet->flags & AV_PKT_FLAG_KEY) == 0)
      return std::nullopt;
    if (is_key) stretch.add_key({packet->pts, packet->dts, packet->pos, std::move(earlier)});
    stretch.times.push_back(packet->pts);
    if (may_jump && std::ssize(stretch.times) == kMostReordering) {
      may_jump = false;
      const std::optional<std::int64_t> passed = jump_towards(demuxer, packet->pos, frame, setup);
      if (!passed) return std::nullopt;
      if (*passed > 0) stretch = {.frames_before = *passed};
    }
  }
  stretch.may_inherit_range = setup && setup->may_inherit_range();
  std::ranges::sort(stretch.times);
  const bool sound = demuxer.damage().empty() &&
                     std::ranges::adjacent_find(stretch.times) == stretch.times.end() &&
                     std::ranges::is_sorted(stretch.keys, {}, &KeyPacket::pts);
  if (!sound || stretch.times.empty()) return std::nullopt;
  // A transport stream may lose whole frames without a trace but in their times.
  if (demuxer.is_transport_stream() &&
      has_gaps(stretch.times, std::min(std::ssize(stretch.times) - 1, frame) + 1))
    return std::nullopt;
  return stretch;
}

}  // namespace

std::optional<SeekPlan> plan_seek(const Origin& origin, std::int64_t first_pts, std::int64_t frame) {
  if (origin.is_sequence) {
    const std::int64_t image = std::min(frame, std::ssize(origin.parts) - 1);
    return SeekPlan{.key = {image, image, image}, .key_frame = image, .frame = image, .times = {image}};
  }
  const std::optional<Stretch> stretch = scan(origin, first_pts, frame);
  if (!stretch || stretch->may_inherit_range) return std::nullopt;
  const std::vector<std::int64_t>& times = stretch->times;
  const std::int64_t index = std::min(frame - stretch->frames_before, std::ssize(times) - 1);
  const std::int64_t pts = times[index];
  // One key frame more than needed: a frame flagged as key may only begin a recovery, which is over by the
  // next.
  const auto keys_up_to =
      std::ranges::upper_bound(stretch->keys, pts, {}, &KeyPacket::pts) - stretch->keys.begin();
  if (keys_up_to < 2) return std::nullopt;
  const KeyPacket& key = stretch->keys[keys_up_to - 2];
  const auto at_key = std::ranges::lower_bound(times, key.pts);
  return SeekPlan{.key = key,
                  .key_frame = stretch->frames_before + (at_key - times.begin()),
                  .frame = stretch->frames_before + index,
                  .times = {at_key, times.begin() + index + 1}};
}

std::optional<std::int64_t> count_by_packets(const Origin& origin, std::int64_t first_pts) {
  if (origin.is_sequence) return std::ssize(origin.parts);
  const std::optional<Stretch> stretch = scan(origin, first_pts, std::numeric_limits<std::int64_t>::max());
  if (!stretch) return std::nullopt;
  return stretch->frames_before + std::ssize(stretch->times);
}

}  // namespace acuity::libav

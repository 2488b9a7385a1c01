#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "acuity/error.h"
#include "input/libav/origin.h"

extern "C" {
#include <libavutil/parseutils.h>
}

namespace acuity::libav {
namespace {

struct Candidate {
  AVStream* stream = nullptr;
  int number = 0;
  double seconds = 0;  // 0 if unknown

  [[nodiscard]] bool has(int disposition) const { return (stream->disposition & disposition) != 0; }
  [[nodiscard]] std::int64_t area() const {
    return std::int64_t{stream->codecpar->width} * stream->codecpar->height;
  }
};

const char* tag_of(const AVStream& stream, const char* name) {
  const AVDictionaryEntry* const tag = av_dict_get(stream.metadata, name, nullptr, AV_DICT_IGNORE_SUFFIX);
  return tag != nullptr ? tag->value : "";
}

double seconds_of(const AVStream& stream) {
  // Matroska has only this tag, and else gives every stream the length of the file.
  if (std::int64_t microseconds = 0; av_parse_time(&microseconds, tag_of(stream, "DURATION"), 1) >= 0)
    return static_cast<double>(microseconds) / 1e6;
  return stream.duration > 0 ? static_cast<double>(stream.duration) * av_q2d(stream.time_base) : 0;
}

bool is_one_picture(const Candidate& candidate) {
  const double frames = candidate.seconds * av_q2d(candidate.stream->r_frame_rate);
  return candidate.stream->nb_frames == 1 || (frames > 0 && frames < 1.5);
}

bool has_image_codec(const Candidate& candidate) {
  const AVCodecID codec = candidate.stream->codecpar->codec_id;
  return codec == AV_CODEC_ID_PNG || codec == AV_CODEC_ID_MJPEG || codec == AV_CODEC_ID_BMP;
}

// As an alpha or depth track is.
bool is_grey(const Candidate& candidate) {
  const AVPixFmtDescriptor* const pixels =
      av_pix_fmt_desc_get(static_cast<AVPixelFormat>(candidate.stream->codecpar->format));
  return pixels != nullptr && pixels->nb_components == 1;
}

// Keeps those with the highest rank.
template <class Rank>
void keep_best(std::vector<Candidate>& candidates, const Rank& rank) {
  const auto best = rank(*std::ranges::max_element(candidates, {}, rank));
  std::erase_if(candidates, [&](const Candidate& candidate) { return rank(candidate) < best; });
}

std::string list_streams(const std::vector<Candidate>& candidates) {
  std::vector<std::string> items;
  items.reserve(candidates.size());
  for (const auto& [stream, number, seconds] : candidates) {
    items.push_back(fmt::format("{} ({} {}x{}{})", number, avcodec_get_name(stream->codecpar->codec_id),
                                stream->codecpar->width, stream->codecpar->height,
                                seconds > 0 ? fmt::format(", {:.1f} s", seconds) : ""));
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

// More than one is left where they cannot be told apart.
std::vector<Candidate> main_streams(std::vector<Candidate> candidates) {
  const bool first_is_default = candidates.front().has(AV_DISPOSITION_DEFAULT);
  keep_best(candidates, [](const Candidate& one) { return !is_one_picture(one); });
  const double longest = std::ranges::max(candidates, {}, &Candidate::seconds).seconds;
  const auto is_short = [&](const Candidate& one) { return one.seconds > 0 && one.seconds < longest / 2; };
  // Posters and chapter pictures: few images, or images that tell nothing of their number.
  keep_best(candidates, [&](const Candidate& one) {
    constexpr double kLeastRate = 2;
    const double rate = av_q2d(one.stream->avg_frame_rate);
    return !has_image_codec(one) || (rate >= kLeastRate && !is_short(one));
  });
  std::vector<Candidate> largest = candidates;
  keep_best(largest, [](const Candidate& one) { return one.area(); });
  if (std::ranges::all_of(largest, is_short)) return candidates;
  std::erase_if(largest, is_short);
  // Muxers give the first stream the default flag unasked, and keep those of the files that they copy from.
  // So it counts only where the first has none, or among images.
  keep_best(largest, [first_is_default](const Candidate& one) {
    const bool chosen = one.has(AV_DISPOSITION_DEFAULT) && (!first_is_default || is_one_picture(one));
    return std::tuple(!is_grey(one), std::atoll(tag_of(*one.stream, "variant_bitrate")), chosen);
  });
  return largest;
}

Error no_video(std::span<AVStream* const> streams, const std::string& name) {
  std::vector<std::string> others;
  for (const AVStream* const stream : streams) {
    const AVMediaType type = stream->codecpar->codec_type;
    const char* const kind = type == AVMEDIA_TYPE_VIDEO ? "cover art" : av_get_media_type_string(type);
    if (kind != nullptr && std::ranges::count(others, kind) == 0) others.emplace_back(kind);
  }
  return {ErrorKind::input, fmt::format("{} has no video{}{}", name, others.empty() ? "" : ", only ",
                                        fmt::join(others, " and "))};
}

}  // namespace

StreamChoice choose_stream(const AVFormatContext& context, const Origin& origin) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
  for (const AVStreamGroup* const group : std::span(context.stream_groups, context.nb_stream_groups)) {
    if (group->type == AV_STREAM_GROUP_PARAMS_TILE_GRID) throw tiled_image_error(origin.name);
  }
#endif
  const std::span streams(context.streams, context.nb_streams);
  std::vector<Candidate> candidates;
  for (AVStream* const stream : streams) {
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO) continue;
    candidates.push_back({stream, static_cast<int>(candidates.size()), seconds_of(*stream)});
  }
  const bool several = candidates.size() > 1;
  if (const std::optional<int> wanted = origin.options.stream; wanted && !candidates.empty()) {
    if (*wanted < 0 || *wanted >= std::ssize(candidates)) {
      throw Error(ErrorKind::input, fmt::format("{} has no video stream {}, only {}", origin.name, *wanted,
                                                list_streams(candidates)));
    }
    return {candidates[*wanted].stream, several ? wanted : std::nullopt};
  }
  std::erase_if(candidates, [](const Candidate& one) {
    return one.has(AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS);
  });
  if (candidates.empty()) throw no_video(streams, origin.name);
  candidates = main_streams(std::move(candidates));
  if (candidates.size() > 1) {
    throw Error(ErrorKind::input,
                fmt::format("{} has video streams of which none is clearly the main one: {}; choose with "
                            "--stream_ref or --stream_dist",
                            origin.name, list_streams(candidates)));
  }
  return {candidates[0].stream, several ? std::optional(candidates[0].number) : std::nullopt};
}

}  // namespace acuity::libav

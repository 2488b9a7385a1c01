#include "input/libav/origin.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <utility>

#include "acuity/error.h"
#include "input/address.h"
#include "input/libav/boxes.h"
#include "input/libav/messages.h"

namespace acuity::libav {
namespace {

constexpr std::size_t kMostProbedBytes = 1 << 20;

const ListFormat& hls_format() { return *find_list_format("hls"); }

std::string in_quotes(const std::string& address) { return "'" + redacted(address) + "'"; }

const AVInputFormat* probe_format(InputFile& file, Certainty certainty) {
  const int least_score = certainty == Certainty::sure ? AVPROBE_SCORE_EXTENSION : AVPROBE_SCORE_RETRY;
  for (std::size_t wanted = 1 << 12;; wanted *= 4) {
    std::vector<std::uint8_t> bytes(wanted + AVPROBE_PADDING_SIZE);
    const std::size_t count = read_at(file, 0, bytes.data(), wanted);
    // FFmpeg would not know a playlist without its name, which is judged later.
    const bool playlist = std::memcmp(bytes.data(), "#EXTM3U", 7) == 0;
    const AVProbeData data{.filename = playlist ? "playlist.m3u8" : "",
                           .buf = bytes.data(),
                           .buf_size = static_cast<int>(count)};
    int score = 0;
    const AVInputFormat* const format = av_probe_input_format3(&data, 1, &score);
    const bool last_try = count < wanted || wanted >= kMostProbedBytes;
    if (format != nullptr && score >= least_score && (score > AVPROBE_SCORE_RETRY || last_try)) return format;
    if (last_try) return nullptr;
  }
}

// `origin` is the master playlist's.
void enter_variant(Origin& origin, const HlsVariants& variants) {
  const int count = static_cast<int>(variants.locations.size());
  const int chosen = std::exchange(origin.options.stream, std::nullopt).value_or(variants.best);
  if (chosen < 0 || chosen >= count) {
    throw Error(ErrorKind::input, fmt::format("{} has no video stream {}; its variants are 0 to {}",
                                              origin.name, chosen, count - 1));
  }
  if (count > 1) origin.variant = chosen;
  const std::string& location = variants.locations[chosen];
  hls_format().require_fit(location, in_quotes(location));
  origin.format = av_find_input_format("hls");
  origin.file = nullptr;
  origin.list.clear();
  origin.parts.clear();
  if (!scheme_of(location).empty()) {
    origin.address = location;
    return;
  }
  if (std::error_code ignored; !std::filesystem::is_regular_file(location, ignored)) {
    throw Error(ErrorKind::input,
                fmt::format("{} names '{}', which is missing or no regular file", origin.name, location));
  }
  origin.file = InputFile::open(location);
  origin.list = read_list(*origin.file);
  origin.parts = parts_of_list(origin.list, location);
  origin.parts.insert(origin.parts.begin(), location);
}

void read_local_list(Origin& origin, const ListFormat& format) {
  const std::string path = origin.path.value_or("");
  format.require_fit(path, origin.name);
  if (format.demuxer != "hls" && format.demuxer != "concat" && format.demuxer != "dash") return;
  origin.list = read_list(*origin.file);
  if (const HlsVariants variants = hls_variants(origin.list, path); !variants.locations.empty()) {
    enter_variant(origin, variants);
  } else {
    origin.parts = parts_of_list(origin.list, path);
  }
  // Without this tag FFmpeg takes the playlist for a live one: it starts near the end, and waits for more.
  if (format.demuxer == "hls" && origin.file) origin.list += "\n#EXT-X-ENDLIST\n";
}

}  // namespace

std::string Origin::allowed_protocols() const {
  std::string names = "file";
  for (const std::string& protocol : options.protocols) names += ',' + protocol;
  return names;
}

// FFmpeg applies this to the files that a list names, too.
std::string Origin::allowed_demuxers() const {
  const std::string location = file ? file->path().value_or("") : address;
  std::string names;
  void* cursor = nullptr;
  while (const AVInputFormat* const demuxer = av_demuxer_iterate(&cursor)) {
    const ListFormat* const kind = find_list_format(demuxer->name);
    // What a concat list names can be checked only on this machine.
    if (kind != nullptr && (!kind->fits(location) || (!file && kind->demuxer == "concat"))) continue;
    names += fmt::format("{}{}", names.empty() ? "" : ",", demuxer->name);
  }
  return names;
}

std::optional<Origin> origin_of_file(const std::shared_ptr<InputFile>& file, const OpenOptions& options,
                                     Certainty certainty) {
  Origin origin{.path = file->path(),
                .name = file->name(),
                .file = file,
                .format = probe_format(*file, certainty),
                .options = options};
  if (origin.format == nullptr) return std::nullopt;
  constexpr std::size_t kMostItemBytes = 1 << 16;
  if (std::string_view(origin.format->name).starts_with("mov,") &&
      is_tiled_image(bytes_at(*file, 0, kMostItemBytes)))
    throw tiled_image_error(origin.name);
  if (const ListFormat* const list = find_list_format(origin.format->name)) read_local_list(origin, *list);
  return origin;
}

Origin origin_of_address(const std::string& address, const OpenOptions& options) {
  Origin origin{
      .path = redacted(address), .name = in_quotes(address), .address = address, .options = options};
  if (!hls_format().fits(address)) return origin;
  if (const HlsVariants variants = fetch_variants(address, options); !variants.locations.empty())
    enter_variant(origin, variants);
  return origin;
}

Origin origin_of_images(const std::string& pattern, std::vector<std::string> images,
                        const OpenOptions& options) {
  const std::shared_ptr<InputFile> first = InputFile::open(images.at(0));
  const AVInputFormat* const format = probe_format(*first, Certainty::likely);
  const std::string_view name = format != nullptr ? format->name : "";
  if (!name.ends_with("_pipe") && name != "mjpeg") {
    throw Error(ErrorKind::input, fmt::format("{} is no image of a kind that makes a sequence, such as PNG, "
                                              "TIFF, DPX, JPEG or EXR",
                                              first->name()));
  }
  return {.path = pattern,
          .name = "'" + pattern + "'",
          .file = first,
          .format = format,
          .options = options,
          .parts = std::move(images),
          .is_sequence = true};
}

HlsVariants fetch_variants(const std::string& address, const OpenOptions& options) {
  const AVIOInterruptCB interrupt{
      [](void* flag) -> int { return flag != nullptr && *static_cast<const std::atomic<bool>*>(flag); },
      const_cast<std::atomic<bool>*>(options.cancel)};
  AVDictionary* settings = nullptr;
  av_dict_set(&settings, "protocol_whitelist", Origin{.options = options}.allowed_protocols().c_str(), 0);
  Messages messages;
  const Listening listening(messages);
  AVIOContext* io = nullptr;
  int code = avio_open2(&io, address.c_str(), AVIO_FLAG_READ, &interrupt, &settings);
  av_dict_free(&settings);
  const std::unique_ptr<AVIOContext, decltype(&avio_close)> closer(io, avio_close);
  std::string text;
  for (std::array<char, 4096> piece{}; code >= 0 && text.size() <= kMaxListBytes;) {
    code = avio_read(io, reinterpret_cast<std::uint8_t*>(piece.data()), piece.size());
    text.append(piece.data(), std::max(code, 0));
  }
  if (code != AVERROR_EOF) {
    throw Error(ErrorKind::input,
                fmt::format("cannot read {}: {}", in_quotes(address),
                            code < 0 ? messages.explain(code) : "it is beyond the limit for a playlist"));
  }
  // Links count from where a redirection has led.
  std::uint8_t* moved = nullptr;
  av_opt_get(io, "location", AV_OPT_SEARCH_CHILDREN, &moved);
  const std::unique_ptr<std::uint8_t, decltype(&av_free)> owner(moved, av_free);
  return hls_variants(text, moved != nullptr ? reinterpret_cast<const char*>(moved) : address.c_str());
}

Error tiled_image_error(const std::string& name) {
  return {ErrorKind::input,
          name + " is an image made of tiles, which cannot be scored; convert it to PNG or TIFF"};
}

std::size_t read_at(InputFile& file, std::int64_t offset, std::uint8_t* buffer, std::size_t count) {
  if (const std::optional<std::int64_t> size = file.size()) {
    count = std::min(count, static_cast<std::size_t>(std::max<std::int64_t>(*size - offset, 0)));
    std::span part(reinterpret_cast<std::byte*>(buffer), count);
    return count > 0 && file.read(offset, {&part, 1}) ? count : 0;
  }
  const std::string_view bytes = file.peek(offset, count);
  std::memcpy(buffer, bytes.data(), bytes.size());
  return bytes.size();
}

std::string bytes_at(InputFile& file, std::int64_t offset, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(read_at(file, offset, reinterpret_cast<std::uint8_t*>(bytes.data()), count));
  return bytes;
}

}  // namespace acuity::libav

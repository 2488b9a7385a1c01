#include "input/open_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "acuity/error.h"
#include "input/libav_module.h"
#include "input/planar_source.h"
#include "input/playlist.h"

namespace acuity {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kRawAdvice =
    "if it is raw video, give --width, --height, --pixel_format and --bitdepth";

class RawSource final : public PlanarSource {
 public:
  RawSource(std::shared_ptr<InputFile> input, const Format& format)
      : PlanarSource(std::move(input), {.format = format}, {.container = "raw"}) {
    // One program may feed both pipes, a frame to each in turn. It writes nothing to the second, whose
    // kind is yet to be told, until this one has taken a whole frame.
    if (!info().bytes) file().peek(0, static_cast<std::size_t>(layout().frame_bytes()));
  }

 private:
  std::optional<std::int64_t> find_pixels(std::int64_t offset) override {
    if (file().peek(offset, 1).empty()) return std::nullopt;
    return offset;
  }
};

// Beginnings that pictures do not have by chance. Knowing them here spares raw video the loading of libav.
bool starts_like_a_container(InputFile& file) {
  constexpr std::size_t kTsPacket = 188;
  const std::string start(file.peek(0, 12));
  const auto has = [&start](std::size_t offset, std::string_view text) {
    return start.size() >= offset && std::string_view(start).substr(offset).starts_with(text);
  };
  if (has(0, "\x47\x40\x00"sv) || has(0, "\x47\x40\x11"sv)) {
    const std::string_view packets = file.peek(0, 2 * kTsPacket + 1);
    return packets.size() > 2 * kTsPacket && packets[kTsPacket] == 0x47 && packets[2 * kTsPacket] == 0x47;
  }
  if (has(0, "RIFF")) return has(8, "AVI ") || has(8, "WEBP");
  if (has(0, "\0\0"sv) && (has(4, "ftyp") || has(4, "styp") || has(4, "moov") || has(4, "wide"))) return true;
  return std::ranges::any_of(
      std::array{"\x1a\x45\xdf\xa3"sv, "\x89PNG\r\n"sv, "DKIF\0\0"sv, "FLV\x01"sv, "OggS\0"sv, "nut/multi"sv,
                 "\x06\x0e\x2b\x34\x02\x05"sv, "#EXTM3U"sv, "ffconcat "sv},
      [&](std::string_view signature) { return has(0, signature); });
}

bool divides(const Format& format, std::int64_t bytes) {
  return bytes % PlanarLayout{.format = format}.frame_bytes() == 0;
}

// The given size in other layouts and depths, then common sizes in the given ones.
std::vector<std::string> fitting_formats(const Format& given, std::int64_t bytes) {
  constexpr std::array<std::pair<int, int>, 20> kCommonSizes{
      {{7680, 4320}, {4096, 2160}, {3840, 2160}, {2560, 1440}, {2048, 1080}, {1920, 1080}, {1080, 1920},
       {1280, 720},  {1024, 576},  {960, 540},   {854, 480},   {832, 480},   {720, 576},   {720, 480},
       {640, 480},   {640, 360},   {576, 324},   {480, 270},   {384, 288},   {352, 288}}};
  std::vector<std::string> fitting;
  const auto consider = [&](const Format& format) {
    if (divides(format, bytes)) fitting.push_back(to_string(format));
  };
  for (const Chroma chroma : {Chroma::yuv420, Chroma::yuv422, Chroma::yuv444}) {
    for (const int bits : {8, std::max(given.bits, 10)}) consider({given.width, given.height, bits, chroma});
  }
  for (const auto& [width, height] : kCommonSizes) consider({width, height, given.bits, given.chroma});
  return fitting;
}

std::unique_ptr<Source> open_by_content(const std::shared_ptr<InputFile>& file, const OpenOptions& options,
                                        const WarningSink& warn) {
  const std::string_view start = file->peek(0, kY4mSignature.size());
  if (start == kY4mSignature) return open_y4m(file, warn);
  if (start.empty() && !options.raw_format) throw Error(ErrorKind::input, file->name() + " is empty");

  const bool certain = starts_like_a_container(*file);
  if (certain || !options.raw_format) {
    const std::string purpose = certain
                                    ? fmt::format("decoding {}", file->name())
                                    : fmt::format("{} is not Y4M; {}. Decoding it", file->name(), kRawAdvice);
    if (auto source = require_libav(purpose).open_file(file, options, Certainty::likely, warn)) return source;
    if (certain) throw Error(ErrorKind::input, file->name() + " is damaged: its format cannot be told");
    throw Error(ErrorKind::input, fmt::format("{} is not Y4M, nor a container or image that FFmpeg knows; {}",
                                              file->name(), kRawAdvice));
  }
  try {
    validate(*options.raw_format);
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("cannot read {}: {}", file->name(), error.what()));
  }
  const std::optional<std::int64_t> bytes = file->size();
  if (bytes && !divides(*options.raw_format, *bytes) && find_libav() != nullptr) {
    try {
      if (auto source = find_libav()->open_file(file, options, Certainty::sure, warn)) return source;
    } catch (const Error&) {
      // Samples that only looked like a header.
    }
  }
  return std::make_unique<RawSource>(file, *options.raw_format);
}

// Empty for all but a regular file with the extension of a list.
std::string text_of_local_list(const std::string& path) {
  std::error_code ignored;
  const bool named_as_list =
      std::ranges::any_of(list_formats(), [&](const ListFormat& list) { return list.fits(path); });
  if (!named_as_list || !std::filesystem::is_regular_file(path, ignored)) return {};
  const std::unique_ptr<InputFile> file = InputFile::open(path);
  return file->size() <= static_cast<std::int64_t>(kMaxListBytes) ? read_list(*file) : std::string();
}

}  // namespace

std::unique_ptr<Source> open_source(std::unique_ptr<InputFile> file, const OpenOptions& options,
                                    const WarningSink& warn) {
  std::unique_ptr<Source> source = open_by_content(std::move(file), options, warn);
  const SourceInfo& info = source->info();
  if (!info.is_decoded() && options.stream.value_or(0) != 0) {
    throw Error(ErrorKind::input,
                fmt::format("{} has no video stream {}, only stream 0", info.name, *options.stream));
  }
  if (options.raw_format && info.container == "y4m" && *options.raw_format != info.format) {
    warn(fmt::format("{} is Y4M, so it is read as {} and not as {}", info.name, to_string(info.format),
                     to_string(*options.raw_format)));
  }
  return source;
}

bool is_address(const std::string& path, const OpenOptions& options) {
  const std::string protocol(scheme_of(path));
  if (std::error_code ignored; protocol.empty() || std::filesystem::exists(path, ignored)) return false;
  if (std::ranges::count(options.protocols, protocol) > 0) return true;
  throw Error(ErrorKind::input, fmt::format("'{}' is no local file, and --allow_protocols does not name {}",
                                            redacted(path), protocol));
}

std::unique_ptr<Source> open_address(const std::string& address, const OpenOptions& options,
                                     const WarningSink& warn) {
  return require_libav(fmt::format("opening '{}'", redacted(address))).open_address(address, options, warn);
}

std::vector<std::string> local_files_of(const std::string& path) {
  if (is_image_pattern(path)) return files_matching(path);
  try {
    return parts_of_list(text_of_local_list(path), path);
  } catch (const Error&) {
    return {};  // opening the input gives the reason
  }
}

std::vector<Variant> variants_of(const std::string& path, const OpenOptions& options) {
  if (!find_list_format("hls")->fits(path)) return {};
  const std::vector<std::string> locations =
      is_address(path, options)
          ? require_libav(fmt::format("opening '{}'", redacted(path))).variants_at(path, options)
          : hls_variants(text_of_local_list(path), path).locations;
  std::vector<Variant> variants;
  for (const std::string& location : locations) {
    // A variant must be a playlist. Opened through its master, anything else is refused.
    const bool playlist = find_list_format("hls")->fits(location);
    variants.push_back(playlist ? Variant{location} : Variant{path, static_cast<int>(variants.size())});
  }
  return variants;
}

UnreadInput::UnreadInput(const std::optional<std::string>& path, OpenOptions options,
                         const std::atomic<bool>* cancel)
    : options_(std::move(options)) {
  if (cancel != nullptr) options_.cancel = cancel;
  if (path && is_address(*path, options_)) {
    location_ = *path;
  } else if (path && is_image_pattern(*path)) {
    location_ = *path;
    images_ = image_sequence(*path);
  } else {
    file_ = path ? InputFile::open(*path) : InputFile::standard_input();
    file_->stop_waiting_on(options_.cancel);
  }
}

void UnreadInput::require_own_pipe(const UnreadInput& other) const {
  if (!file_ || !other.file_ || !file_->shares_pipe_with(*other.file_)) return;
  throw Error(ErrorKind::usage,
              fmt::format("two inputs come from one pipe, {}; each needs its own", other.file_->name()));
}

void UnreadInput::start_opening() {
  opening_ = std::async(std::launch::async, [this] {
    return open_now([this](const std::string& text) { warnings_.push_back(text); });
  });
}

std::unique_ptr<Source> UnreadInput::open(const WarningSink& warn) {
  if (!opening_.valid()) return open_now(warn);
  std::unique_ptr<Source> source = opening_.get();
  for (const std::string& text : warnings_) warn(text);
  return source;
}

std::unique_ptr<Source> UnreadInput::open_now(const WarningSink& warn) {
  if (file_) return open_source(std::move(file_), options_, warn);
  if (images_.empty()) return open_address(location_, options_, warn);
  return require_libav(fmt::format("decoding '{}'", location_))
      .open_images(location_, images_, options_, warn);
}

std::string raw_size_problem(const SourceInfo& info) {
  if (info.container != "raw" || !info.bytes || divides(info.format, *info.bytes)) return {};
  const std::vector<std::string> fitting = fitting_formats(info.format, *info.bytes);
  return fmt::format("the {} bytes of {} are {:.2f} frames of {}; {}", *info.bytes, info.name,
                     static_cast<double>(*info.bytes) /
                         static_cast<double>(PlanarLayout{.format = info.format}.frame_bytes()),
                     to_string(info.format),
                     fitting.empty() ? "no common format would fit"
                                     : fmt::format("these would fit: {}", fmt::join(fitting, ", ")));
}

}  // namespace acuity

#include "input/playlist.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <set>

#include "acuity/error.h"
#include "input/address.h"

namespace acuity {
namespace {

constexpr std::array<ListFormat, 9> kListFormats{{{"hls", "an HLS playlist", "m3u8 m3u"},
                                                  {"concat", "a concat list", "ffconcat ffcat concat txt"},
                                                  {"dash", "a DASH manifest", "mpd"},
                                                  {"imf", "an IMF playlist", "xml"},
                                                  {"sdp", "a session description", "sdp"},
                                                  {"mlv", "a Magic Lantern video", "mlv"},
                                                  {"vobsub", "a VobSub index", "idx"},
                                                  {"avisynth", "an AviSynth script", "avs"},
                                                  {"vapoursynth", "a VapourSynth script", "vpy"}}};
constexpr std::string_view kHlsSignature = "#EXTM3U";
constexpr std::string_view kConcatSignature = "ffconcat version 1.0";

// Without blanks at their ends, and without empty ones.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    std::string_view piece = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    piece = piece.substr(0, piece.find_last_not_of(" \t") + 1);
    if (!piece.empty()) pieces.push_back(piece.substr(piece.find_first_not_of(" \t")));
  }
  return pieces;
}

std::vector<std::string_view> list_lines(std::string_view text) { return split_at(text, {"\r\n\0", 3}); }

// The value of NAME in an HLS tag such as #TAG:NAME=1,OTHER="a,b". Empty if it has none.
std::string_view hls_attribute(std::string_view tag, std::string_view name) {
  for (const char before : {':', ',', ' '}) {
    const std::size_t at = tag.find(fmt::format("{}{}=", before, name));
    if (at == std::string_view::npos) continue;
    const std::string_view value = tag.substr(at + name.size() + 2);
    return value.starts_with('"') ? value.substr(1, value.find('"', 1) - 1)
                                  : value.substr(0, value.find(','));
  }
  return {};
}

double leading_number(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return static_cast<double>(number);
}

bool is_sound_or_text(std::string_view codec) {
  return std::ranges::any_of(std::array{"mp4a", "ac-3", "ec-3", "ac-4", "opus", "Opus", "flac", "fLaC",
                                        "alac", "mp3", "mha1", "mhm1", "dts", "wvtt", "stpp"},
                             [&](const char* start) { return codec.starts_with(start); });
}

// Whether a name fits a DASH template such as "chunk-$Number%05d$.m4s", whose fields may hold anything.
bool fits_template(std::string_view name, std::string_view pattern) {
  for (bool first = true;; first = false) {
    const std::size_t field = pattern.find('$');
    const std::string_view fixed = pattern.substr(0, field);
    if (field == std::string_view::npos) return first ? name == fixed : name.ends_with(fixed);
    const std::size_t at = name.find(fixed);
    const std::size_t field_end = pattern.find('$', field + 1);
    if (at == std::string_view::npos || (first && at != 0) || field_end == std::string_view::npos)
      return false;
    name.remove_prefix(at + fixed.size());
    pattern.remove_prefix(field_end + 1);
  }
}

class PartCollector {
 public:
  void read(std::string_view text, const std::string& path, int depth = 0) {
    constexpr int kMostNesting = 8;
    if (depth > kMostNesting) {
      throw Error(ErrorKind::input,
                  fmt::format("'{}' is a list within more than {} others", path, kMostNesting));
    }
    if (text.starts_with(kHlsSignature)) {
      read_hls(text, path, depth);
    } else if (text.starts_with(kConcatSignature)) {
      read_concat(text, path, depth);
    } else if (text.find("<MPD") != std::string_view::npos) {
      read_dash(text, path);
    }
  }

  std::vector<std::string> parts;

 private:
  // False unless it is a local file, and new. One that is missing is reported when its turn comes.
  bool add(std::string path) {
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored) || !known_.insert(path).second) return false;
    if (!std::filesystem::is_regular_file(path, ignored)) {
      throw Error(ErrorKind::input, fmt::format("a list names '{}', which is no regular file", path));
    }
    parts.push_back(std::move(path));
    return true;
  }

  void add_maybe_list(const std::string& path, int depth) {
    if (!add(path)) return;
    const std::unique_ptr<InputFile> file = InputFile::open(path);
    const std::string_view start = file->peek(0, kConcatSignature.size());
    if (start != kConcatSignature && !start.starts_with(kHlsSignature)) return;
    find_list_format(start == kConcatSignature ? "concat" : "hls")->require_fit(path, file->name());
    read(read_list(*file), path, depth + 1);
  }

  void read_hls(std::string_view text, const std::string& path, int depth) {
    if (const HlsVariants variants = hls_variants(text, path); !variants.locations.empty()) {
      return add_maybe_list(variants.locations[variants.best], depth);
    }
    for (const std::string_view line : list_lines(text)) {
      std::string_view link = line.starts_with('#') ? hls_attribute(line, "URI") : line;
      if (link.starts_with("file:")) link.remove_prefix(link.starts_with("file://") ? 7 : 5);
      if (!link.empty()) add(resolve_link(path, link));
    }
  }

  // FFmpeg takes only letters, digits and _-./ in these names, so quotes and escapes change nothing.
  void read_concat(std::string_view text, const std::string& path, int depth) {
    for (const std::string_view line : list_lines(text)) {
      const std::vector<std::string_view> words = split_at(line, " \t");
      if (words.size() < 2 || words[0] != "file") continue;
      std::string link(words[1]);
      std::erase_if(link, [](char letter) { return letter == '\'' || letter == '\\'; });
      add_maybe_list(resolve_link(path, link), depth);
    }
  }

  // The files in and below the manifest's folder that one of its links or templates fits.
  void read_dash(std::string_view text, const std::string& path) {
    namespace fs = std::filesystem;
    std::set<std::string> patterns;
    const std::vector<std::string_view> pieces = split_at(text, "<>\"'\r\n");
    for (std::size_t i = 1; i < pieces.size(); ++i) {
      for (const char* const before : {"media=", "initialization=", "sourceURL=", "BaseURL"}) {
        if (pieces[i - 1].ends_with(before) && !pieces[i - 1].starts_with('/'))
          patterns.insert(fs::path(pieces[i]).filename().string());
      }
    }
    const fs::path folder = fs::path(path).parent_path();
    std::set<std::string> found;
    std::error_code failure;
    for (fs::recursive_directory_iterator
             entry(folder / ".", fs::directory_options::skip_permission_denied, failure),
         end;
         !failure && entry != end; entry.increment(failure)) {
      constexpr int kMostFolders = 3;
      if (entry.depth() >= kMostFolders) entry.disable_recursion_pending();
      const std::string name = entry->path().filename().string();
      if (std::error_code ignored;
          !entry->is_directory(ignored) && std::ranges::any_of(patterns, [&](const std::string& pattern) {
            return fits_template(name, pattern);
          }))
        found.insert((folder / entry->path().lexically_relative(folder / ".")).string());
    }
    for (const std::string& part : found) add(part);
  }

  std::set<std::string> known_;
};

}  // namespace

bool ListFormat::fits(std::string_view location) const {
  return std::ranges::count(split_at(extensions, " "), extension_of(location)) > 0;
}

void ListFormat::require_fit(std::string_view location, std::string_view name) const {
  if (fits(location)) return;
  throw Error(
      ErrorKind::input,
      fmt::format("{} is {}, which names other files, and so is read only under a name that ends in .{}",
                  name, title, extensions.substr(0, extensions.find(' '))));
}

std::span<const ListFormat> list_formats() { return kListFormats; }

const ListFormat* find_list_format(std::string_view demuxer) {
  for (const ListFormat& format : kListFormats) {
    if (format.demuxer == demuxer) return &format;
  }
  return nullptr;
}

std::string read_list(InputFile& file) {
  const std::string_view text = file.peek(0, kMaxListBytes + 1);
  if (text.size() <= kMaxListBytes) return std::string(text);
  throw Error(ErrorKind::input,
              fmt::format("{} is a list beyond the limit of {} MiB", file.name(), kMaxListBytes >> 20));
}

HlsVariants hls_variants(std::string_view text, std::string_view location) {
  if (!text.starts_with(kHlsSignature)) return {};
  HlsVariants variants;
  std::set<std::string_view> links;  // one stream is listed again for each group of audio
  std::pair<double, double> best{-1, 0};
  const bool some_have_sizes = text.find("RESOLUTION=") != std::string_view::npos;
  std::string_view tag;
  for (const std::string_view line : list_lines(text)) {
    if (line.starts_with("#EXT-X-STREAM-INF:")) tag = line;
    if (line.starts_with('#') || tag.empty()) continue;
    const std::string_view size = hls_attribute(tag, "RESOLUTION");
    const std::vector<std::string_view> codecs = split_at(hls_attribute(tag, "CODECS"), ",");
    const bool video =
        !size.empty() || (codecs.empty() ? !some_have_sizes : !std::ranges::all_of(codecs, is_sound_or_text));
    const std::pair rank(leading_number(size) * leading_number(size.substr(size.find('x') + 1)),
                         leading_number(hls_attribute(tag, "BANDWIDTH")));
    tag = {};
    if (!video || !links.insert(line).second) continue;
    if (rank > best) {
      best = rank;
      variants.best = static_cast<int>(variants.locations.size());
    }
    variants.locations.push_back(resolve_link(location, line));
  }
  return variants;
}

std::vector<std::string> parts_of_list(std::string_view text, const std::string& path) {
  PartCollector collector;
  collector.read(text, path);
  return std::move(collector.parts);
}

}  // namespace acuity

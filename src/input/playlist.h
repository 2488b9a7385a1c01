// Inputs that name other files: HLS playlists, DASH manifests, FFmpeg's concat lists, and patterns of images.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "input/input_file.h"

namespace acuity {

// A demuxer that opens further files. It is used only under its own extensions, so that a few lines of text
// cannot pose as an encode and have the source scored in its place.
struct ListFormat {
  std::string_view demuxer;     // FFmpeg's name
  std::string_view title;       // for messages
  std::string_view extensions;  // separated by spaces

  [[nodiscard]] bool fits(std::string_view location) const;
  // Throws ErrorKind::input unless the path or address fits. `name` is for the message.
  void require_fit(std::string_view location, std::string_view name) const;
};

[[nodiscard]] std::span<const ListFormat> list_formats();
// Null for other demuxers.
[[nodiscard]] const ListFormat* find_list_format(std::string_view demuxer);

inline constexpr std::size_t kMaxListBytes = std::size_t{32} << 20;
// Throws ErrorKind::input beyond that limit.
[[nodiscard]] std::string read_list(InputFile& file);

// The video variants of an HLS master playlist. Another text has none.
struct HlsVariants {
  std::vector<std::string> locations;  // in the playlist's order
  int best = 0;                        // the largest, and of those the one with the highest bandwidth
};
[[nodiscard]] HlsVariants hls_variants(std::string_view text, std::string_view location);

// The local files that are read through the list with this text, also those in further lists. Of a master
// playlist they are the best variant's. Throws ErrorKind::input for a further list under a wrong extension,
// and for a pipe or a device, which FFmpeg would wait for beyond any cancelling.
[[nodiscard]] std::vector<std::string> parts_of_list(std::string_view text, const std::string& path);

// Sequences of images that are named by a pattern, such as "frames/%04d.png".
// Whether the file name holds one %d or %0Nd, and no file has this very path.
[[nodiscard]] bool is_image_pattern(const std::string& path);

// The files that match, in the order of their numbers.
[[nodiscard]] std::vector<std::string> files_matching(const std::string& pattern);

// The same, but throws ErrorKind::input if there is none, or a number between the first and the last is
// missing.
[[nodiscard]] std::vector<std::string> image_sequence(const std::string& pattern);

}  // namespace acuity

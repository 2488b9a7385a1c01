// The values of flags that have a syntax of their own. Each parser throws ErrorKind::usage.
#pragma once

#include <string_view>

#include "run/request.h"

namespace acuity {

// The first colon that is not a drive's, as in C:\model.json or path=C:/model.json on Windows.
[[nodiscard]] std::size_t find_separating_colon(std::string_view text);

// item[:item...]. A path may hold colons: it runs as far as it names a file, or else up to the next item.
[[nodiscard]] ModelRequest parse_model_string(std::string_view text, std::vector<std::string>& warnings);

// name[=option=value[:option=value...]]
[[nodiscard]] FeatureRequest parse_feature_string(std::string_view text);

[[nodiscard]] FrameRange parse_range(std::string_view text);
// FIRST:END, with times that have units. None for a range of frames.
[[nodiscard]] std::optional<TimeRange> parse_time_range(std::string_view text);
// WIDTHxHEIGHT, or a name such as 1080p or 4k.
[[nodiscard]] DisplaySize parse_display(std::string_view text);
// WIDTH:HEIGHT:LEFT:TOP, as FFmpeg's cropdetect prints it.
[[nodiscard]] Area parse_crop(std::string_view text);
// Such as 1.5s, 500ms, 2min, 1h, 1:30 or 0:01:30.5. None for any other text, a bare number too.
[[nodiscard]] std::optional<double> parse_time(std::string_view text);
// Such a time, or a bare number of seconds.
[[nodiscard]] double parse_duration(std::string_view text);
// Frames, or a time.
[[nodiscard]] Offset parse_offset(std::string_view text);
[[nodiscard]] double parse_sync_window(std::string_view text);
[[nodiscard]] Precision parse_precision(std::string_view text);
[[nodiscard]] double parse_frame_rate(std::string_view text);
[[nodiscard]] OutputPath parse_output(const std::string& text);

}  // namespace acuity

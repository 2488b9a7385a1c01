#include "run/request_strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "core/spelling.h"
#include "core/text.h"

namespace acuity {
namespace {

constexpr std::array<std::string_view, 6> kModelKeys{
    "version", "path", "name", "disable_clip", "enable_transform", "disable_transform"};
constexpr std::size_t kMaxColonsInPath = 16;
constexpr double kFastestRate = 10'000;

struct Item {
  std::string_view key;
  std::optional<std::string_view> value;

  explicit Item(std::string_view text) : key(text.substr(0, text.find('='))) {
    if (key.size() < text.size()) value = text.substr(key.size() + 1);
  }

  [[nodiscard]] bool is_overload() const { return value && key.find('.') != std::string_view::npos; }
};

std::vector<std::string_view> split_at_colons(std::string_view text) {
  std::vector<std::string_view> pieces;
  for (std::size_t colon = 0; colon != std::string_view::npos;) {
    colon = find_separating_colon(text);
    pieces.push_back(text.substr(0, colon));
    text.remove_prefix(std::min(pieces.back().size() + 1, text.size()));
  }
  return pieces;
}

std::string join_path(std::span<const std::string_view> pieces) {
  return fmt::format("{}", fmt::join(pieces, ":")).substr(std::string_view("path=").size());
}

// How many of `pieces`, the first of which starts with "path=", make up the path.
std::size_t count_path_pieces(std::span<const std::string_view> pieces) {
  for (std::size_t count = std::min(pieces.size(), kMaxColonsInPath + 1); count > 0; --count) {
    std::error_code error;
    const auto status = std::filesystem::status(join_path(pieces.first(count)), error);
    if (std::filesystem::exists(status) && !std::filesystem::is_directory(status)) return count;
  }
  // No such file. Take what the user probably meant, for the message that says so.
  const auto next_item = std::find_if(pieces.begin() + 1, pieces.end(), [](std::string_view piece) {
    const Item item(piece);
    return piece.empty() || item.value || std::ranges::count(kModelKeys, item.key) > 0;
  });
  return static_cast<std::size_t>(next_item - pieces.begin());
}

void apply_item(const Item& item, ModelRequest& model, std::vector<std::string>& warnings) {
  const auto text = [&item] {
    if (!item.value || item.value->empty()) {
      throw Error(ErrorKind::usage, fmt::format("'{}' needs a value", item.key));
    }
    return std::string(*item.value);
  };
  const auto flag = [&item, &warnings] {
    const std::string_view value = item.value.value_or("true");
    if (value != "true" && value != "false") {
      warnings.push_back(fmt::format("{}={} counts as false; only 'true' turns it on", item.key, value));
    }
    return value == "true";
  };
  ModelSettings& settings = model.settings;
  if (item.key == "version") {
    model.version = text();
  } else if (item.key == "path") {
    model.path = text();
  } else if (item.key == "name") {
    settings.name = text();
  } else if (item.key == "disable_clip") {
    settings.disable_clip = flag();
  } else if (item.key == "enable_transform") {
    settings.enable_transform = flag();
  } else if (item.key == "disable_transform") {
    settings.disable_transform = flag();
  } else if (item.is_overload()) {
    const std::size_t dot = item.key.find('.');
    settings.overloads[std::string(item.key.substr(0, dot))][std::string(item.key.substr(dot + 1))] = text();
  } else if (item.key.empty()) {
    throw Error(ErrorKind::usage, "an item is empty");
  } else if (item.key.find('.') != std::string_view::npos) {
    throw Error(ErrorKind::usage, fmt::format("'{0}' has no '='; write version={0}, path={0} or "
                                              "METRIC.OPTION=VALUE",
                                              item.key));
  } else {
    throw Error(ErrorKind::usage,
                fmt::format("there is no item '{}'; {}", item.key, spelling_hint(item.key, kModelKeys)));
  }
}

// Decimal, since 0100 in a range or a size is meant as a hundred.
std::optional<std::int64_t> parse_decimal(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || value < 0) return std::nullopt;
  return value;
}

}  // namespace

std::size_t find_separating_colon(std::string_view text) {
  const std::size_t colon = text.find(':');
  const bool after_one_letter = colon == 1 || (colon > 1 && colon < text.size() && text[colon - 2] == '=');
  const std::string_view root = after_one_letter ? text.substr(colon - 1, 3) : "";
  const bool is_drive =
      (root.ends_with('/') || root.ends_with('\\')) && std::filesystem::path(root).has_root_name();
  return is_drive ? text.find(':', colon + 1) : colon;
}

ModelRequest parse_model_string(std::string_view text, std::vector<std::string>& warnings) {
  ModelRequest model;
  const std::vector<std::string_view> all_pieces = split_at_colons(text);
  for (std::span<const std::string_view> pieces = all_pieces; !pieces.empty();) {
    const std::size_t count = pieces.front().starts_with("path=") ? count_path_pieces(pieces) : 1;
    const std::string item = fmt::format("{}", fmt::join(pieces.first(count), ":"));
    apply_item(Item(item), model, warnings);
    pieces = pieces.subspan(count);
  }
  if (model.version.empty() && model.path.empty()) {
    throw Error(ErrorKind::usage, "a model needs version=NAME or path=FILE");
  }
  return model;
}

FeatureRequest parse_feature_string(std::string_view text) {
  const Item whole(text);
  if (whole.key.empty()) throw Error(ErrorKind::usage, "the metric's name is missing");
  if (whole.key == "name" || whole.key.find(':') != std::string_view::npos) {
    throw Error(ErrorKind::usage, "write METRIC or METRIC=OPTION=VALUE:OPTION=VALUE");
  }
  FeatureRequest feature{.name = std::string(whole.key)};
  if (!whole.value) return feature;
  for (const std::string_view piece : split_at_colons(*whole.value)) {
    const Item item(piece);
    if (item.key.empty()) throw Error(ErrorKind::usage, "an option's name is missing");
    if (!item.value || item.value->empty()) {
      throw Error(ErrorKind::usage, fmt::format("the option '{}' needs a value", item.key));
    }
    feature.options[std::string(item.key)] = *item.value;
  }
  return feature;
}

FrameRange parse_range(std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto bound = [](std::string_view part, std::int64_t usual) {
    return part.empty() ? usual : parse_decimal(part).value_or(-1);
  };
  const FrameRange whole;
  const FrameRange range{bound(text.substr(0, colon), whole.first), bound(text.substr(colon + 1), whole.end)};
  if (colon == std::string::npos || range.first < 0 || range.end <= range.first) {
    throw Error(ErrorKind::usage,
                "it must be FIRST:END, such as 100:200, 100: or 10s:20s, with END after FIRST");
  }
  return range;
}

std::optional<double> parse_time(std::string_view text) {
  constexpr double kLongestTime = 1e9;
  constexpr std::array<std::pair<std::string_view, double>, 6> kUnits{
      {{"ms", 0.001}, {"s", 1}, {"sec", 1}, {"m", 60}, {"min", 60}, {"h", 3600}}};
  double seconds = NAN;
  for (const auto& [unit, length] : kUnits) {
    if (!text.ends_with(unit)) continue;
    if (const auto count = parse_number(text.substr(0, text.size() - unit.size()))) seconds = *count * length;
  }
  const bool negative = text.starts_with('-');
  if (const auto parts = split_at_colons(text.substr(negative ? 1 : 0));
      parts.size() == 2 || parts.size() == 3) {
    seconds = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const double part = parse_exactly<double>(parts[i]).value_or(NAN);
      seconds = part >= 0 && (i == 0 || part < 60) ? 60 * seconds + (negative ? -part : part) : NAN;
    }
  }
  return std::abs(seconds) <= kLongestTime ? std::optional(seconds) : std::nullopt;
}

double parse_duration(std::string_view text) {
  const double seconds = parse_time(text).value_or(parse_number(text).value_or(NAN));
  if (!(seconds > 0 && std::isfinite(seconds)))
    throw Error(ErrorKind::usage, "it must be a time, such as 30s or 2min");
  return seconds;
}

std::optional<TimeRange> parse_time_range(std::string_view text) {
  const std::vector<std::string_view> parts = split_at_colons(text);
  if (parts.size() != 2) return std::nullopt;
  const bool from_start = parts[0].empty() || parts[0] == "0";
  const std::optional<double> first = from_start ? 0 : parse_time(parts[0]);
  const std::optional<double> end = parse_time(parts[1]);
  if (!first || *first < 0 || (end ? *end <= *first : from_start || !parts[1].empty())) return std::nullopt;
  return TimeRange{*first, end};
}

DisplaySize parse_display(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, DisplaySize>, 12> kNames{{{"240p", {426, 240}},
                                                                             {"360p", {640, 360}},
                                                                             {"480p", {854, 480}},
                                                                             {"540p", {960, 540}},
                                                                             {"720p", {1280, 720}},
                                                                             {"1080p", {1920, 1080}},
                                                                             {"1440p", {2560, 1440}},
                                                                             {"2160p", {3840, 2160}},
                                                                             {"4320p", {7680, 4320}},
                                                                             {"4k", {3840, 2160}},
                                                                             {"uhd", {3840, 2160}},
                                                                             {"8k", {7680, 4320}}}};
  for (const auto& [name, size] : kNames) {
    if (name == lower_case(std::string(text))) return size;
  }
  const std::size_t cross = text.find_first_of("xX");
  const std::int64_t width = parse_decimal(text.substr(0, cross)).value_or(0);
  const std::int64_t height = parse_decimal(text.substr(cross + 1)).value_or(0);
  if (cross == std::string::npos || std::min(width, height) < 1 || std::max(width, height) > kMaxSide) {
    throw Error(
        ErrorKind::usage,
        fmt::format("it must be WIDTHxHEIGHT, such as 1920x1080, each 1 to {}, or a name such as 1080p or 4k",
                    kMaxSide));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Area parse_crop(std::string_view text) {
  std::vector<int> parts;
  for (const std::string_view piece : split_at_colons(text.substr(text.starts_with("crop=") ? 5 : 0))) {
    parts.push_back(
        static_cast<int>(std::min<std::int64_t>(parse_decimal(piece).value_or(-1), kMaxSide + 1)));
  }
  if (parts.size() != 4 || std::ranges::min(parts) < 0 || std::min(parts[0], parts[1]) < 2) {
    throw Error(ErrorKind::usage, "it must be WIDTH:HEIGHT:LEFT:TOP, such as 1920:800:0:140");
  }
  return {parts[2], parts[3], parts[0], parts[1]};
}

Offset parse_offset(std::string_view text) {
  constexpr double kMostOffset = 1e9;
  if (const std::optional<double> seconds = parse_time(text)) return {*seconds, true};
  const double amount = parse_number(text).value_or(NAN);
  if (!(std::abs(amount) <= kMostOffset) || amount != std::trunc(amount)) {
    throw Error(ErrorKind::usage, "it must be whole frames, such as 48 or -1, or seconds, such as 1.5s");
  }
  return {amount, false};
}

double parse_sync_window(std::string_view text) {
  constexpr int kLongestWindow = 600;
  const double seconds = parse_time(text).value_or(parse_number(text).value_or(-1));
  if (!(seconds >= 0 && seconds <= kLongestWindow))
    throw Error(ErrorKind::usage, fmt::format("it must be 0 to {} seconds", kLongestWindow));
  return seconds;
}

Precision parse_precision(std::string_view text) {
  if (text == "legacy") return std::nullopt;
  if (text == "max" || text == "full") return kFullPrecision;
  for (int digits = 1; digits <= kFullPrecision; ++digits) {
    if (text == std::to_string(digits)) return digits;
  }
  throw Error(ErrorKind::usage, "it must be 1 to 17, max, full or legacy");
}

double parse_frame_rate(std::string_view text) {
  const std::size_t slash = text.find('/');
  const double rate = parse_number(text.substr(0, slash)).value_or(0) /
                      (slash == std::string::npos ? 1 : parse_number(text.substr(slash + 1)).value_or(0));
  if (!(rate >= 1 / kFastestRate && rate <= kFastestRate)) {
    throw Error(ErrorKind::usage, "it must be frames per second, such as 25 or 24000/1001");
  }
  return rate;
}

// "--jsonl -o log.jsonl" must not write a file named "-o".
OutputPath parse_output(const std::string& text) {
  if (text.empty() || (text.size() > 1 && text[0] == '-')) {
    throw Error(ErrorKind::usage, "it must be a file's name, or - for standard output");
  }
  return {text == "-" ? std::nullopt : std::optional(text)};
}

}  // namespace acuity

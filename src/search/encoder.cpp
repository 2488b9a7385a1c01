#include "search/encoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

namespace acuity::search {
namespace {

struct KnownEncoder {
  std::string_view name;
  std::string_view option;
  double lowest;
  double highest;
  double usual;  // these two as in CrfScale, but as CRFs
  double doubling;
  bool takes_fractions;
  bool has_default_bitrate;  // which would cap the quality
};

// At 0 x264 is lossless, which most of its profiles refuse, and SVT-AV1 and NVENC ignore the option.
constexpr std::array<KnownEncoder, 9> kEncoders{{
    {"libx264", "-crf", 1, 51, 22, 4.2, true, false},
    {"h264", "-crf", 1, 51, 22, 4.2, true, false},
    {"libx265", "-crf", 0, 51, 22, 4.5, true, false},
    {"libsvtav1", "-crf", 1, 63, 32, 12, false, false},
    {"libaom-av1", "-crf", 0, 63, 30, 12, false, true},
    {"libvpx-vp9", "-crf", 0, 63, 30, 11, false, true},
    {"h264_nvenc", "-cq", 1, 51, 27, 4.5, true, true},
    {"hevc_nvenc", "-cq", 1, 51, 28, 4.5, true, true},
    {"av1_nvenc", "-cq", 1, 63, 34, 6, true, true},
}};

// FFmpeg's usual options that take no value.
constexpr std::array<std::string_view, 12> kSwitches{"-an",       "-dn",      "-sn",     "-vn",
                                                     "-y",        "-n",       "-stats",  "-nostats",
                                                     "-shortest", "-nostdin", "-copyts", "-hide_banner"};

Error bad_encoder(const std::string& message) { return {ErrorKind::usage, message}; }

bool is_option(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && std::isalpha(static_cast<unsigned char>(word[1])) != 0;
}

// "-crf" for "-crf" and "-crf:v:0". Empty for the options of audio and subtitles.
std::string_view video_option(std::string_view word) {
  const std::size_t colon = word.find(':');
  const bool other = colon != std::string_view::npos && word.find_first_of("asd", colon) == colon + 1;
  return other ? std::string_view() : word.substr(0, colon);
}

// FFmpeg would take any other word for a file to write, and give it the options before it.
std::vector<std::pair<std::string, std::string>> options_among(std::span<const std::string> words) {
  std::vector<std::pair<std::string, std::string>> options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!is_option(word) || word == "-i") {
      throw bad_encoder(fmt::format(
          "'{}' is no option of the encoder; after -- give neither input nor output, which --keep names",
          word));
    }
    if (word.find(' ') != std::string::npos)
      throw bad_encoder(fmt::format("'{}' is one argument; leave out its quotes", word));
    const bool has_value =
        std::ranges::count(kSwitches, word) == 0 && i + 1 < words.size() && !is_option(words[i + 1]);
    options.emplace_back(word, has_value ? words[++i] : "");
  }
  return options;
}

CrfScale scale_of(const SearchOptions& options, const std::string& name, const KnownEncoder* known) {
  const double step = options.crf_step;
  if (known != nullptr && !known->takes_fractions && step != std::trunc(step))
    throw bad_encoder(fmt::format("{} takes only whole CRFs, so --crf_step cannot be {}", name, step));
  const double lowest = options.crf_min.value_or(known != nullptr ? known->lowest : 0);
  const double highest = options.crf_max.value_or(known != nullptr ? known->highest : 0);
  constexpr double kRounding = 1e-9;
  const CrfScale scale{.step = step,
                       .lowest = static_cast<int>(std::ceil(lowest / step - kRounding)),
                       .highest = static_cast<int>(std::floor(highest / step + kRounding)),
                       .usual = (known != nullptr ? known->usual : lowest + 0.4 * (highest - lowest)) / step,
                       .doubling = (known != nullptr ? known->doubling : (highest - lowest) / 8) / step};
  if (scale.lowest > scale.highest)
    throw bad_encoder(fmt::format("no multiple of {} lies from {} to {}", step, lowest, highest));
  return scale;
}

}  // namespace

double CrfScale::crf_at(int steps) const { return std::round(steps * step * 1000) / 1000; }

Encoder::Encoder(const SearchOptions& options)
    : arguments_(options.encoder), given_(options_among(options.encoder)), option_(options.crf_option) {
  for (const auto& [option, value] : given_) {
    const std::string_view name = video_option(option);
    if (name == "-c" || name == "-codec" || name == "-vcodec") name_ = value;
  }
  if (name_.empty()) {
    name_ = kEncoders.front().name;
    arguments_.insert(arguments_.begin(), {"-c:v", name_});
  }
  if (!option_.empty() && !option_.starts_with('-')) option_.insert(0, 1, '-');
  const KnownEncoder* known = std::ranges::find(kEncoders, name_, &KnownEncoder::name);
  if (known == kEncoders.end() || (!option_.empty() && option_ != known->option)) known = nullptr;
  if (known == nullptr && (option_.empty() || !options.crf_min || !options.crf_max)) {
    throw bad_encoder(fmt::format(
        "the quality option of '{}' or its range is not known; give --crf_option, --crf_min and --crf_max",
        name_));
  }
  if (known != nullptr) option_ = known->option;
  scale_ = scale_of(options, name_, known);

  const std::string key = fmt::format(
      ":{}=", video_option(option_).substr(std::min<std::size_t>(1, video_option(option_).size())));
  for (const auto& [option, value] : given_) {
    const bool in_list = (option.ends_with("params") || option.ends_with("opts")) &&
                         (':' + value).find(key) != std::string::npos;
    if (in_list || video_option(option) == video_option(option_))
      throw bad_encoder(
          fmt::format("the search sets {}, so leave it out of '{} {}'", option_, option, value));
  }
  if (known != nullptr && known->has_default_bitrate && !has_option("-b"))
    arguments_.insert(arguments_.end(), {"-b:v", "0"});
}

bool Encoder::has_option(std::string_view name) const {
  return std::ranges::any_of(given_, [name](const auto& given) { return video_option(given.first) == name; });
}

std::vector<std::string> Encoder::arguments(double crf) const {
  std::vector<std::string> arguments = arguments_;
  arguments.insert(arguments.end(), {option_, fmt::format("{}", crf)});
  return arguments;
}

}  // namespace acuity::search

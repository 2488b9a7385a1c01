#include "run/flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <sstream>

#include "run/presets.h"
#include "run/request_strings.h"
#include "run/result_flags.h"

namespace acuity {
namespace {

using Value = const std::string&;

constexpr int kMaxThreads = 1024;

// A C integer literal modulo 2^32, as in libvmaf, whose users write `--cpumask -1`.
std::uint32_t parse_uint(Value text) {
  char* end = nullptr;
  errno = 0;
  const unsigned long long value = std::strtoull(text.c_str(), &end, 0);
  if (text.empty() || end != text.c_str() + text.size() || errno != 0) {
    throw Error(ErrorKind::usage, "it must be a whole number");
  }
  return static_cast<std::uint32_t>(value);
}

int parse_clamped(Value text, int lowest, int highest) {
  return static_cast<int>(std::clamp<std::int64_t>(parse_uint(text), lowest, highest));
}

int parse_within(Value text, int lowest, int highest) {
  const std::int64_t value = parse_uint(text);
  if (value < lowest || value > highest) {
    throw Error(ErrorKind::usage, fmt::format("it must be {} to {}", lowest, highest));
  }
  return static_cast<int>(value);
}

Chroma parse_chroma(Value text) {
  if (text == "420") return Chroma::yuv420;
  if (text == "422") return Chroma::yuv422;
  if (text == "444") return Chroma::yuv444;
  if (text == "400") return Chroma::grey;
  throw Error(ErrorKind::usage, "it must be 420, 422, 444 or 400");
}

Precision parse_precision(Value text) {
  if (text == "legacy") return std::nullopt;
  if (text == "max" || text == "full") return kFullPrecision;
  for (int digits = 1; digits <= kFullPrecision; ++digits) {
    if (text == std::to_string(digits)) return digits;
  }
  throw Error(ErrorKind::usage, "it must be 1 to 17, max, full or legacy");
}

void set_backend(Draft& draft, Value text) {
  const std::optional<Backend> backend = parse_backend(text);
  if (!backend) throw Error(ErrorKind::usage, "it must be auto, cpu, cuda, vulkan, hip or sycl");
  draft.request.comparison.settings.backend = *backend;
}

void set_frame_limit(Draft& draft, Value text) {
  const std::uint32_t limit = parse_uint(text);
  draft.request.comparison.frame_limit = limit == 0 ? std::nullopt : std::optional<std::int64_t>(limit);
}

// Decimal, since 0100 in a range or a size is meant as a hundred.
std::optional<std::int64_t> parse_decimal(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || value < 0) return std::nullopt;
  return value;
}

void set_range(Draft& draft, Value text) {
  const std::size_t colon = text.find(':');
  const auto bound = [](Value part, std::int64_t usual) {
    return part.empty() ? usual : parse_decimal(part).value_or(-1);
  };
  const FrameRange whole;
  const FrameRange range{bound(text.substr(0, colon), whole.first), bound(text.substr(colon + 1), whole.end)};
  if (colon == std::string::npos || range.first < 0 || range.end <= range.first) {
    throw Error(ErrorKind::usage, "it must be FIRST:END, such as 100:200 or 100:, with END after FIRST");
  }
  draft.range = draft.request.comparison.settings.range = range;
}

void set_display(Draft& draft, Value text) {
  const std::size_t cross = text.find_first_of("xX");
  const std::int64_t width = parse_decimal(text.substr(0, cross)).value_or(0);
  const std::int64_t height = parse_decimal(text.substr(cross + 1)).value_or(0);
  if (cross == std::string::npos || std::min(width, height) < 1 || std::max(width, height) > kMaxSide) {
    throw Error(ErrorKind::usage,
                fmt::format("it must be WIDTHxHEIGHT, such as 1920x1080, each 1 to {}", kMaxSide));
  }
  draft.request.comparison.matching.display = {static_cast<int>(width), static_cast<int>(height)};
}

// The place of `text` among `words`.
int parse_choice(Value text, std::span<const std::string_view> words) {
  const auto word = std::ranges::find(words, text);
  if (word == words.end())
    throw Error(ErrorKind::usage, fmt::format("it must be one of {}", fmt::join(words, ", ")));
  return static_cast<int>(word - words.begin());
}

constexpr std::array<std::string_view, 3> kPairByWords{"auto", "frame", "time"};
constexpr std::array<std::string_view, 3> kAlignWords{"off", "warn", "auto"};

void add_protocols(Draft& draft, Value text) {
  std::istringstream list(text);
  for (std::string name; std::getline(list, name, ',');)
    draft.request.comparison.open.protocols.push_back(name);
}

template <LogFormat format>
void set_log_format(Draft& draft, Value /*none*/) {
  draft.log_format = format;
}

template <Action action>
void set_action(Draft& draft, Value /*none*/) {
  draft.request.action = action;
}

template <Backend backend>
void forbid(Draft& draft, Value /*none*/) {
  draft.forbidden_backends.insert(backend);
}

template <Backend backend>
void name_device(Draft& draft, Value index) {
  draft.named_devices[backend] = parse_within(index, 0, INT_MAX);
}

constexpr bool kAddition = false;  // for Flag::in_libvmaf

constexpr std::array kInputFlags{
    Flag{"reference", 'r', "FILE", "the original video: a container, an image, Y4M\nor raw; a file or a pipe",
         [](Draft& d, Value v) { d.reference = v; }},
    Flag{"distorted", 'd', "FILE", "the video to judge",
         [](Draft& d, Value v) { d.distorted = d.every_distorted.emplace_back(v); }},
    Flag{"width", 'w', "N", "of raw video",
         [](Draft& d, Value v) { d.width = parse_within(v, 1, kMaxSide); }},
    Flag{"height", 'h', "N", "of raw video",
         [](Draft& d, Value v) { d.height = parse_within(v, 1, kMaxSide); }},
    Flag{"pixel_format", 'p', "FORMAT", "of raw video: 420, 422, 444, or 400 for grey",
         [](Draft& d, Value v) { d.chroma = parse_chroma(v); }},
    Flag{"bitdepth", 'b', "N", "of raw video: 8 to 16",
         [](Draft& d, Value v) { d.bits = parse_within(v, 8, 16); }},
    Flag{"frame_skip_ref", 0, "N", "drop the reference's first N frames",
         [](Draft& d, Value v) { d.request.comparison.reference.skipped_frames = parse_uint(v); }},
    Flag{"frame_skip_dist", 0, "N", "drop the distorted video's first N frames",
         [](Draft& d, Value v) { d.distorted_skipped = parse_uint(v); }},
    Flag{"frame_cnt", 0, "N", "stop after N frames", set_frame_limit},
    Flag{"subsample", 0, "N", "score every Nth frame",
         [](Draft& d, Value v) { d.request.comparison.settings.subsample = parse_clamped(v, 1, INT_MAX); }},
    Flag{"frames", 0, "FIRST:END", "score only these frames, END excluded, exactly\nas the whole run would",
         set_range, kAddition},
    Flag{"allow_protocols", 0, "LIST", "also open addresses, such as with https,tls,tcp", add_protocols,
         kAddition},
};

constexpr std::array kMatchingFlags{
    Flag{"display", 0, "WxH", "score at this size, not at the reference's", set_display, kAddition},
    Flag{"scaler", 0, "NAME", "bicubic (the default), bilinear, lanczos,\nspline, area or neighbor",
         [](Draft& d, Value v) {
           d.request.comparison.matching.scaler = kScalers.at(parse_choice(v, kScalers));
         },
         kAddition},
    Flag{"score_bitdepth", 0, "N", "score at N bits or more; 10 suits VMAF v1",
         [](Draft& d, Value v) { d.request.comparison.matching.least_bits = parse_within(v, 8, 16); },
         kAddition},
    Flag{"pair_by", 0, "RULE", "frame, time, or auto (the default): by time if\nthe frame rates differ",
         [](Draft& d, Value v) {
           d.request.comparison.pair_by = static_cast<PairBy>(parse_choice(v, kPairByWords));
         },
         kAddition},
    Flag{"align", 0, "MODE",
         "on an offset, dropped or repeated frames: warn\n(the default), auto (follow them), or off",
         [](Draft& d, Value v) {
           d.request.comparison.align = static_cast<Align>(parse_choice(v, kAlignWords));
         },
         kAddition},
    Flag{"strict", 0, "", "make every warning an error",
         [](Draft& d, Value) { d.request.comparison.strict = true; }, kAddition},
};

constexpr std::array kScoreFlags{
    Flag{"model", 'm', "MODEL",
         "version=NAME (default vmaf_v0.6.1) or path=FILE,\n"
         "then any of :name=NAME :disable_clip\n"
         ":enable_transform :disable_transform\n"
         ":METRIC.OPTION=VALUE; may be repeated",
         [](Draft& d, Value v) {
           d.request.comparison.models.push_back(parse_model_string(v, d.request.comparison.warnings));
         }},
    Flag{
        "feature", 0, "FEATURE", "METRIC[=OPTION=VALUE[:OPTION=VALUE...]];\nmay be repeated",
        [](Draft& d, Value v) { d.request.comparison.settings.features.push_back(parse_feature_string(v)); }},
    Flag{"aom_ctc", 0, "VERSION", "AOM's common test conditions: v1.0 to v7.0",
         [](Draft& d, Value v) { add_aom_ctc(v, d.request.comparison); }},
    Flag{"nflx_ctc", 0, "VERSION", "Netflix's common test conditions: v1.0",
         [](Draft& d, Value v) { add_nflx_ctc(v, d.request.comparison); }},
    Flag{"no_prediction", 'n', "", "features only: no default model, no model scores",
         [](Draft& d, Value) { d.request.comparison.settings.predict = false; }},
};

constexpr std::array kOutputFlags{
    Flag{"output", 'o', "FILE",
         "write a log of every frame's scores; for several\nencodes, {name} stands for each one's name",
         [](Draft& d, Value v) { d.output = v; }},
    Flag{"xml", 0, "", "log as XML", set_log_format<LogFormat::xml>},
    Flag{"json", 0, "", "log as JSON", set_log_format<LogFormat::json>},
    Flag{"csv", 0, "", "log as CSV", set_log_format<LogFormat::csv>},
    Flag{"sub", 0, "", "log as MicroDVD subtitles", set_log_format<LogFormat::sub>},
    Flag{"precision", 0, "DIGITS",
         "1 to 17 significant digits, max (17), or legacy\n(six decimals, the default)",
         [](Draft& d, Value v) { d.request.precision = parse_precision(v); }, kAddition},
    Flag{"quiet", 'q', "", "print only scores, and with --output nothing",
         [](Draft& d, Value) { d.request.quiet = true; }},
};

constexpr std::array kProcessorFlags{
    Flag{"backend", 0, "NAME", "auto (the default), cpu, cuda, vulkan, hip or sycl", set_backend, kAddition},
    Flag{"device", 0, "N", "the back end's device; see --list_devices",
         [](Draft& d, Value v) { d.request.comparison.settings.device = parse_within(v, 0, INT_MAX); },
         kAddition},
    Flag{"vulkan_device", 0, "N", "short for --backend vulkan --device N", name_device<Backend::vulkan>,
         kAddition},
    Flag{"hip_device", 0, "N", "the same for hip", name_device<Backend::hip>, kAddition},
    Flag{"sycl_device", 0, "N", "the same for sycl", name_device<Backend::sycl>, kAddition},
    Flag{"threads", 0, "N", "default: all allowed cores",
         [](Draft& d, Value v) { d.request.comparison.settings.threads = parse_clamped(v, 1, kMaxThreads); }},
    Flag{"cpumask", 0, "BITS",
         "turn instruction sets off: 1 SSE2 or NEON,\n2 SSSE3, 4 SSE4.1, 8 AVX2, 16 AVX-512,\n32 AVX-512 "
         "ICL, -1 all",
         [](Draft& d, Value v) { d.request.comparison.settings.cpu_mask = parse_uint(v); }},
    Flag{"gpumask", 0, "BITS", "if not 0, auto means the CPU",
         [](Draft& d, Value v) { d.gpu_masked = parse_uint(v) != 0; }},
    Flag{"no_cuda", 0, "", "forbid CUDA; auto then means the CPU", forbid<Backend::cuda>, kAddition},
    Flag{"no_vulkan", 0, "", "forbid Vulkan; auto then means the CPU", forbid<Backend::vulkan>, kAddition},
    Flag{"", 'c', "ANY", "ignored, as in libvmaf", [](Draft&, Value) {}},
};

constexpr std::array kInformationFlags{
    Flag{"list_devices", 0, "", "list the processors that can do the scoring",
         set_action<Action::list_devices>, kAddition},
    Flag{"list_features", 0, "", "list the metrics and their options", set_action<Action::list_features>,
         kAddition},
    Flag{"list_models", 0, "", "list the built-in models", set_action<Action::list_models>, kAddition},
    Flag{"version", 'v', "", "print the version", set_action<Action::version>},
    Flag{"help", 0, "", "print this text", set_action<Action::help>, kAddition},
};

constexpr std::array kGroups{FlagGroup{"Input", kInputFlags},
                             FlagGroup{"Matching", kMatchingFlags},
                             FlagGroup{"Scores", kScoreFlags},
                             FlagGroup{"Output", kOutputFlags},
                             FlagGroup{"Results", kResultFlags},
                             FlagGroup{"Processors", kProcessorFlags},
                             FlagGroup{"Information", kInformationFlags}};

}  // namespace

std::span<const FlagGroup> flag_groups() { return kGroups; }

}  // namespace acuity

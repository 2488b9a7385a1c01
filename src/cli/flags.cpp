#include "cli/flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "cli/presets.h"
#include "cli/request_strings.h"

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
  draft.request.settings.backend = *backend;
}

void set_frame_limit(Draft& draft, Value text) {
  const std::uint32_t limit = parse_uint(text);
  draft.request.inputs.frame_limit = limit == 0 ? std::nullopt : std::optional<std::int64_t>(limit);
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
    Flag{"reference", 'r', "FILE", "the original video: Y4M or raw, a file or a pipe",
         [](Draft& d, Value v) { d.reference = v; }},
    Flag{"distorted", 'd', "FILE", "the video to judge", [](Draft& d, Value v) { d.distorted = v; }},
    Flag{"width", 'w', "N", "of raw video",
         [](Draft& d, Value v) { d.width = parse_within(v, 1, kMaxSide); }},
    Flag{"height", 'h', "N", "of raw video",
         [](Draft& d, Value v) { d.height = parse_within(v, 1, kMaxSide); }},
    Flag{"pixel_format", 'p', "FORMAT", "of raw video: 420, 422, 444, or 400 for grey",
         [](Draft& d, Value v) { d.chroma = parse_chroma(v); }},
    Flag{"bitdepth", 'b', "N", "of raw video: 8 to 16",
         [](Draft& d, Value v) { d.bits = parse_within(v, 8, 16); }},
    Flag{"frame_skip_ref", 0, "N", "drop the reference's first N frames",
         [](Draft& d, Value v) { d.request.inputs.reference.skipped_frames = parse_uint(v); }},
    Flag{"frame_skip_dist", 0, "N", "drop the distorted video's first N frames",
         [](Draft& d, Value v) { d.request.inputs.distorted.skipped_frames = parse_uint(v); }},
    Flag{"frame_cnt", 0, "N", "stop after N frames", set_frame_limit},
    Flag{"subsample", 0, "N", "score every Nth frame",
         [](Draft& d, Value v) { d.request.settings.subsample = parse_clamped(v, 1, INT_MAX); }},
};

constexpr std::array kScoreFlags{
    Flag{"model", 'm', "MODEL",
         "version=NAME (default vmaf_v0.6.1) or path=FILE,\n"
         "then any of :name=NAME :disable_clip\n"
         ":enable_transform :disable_transform\n"
         ":METRIC.OPTION=VALUE; may be repeated",
         [](Draft& d, Value v) { d.request.models.push_back(parse_model_string(v, d.request.warnings)); }},
    Flag{"feature", 0, "FEATURE", "METRIC[=OPTION=VALUE[:OPTION=VALUE...]];\nmay be repeated",
         [](Draft& d, Value v) { d.request.settings.features.push_back(parse_feature_string(v)); }},
    Flag{"aom_ctc", 0, "VERSION", "AOM's common test conditions: v1.0 to v7.0",
         [](Draft& d, Value v) { add_aom_ctc(v, d.request); }},
    Flag{"nflx_ctc", 0, "VERSION", "Netflix's common test conditions: v1.0",
         [](Draft& d, Value v) { add_nflx_ctc(v, d.request); }},
    Flag{"no_prediction", 'n', "", "features only: no default model, no model scores",
         [](Draft& d, Value) { d.request.settings.predict = false; }},
};

constexpr std::array kOutputFlags{
    Flag{"output", 'o', "FILE", "write a log of every frame's scores",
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
         [](Draft& d, Value v) { d.request.settings.device = parse_within(v, 0, INT_MAX); }, kAddition},
    Flag{"vulkan_device", 0, "N", "short for --backend vulkan --device N", name_device<Backend::vulkan>,
         kAddition},
    Flag{"hip_device", 0, "N", "the same for hip", name_device<Backend::hip>, kAddition},
    Flag{"sycl_device", 0, "N", "the same for sycl", name_device<Backend::sycl>, kAddition},
    Flag{"threads", 0, "N", "default: all allowed cores",
         [](Draft& d, Value v) { d.request.settings.threads = parse_clamped(v, 1, kMaxThreads); }},
    Flag{"cpumask", 0, "BITS",
         "turn instruction sets off: 1 SSE2 or NEON,\n2 SSSE3, 4 SSE4.1, 8 AVX2, 16 AVX-512,\n32 AVX-512 "
         "ICL, -1 all",
         [](Draft& d, Value v) { d.request.settings.cpu_mask = parse_uint(v); }},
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

constexpr std::array kGroups{FlagGroup{"Input", kInputFlags}, FlagGroup{"Scores", kScoreFlags},
                             FlagGroup{"Output", kOutputFlags}, FlagGroup{"Processors", kProcessorFlags},
                             FlagGroup{"Information", kInformationFlags}};

}  // namespace

std::span<const FlagGroup> flag_groups() { return kGroups; }

}  // namespace acuity

// A new flag is one entry here. One that Python takes also needs its typed keyword in
// python/acuity/options.py.
#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "results/findings.h"
#include "run/flags.h"
#include "run/presets.h"
#include "run/request_strings.h"
#include "run/shorthand.h"

namespace acuity {
namespace {
namespace table {  // keeps these short names from the folder's other files

using Kind = FlagType::Kind;
using Value = const FlagValue&;
using Words = std::vector<std::string_view>;

constexpr int kMaxThreads = 1024;
constexpr unsigned kEncoding = kSearch | kBdrate;

FlagType toggle() { return {}; }
FlagType file() { return {Kind::file, "FILE"}; }
FlagType integer(std::int64_t lowest = 0, std::int64_t highest = UINT32_MAX) {
  return {Kind::integer, "N", lowest, highest};
}
FlagType mask() { return {Kind::integer, "BITS", INT32_MIN, INT32_MAX}; }
FlagType count(int most) { return {Kind::count, "N", 0, most}; }
FlagType number(std::string_view argument, int lowest, int highest) {
  return {Kind::number, argument, lowest, highest};
}
FlagType choice(std::string_view argument, Words words) {
  return {.kind = Kind::choice, .argument = argument, .words = std::move(words)};
}
FlagType text(std::string_view argument, Words offered = {}) {
  return {.kind = Kind::text, .argument = argument, .words = std::move(offered)};
}
FlagType list_of(FlagType type) {
  type.list = true;
  return type;
}
FlagType repeatable(FlagType type, std::vector<std::string> (*more_words)() = nullptr) {
  type.repeatable = true;
  type.more_words = more_words;
  return type;
}

ComparisonRequest& comparison(Draft& draft) { return draft.request.comparison; }
Settings& settings(Draft& draft) { return draft.request.comparison.settings; }
PairingRules& rules(Draft& draft) { return draft.request.comparison.pairing; }
ResultRequest& results(Draft& draft) { return draft.request.results; }

std::vector<std::string> model_words() {
  std::vector<std::string> words;
  for (const BuiltinModelInfo& model : list_models()) words.push_back("version=" + model.version);
  return words;
}

std::vector<std::string> feature_words() {
  std::vector<std::string> words;
  for (const FeatureInfo& feature : list_features()) words.push_back(feature.name);
  return words;
}

void add_percentile(Draft& draft, Value percent) {
  std::vector<double>& percentiles = comparison(draft).statistics.percentiles;
  if (!std::exchange(draft.has_percentiles, true)) percentiles.clear();
  if (std::ranges::count(percentiles, percent.number) == 0) percentiles.push_back(std::abs(percent.number));
  results(draft).statistics_asked = true;
}

template <LogFormat format>
void log_as(Draft& draft, Value /*none*/) {
  draft.log_format = format;
}

template <Action action>
void ask_for(Draft& draft, Value /*none*/) {
  draft.request.action = action;
}

std::vector<Flag> input() {
  constexpr unsigned kVideo = kLibvmaf | kReport | kCheck | kEncoding;
  return {
      {"reference", 'r', file(), kVideo,
       "the original video: a container, an image, Y4M or raw; a file or a pipe",
       [](Draft& d, Value v) { d.reference = v.text; }},
      {"distorted", 'd', file(), kVideo & ~kEncoding, "the video to judge",
       [](Draft& d, Value v) { d.distorted.push_back(v.text); }},
      {"width", 'w', integer(1, kMaxSide), kVideo | kFiles, "of raw video",
       [](Draft& d, Value v) { d.width = v.integer; }},
      {"height", 'h', integer(1, kMaxSide), kVideo | kFiles, "of raw video",
       [](Draft& d, Value v) { d.height = v.integer; }},
      {"width_ref", 0, integer(1, kMaxSide), kFiles, "of a raw reference, in place of --width",
       [](Draft& d, Value v) { d.own_widths[0] = v.integer; }},
      {"height_ref", 0, integer(1, kMaxSide), kFiles, "likewise, in place of --height",
       [](Draft& d, Value v) { d.own_heights[0] = v.integer; }},
      {"width_dist", 0, integer(1, kMaxSide), kFiles, "of each raw encode, in place of --width",
       [](Draft& d, Value v) { d.own_widths[1] = v.integer; }},
      {"height_dist", 0, integer(1, kMaxSide), kFiles, "likewise, in place of --height",
       [](Draft& d, Value v) { d.own_heights[1] = v.integer; }},
      {"pixel_format", 'p', choice("FORMAT", {"420", "422", "444", "400"}), kVideo | kFiles,
       "of raw video: {} (grey)",
       [](Draft& d, Value v) {
         d.chroma = std::array{Chroma::yuv420, Chroma::yuv422, Chroma::yuv444, Chroma::grey}.at(v.integer);
       }},
      {"bitdepth", 'b', integer(8, 16), kVideo | kArrays, "of raw video: {}",
       [](Draft& d, Value v) { d.bits = v.integer; }},
      {"frame_skip_ref", 0, integer(), kLibvmaf | kFiles | kBdrate, "drop the reference's first N frames",
       [](Draft& d, Value v) { comparison(d).reference.skipped_frames = v.integer; }},
      {"frame_skip_dist", 0, integer(), kLibvmaf | kFiles | kBdrate,
       "drop the distorted video's first N frames",
       [](Draft& d, Value v) { d.distorted_skipped = v.integer; }},
      {"frame_cnt", 0, integer(), kLibvmaf | kCheck | kFiles | kBdrate, "stop after N frames",
       [](Draft& d, Value v) {
         comparison(d).frame_limit = v.integer > 0 ? std::optional(v.integer) : std::nullopt;
       }},
      {"subsample", 0, integer(), kLibvmaf | kArrays | kEncoding, "score every Nth frame",
       [](Draft& d, Value v) { settings(d).subsample = std::clamp<std::int64_t>(v.integer, 1, INT_MAX); }},
      {"frames", 0, text("FIRST:END"), kMerge | kFiles | kBdrate,
       "score only these frames, END excluded, exactly as the whole run would; also as times, 10s:20s",
       [](Draft& d, Value v) {
         d.time_range = parse_time_range(v.text);
         if (!d.time_range) d.range = settings(d).range = parse_range(v.text);
       }},
      {"decode", 0, choice("WHERE", {"auto", "hardware", "software"}), kFiles | kEncoding,
       "{}: whether the GPU decodes what it can; auto takes NVDEC, hardware also Vulkan Video",
       [](Draft& d, Value v) { comparison(d).decode = static_cast<Decode>(v.integer); }},
      {"decoders", 0, integer(0, 64), kFiles | kEncoding,
       "at most N side by side on each file; default 0: as many as pay",
       [](Draft& d, Value v) { comparison(d).decoders = v.integer; }},
      {"allow_protocols", 0, list_of(text("LIST")), kFiles | kEncoding,
       "also open addresses, such as with https,tls,tcp",
       [](Draft& d, Value v) {
         if (!v.text.empty()) comparison(d).open.protocols.push_back(v.text);
       }},
  };
}

// The words of a choice stand in the order of their enumeration.
std::vector<Flag> matching() {
  return {
      {"display", 0, text("WxH", {"720p", "1080p", "2160p"}), kFiles,
       "score at this size, such as 1080p, and not at the reference's",
       [](Draft& d, Value v) { comparison(d).matching.display = parse_display(v.text); }},
      {"scaler", 0, choice("NAME", {kScalers.begin(), kScalers.end()}), kFiles,
       "{}; the first is the default", [](Draft& d, Value v) { comparison(d).matching.scaler = v.text; }},
      {"score_bitdepth", 0, integer(8, 16), kFiles, "score at N bits or more; 10 suits VMAF v1",
       [](Draft& d, Value v) { comparison(d).matching.least_bits = v.integer; }},
      {"strict", 0, toggle(), kFiles, "make every warning an error",
       [](Draft& d, Value) { comparison(d).strict = true; }},
  };
}

std::vector<Flag> pairing() {
  return {
      {"as_is", 0, toggle(), kFiles,
       "correct nothing: pair the frames in order, and match only size, depth, layout and tagged range",
       [](Draft& d, Value) { d.as_is = true; }},
      {"align", 0, choice("MODE", {"off", "warn", "auto"}), kFiles,
       "on an offset, dropped or repeated frames: {}; auto, the default, follows them",
       [](Draft& d, Value v) { d.align = static_cast<Align>(v.integer); }},
      {"pair_by", 0, choice("RULE", {"auto", "frame", "time"}), kFiles,
       "{}; auto, the default, pairs by time if the frame rates differ",
       [](Draft& d, Value v) { rules(d).pair_by = static_cast<PairBy>(v.integer); }},
      {"offset", 0, text("TIME"), kFiles,
       "the encode starts so far into the reference, in frames or as 1.5s; negative if it starts earlier",
       [](Draft& d, Value v) { rules(d).offset = parse_offset(v.text); }},
      {"sync_window", 0, text("SECONDS"), kFiles, "search so far for an offset (60)",
       [](Draft& d, Value v) { rules(d).sync_window = parse_sync_window(v.text); }},
      {"stream_ref", 0, integer(0, INT_MAX), kFiles, "score this video stream of the reference, from 0",
       [](Draft& d, Value v) { comparison(d).reference.stream = v.integer; }},
      {"stream_dist", 0, integer(0, INT_MAX), kFiles, "the same for each encode",
       [](Draft& d, Value v) { d.distorted_stream = v.integer; }},
      {"crop_ref", 0, text("W:H:X:Y"), kFiles, "score only this area of the reference",
       [](Draft& d, Value v) { rules(d).reference.crop = parse_crop(v.text); }},
      {"crop_dist", 0, text("W:H:X:Y"), kFiles, "the same for each encode",
       [](Draft& d, Value v) { rules(d).encode.crop = parse_crop(v.text); }},
      {"deinterlace", 0, choice("FILTER", {kDeinterlaceNames.begin(), kDeinterlaceNames.end()}), kFiles,
       "make frames of the reference's fields so: {}; by default as the encode did",
       [](Draft& d, Value v) { rules(d).deinterlace = static_cast<Deinterlace>(v.integer); }},
  };
}

template <auto side, auto part>
void state_colour(Draft& draft, Value name) {
  auto& property = (rules(draft).*side).colour.*part;
  const auto stated = parse_colour<std::remove_reference_t<decltype(property)>>(name.text);
  if (!stated)
    throw Error(ErrorKind::usage, "it is none of FFmpeg's names for that; --help lists the usual ones");
  property = *stated;
}

std::vector<Flag> colour() {
  constexpr auto kReference = &PairingRules::reference;
  constexpr auto kEncode = &PairingRules::encode;
  const FlagType range = text("RANGE", {"limited", "full"});
  const FlagType matrix = text("MATRIX", {"bt709", "bt601", "bt2020nc", "ictcp"});
  const FlagType primaries = text("NAME", {"bt709", "bt2020", "smpte432"});
  const FlagType transfer = text("NAME", {"bt709", "pq", "hlg"});
  constexpr std::string_view kSame = "the same for each encode";
  return {
      {"color_range_ref", 0, range, kArrays, "the reference's, whatever its tag and pictures say: {}",
       state_colour<kReference, &Colour::range>},
      {"color_range_dist", 0, range, kArrays, kSame, state_colour<kEncode, &Colour::range>},
      {"color_matrix_ref", 0, matrix, kArrays, "likewise, such as {}",
       state_colour<kReference, &Colour::matrix>},
      {"color_matrix_dist", 0, matrix, kArrays, kSame, state_colour<kEncode, &Colour::matrix>},
      {"color_primaries_ref", 0, primaries, kArrays, "likewise, such as {}",
       state_colour<kReference, &Colour::primaries>},
      {"color_primaries_dist", 0, primaries, kArrays, kSame, state_colour<kEncode, &Colour::primaries>},
      {"color_trc_ref", 0, transfer, kArrays, "the transfer, likewise, such as {}",
       state_colour<kReference, &Colour::transfer>},
      {"color_trc_dist", 0, transfer, kArrays, kSame, state_colour<kEncode, &Colour::transfer>},
  };
}

std::vector<Flag> scores() {
  constexpr unsigned kScores = kLibvmaf | kArrays;
  return {
      {"model", 'm', repeatable(text("MODEL"), model_words), kScores,
       "a version (default vmaf_v0.6.1, and for HDR hdr_vmaf_v1.1.8_3d0h), neg, 4k, v1, a file, version=NAME "
       "or path=FILE, then any of "
       ":name=NAME :disable_clip "
       ":enable_transform :disable_transform :METRIC.OPTION=VALUE",
       [](Draft& d, Value v) { add_model(v.text, d); }},
      {"feature", 0, repeatable(text("FEATURE"), feature_words), kScores,
       "METRIC[=OPTION=VALUE[:OPTION=VALUE...]]", [](Draft& d, Value v) { add_features(v.text, d); }},
      {"aom_ctc", 0, text("VERSION", {kAomVersions.begin(), kAomVersions.end()}), kScores,
       "AOM's common test conditions: {}",
       [](Draft& d, Value v) {
         add_aom_ctc(v.text, comparison(d));
         d.as_is = true;
       }},
      {"nflx_ctc", 0, text("VERSION", {kNflxVersion}), kScores, "Netflix's common test conditions: {}",
       [](Draft& d, Value v) {
         add_nflx_ctc(v.text, comparison(d));
         d.as_is = true;
       }},
      {"no_prediction", 'n', toggle(), kScores, "features only: no default model, no model scores",
       [](Draft& d, Value) { settings(d).predict = false; }},
  };
}

std::vector<Flag> output() {
  constexpr unsigned kLog = kLibvmaf | kMerge;
  return {
      {"output", 'o', file(), kLog | kReport | kEncoding,
       "write a log of every frame's scores, or the report to a .html; {name} and {dir} stand for each "
       "encode's name and folder",
       [](Draft& d, Value v) { d.output = v.text; }},
      {"xml", 0, toggle(), kLog, "log as XML", log_as<LogFormat::xml>},
      {"json", 0, toggle(), kLog | kCheck, "log as JSON", log_as<LogFormat::json>},
      {"csv", 0, toggle(), kLog | kBdrate, "log as CSV", log_as<LogFormat::csv>},
      {"sub", 0, toggle(), kLog, "log as MicroDVD subtitles", log_as<LogFormat::sub>},
      {"precision", 0, text("DIGITS", {"max", "legacy"}), kMerge | kEncoding,
       "1 to 17 significant digits, max (17), or legacy (six decimals, the default)",
       [](Draft& d, Value v) { d.request.precision = parse_precision(v.text); }},
      {"quiet", 'q', toggle(), kLog | kEncoding, "print only scores, and with --output nothing",
       [](Draft& d, Value) { d.request.quiet = true; }},
      {"print", 0, repeatable(list_of(text("SCORES"))), kMerge,
       "print only these numbers, such as vmaf or vmaf.p1, in a line for each encode",
       [](Draft& d, Value v) { results(d).printed.push_back(v.text); }},
      {"summary", 0, file(), kReport | kBdrate,
       "write CSV with a row for each encode: its size, bitrate and scores",
       [](Draft& d, Value v) { results(d).summary = parse_output(v.text); }},
  };
}

std::vector<Flag> results() {
  constexpr unsigned kSaved = kMerge | kReport;
  return {
      {"percentile", 0, list_of(number("LIST", 0, 100)), kSaved, "these percentiles, in place of 1,5",
       add_percentile},
      {"worst", 0, count(1000), kSaved, "list the N worst frames and stretches",
       [](Draft& d, Value v) {
         results(d).worst_in_summary = comparison(d).statistics.worst = v.integer;
         results(d).statistics_asked = true;
       }},
      {"frame_rate", 0, text("FPS"), kSaved | kEncoding, "for time codes, where the input tells none",
       [](Draft& d, Value v) { comparison(d).statistics.frame_rate = parse_frame_rate(v.text); }},
      {"fail_below", 0, repeatable(text("CHECK")), kSaved | kFiles,
       "exit with 3 unless, say, 93 or vmaf.p1=80 is reached, and there is no defect",
       [](Draft& d, Value v) {
         comparison(d).checks.thresholds.push_back(parse_threshold(v.text, Check::Kind::floor));
       }},
      {"fail_above", 0, repeatable(text("CHECK")), kSaved | kFiles,
       "the same for a ceiling, such as cambi.max=5",
       [](Draft& d, Value v) {
         comparison(d).checks.thresholds.push_back(parse_threshold(v.text, Check::Kind::ceiling));
       }},
      {"allow", 0, repeatable(list_of(choice("CODES", {kFindingCodes.begin(), kFindingCodes.end()}))),
       kSaved | kFiles | kEncoding, "let these defects pass, such as short,dropped",
       [](Draft& d, Value v) { comparison(d).checks.allowed.push_back(v.text); }},
      {"report", 0, file(), kSaved | kBdrate, "write an HTML page of charts and worst frames",
       [](Draft& d, Value v) { results(d).report = parse_output(v.text); }},
      {"pictures", 0, count(20), kSaved | kBdrate,
       "worst frames in the page, for each encode (3, for up to 4 encodes)",
       [](Draft& d, Value v) { results(d).pictures = v.integer; }},
      {"jsonl", 0, file(), kMerge, "write each frame's line as soon as it is final",
       [](Draft& d, Value v) { results(d).jsonl = parse_output(v.text); }},
      {"resume", 0, toggle(), kRun, "go on from the --jsonl file, if there is one",
       [](Draft& d, Value) { results(d).resume = true; }},
      {"overwrite", 0, toggle(), kRun, "start the --jsonl file afresh, although it holds an unfinished run",
       [](Draft& d, Value) { results(d).overwrite = true; }},
  };
}

std::vector<Flag> processors() {
  const FlagType device = integer(0, INT_MAX);
  return {
      {"backend", 0, choice("NAME", {"auto", "cpu", "cuda", "vulkan", "hip", "sycl"}), kCheck | kArrays,
       "{}; the first is the default",
       [](Draft& d, Value v) { settings(d).backend = static_cast<Backend>(v.integer); }},
      {"device", 0, device, kCheck | kArrays, "the back end's device; see --list_devices",
       [](Draft& d, Value v) { settings(d).device = v.integer; }},
      {"vulkan_device", 0, device, kCheck, "short for --backend vulkan --device N",
       [](Draft& d, Value v) { d.named_devices[Backend::vulkan] = v.integer; }},
      {"hip_device", 0, device, kCheck, "the same for hip",
       [](Draft& d, Value v) { d.named_devices[Backend::hip] = v.integer; }},
      {"sycl_device", 0, device, kCheck, "the same for sycl",
       [](Draft& d, Value v) { d.named_devices[Backend::sycl] = v.integer; }},
      {"threads", 0, integer(), kLibvmaf | kArrays, "default: all allowed cores",
       [](Draft& d, Value v) { settings(d).threads = std::clamp<std::int64_t>(v.integer, 1, kMaxThreads); }},
      {"cpumask", 0, mask(), kLibvmaf | kArrays,
       "turn instruction sets off: 1 SSE2 or NEON, 2 SSSE3, 4 SSE4.1, 8 AVX2, 16 AVX-512, 32 AVX-512 ICL, -1 "
       "all",
       [](Draft& d, Value v) { settings(d).cpu_mask = static_cast<std::uint32_t>(v.integer); }},
      {"gpumask", 0, mask(), kLibvmaf, "if not 0, auto means the CPU",
       [](Draft& d, Value v) { d.gpu_masked = v.integer != 0; }},
      {"no_cuda", 0, toggle(), kRun, "forbid CUDA; auto then means the CPU",
       [](Draft& d, Value) { d.forbidden_backends.insert(Backend::cuda); }},
      {"no_vulkan", 0, toggle(), kRun, "forbid Vulkan; auto then means the CPU",
       [](Draft& d, Value) { d.forbidden_backends.insert(Backend::vulkan); }},
      {"", 'c', text("ANY"), kLibvmaf, "ignored, as in libvmaf", [](Draft&, Value) {}},
  };
}

std::vector<Flag> information() {
  return {
      {"list_devices", 0, toggle(), kRun, "list the processors that can do the scoring",
       ask_for<Action::list_devices>},
      {"list_features", 0, toggle(), kRun, "list the metrics and their options",
       ask_for<Action::list_features>},
      {"list_models", 0, toggle(), kRun, "list the built-in models", ask_for<Action::list_models>},
      {"version", 'v', toggle(), kLibvmaf, "print the version", ask_for<Action::version>},
      {"help", 0, toggle(), kMerge | kReport | kCheck | kEncoding, "print this text", ask_for<Action::help>},
  };
}

std::vector<Flag> search() {
  constexpr unsigned kUse = kSearch | kOwn;
  const FlagType crf = number("N", 0, 10'000);
  return {
      {"target", 0, repeatable(text("CHECK")), kUse,
       "what the encode must reach, such as 95, vmaf.p1=88 or psnr=42",
       [](Draft& d, Value v) { d.search.targets.push_back(parse_threshold(v.text, Check::Kind::floor)); }},
      {"verify", 0, toggle(), kUse, "then encode and score the whole clip, and keep the file",
       [](Draft& d, Value) { d.search.verify = true; }},
      {"keep", 0, file(), kUse, "the same, under this name",
       [](Draft& d, Value v) {
         d.search.verify = true;
         d.search.keep = v.text;
       }},
      {"sample", 0, text("TIME"), kUse, "encode so much of the clip for each probe, such as 30s",
       [](Draft& d, Value v) { d.search.sample_seconds = parse_duration(v.text); }},
      {"crf_step", 0, crf, kUse, "try multiples of this (1)",
       [](Draft& d, Value v) {
         if (v.number < 0.001) throw Error(ErrorKind::usage, "it must be 0.001 or more");
         d.search.crf_step = v.number;
       }},
      {"crf_min", 0, crf, kUse, "the lowest CRF to try",
       [](Draft& d, Value v) { d.search.crf_min = v.number; }},
      {"crf_max", 0, crf, kUse, "the highest", [](Draft& d, Value v) { d.search.crf_max = v.number; }},
      {"crf_option", 0, text("OPTION"), kUse,
       "FFmpeg's option for the quality of another encoder, such as -q:v",
       [](Draft& d, Value v) { d.search.crf_option = v.text; }},
      {"ffmpeg", 0, file(), kUse, "the program, if not the ffmpeg on the PATH",
       [](Draft& d, Value v) { d.search.ffmpeg = v.text; }},
      {"cache", 0, FlagType{Kind::file, "FOLDER"}, kUse,
       "the folder for probes (~/.cache/acuity/search), or off",
       [](Draft& d, Value v) { d.search.cache = v.text; }},
  };
}

std::vector<Flag> sets() {
  constexpr unsigned kUse = kBdrate | kOwn;
  return {
      {"set", 0, repeatable(text("NAME=FILES")), kUse,
       "encodes or their logs, such as x264='x264/*.mp4'; the first set is the anchor",
       [](Draft& d, Value v) { add_set(v.text, d); }},
      {"score", 0, repeatable(list_of(text("SCORES"))), kUse,
       "compare by these, such as vmaf,psnr_cb, and not by all headline scores",
       [](Draft& d, Value v) { d.rate_scores.push_back(v.text); }},
  };
}

// Whatever says how to score also serves the subcommands that score encodes.
std::vector<Flag> shared(std::vector<Flag> flags) {
  for (Flag& flag : flags) flag.uses |= flag.name.empty() ? kRun : kEncoding;
  return flags;
}

}  // namespace table
}  // namespace

std::span<const FlagGroup> flag_groups() {
  static const std::vector<FlagGroup> groups{{"Search", table::search()},
                                             {"Sets", table::sets()},
                                             {"Input", table::input()},
                                             {"Matching", table::shared(table::matching())},
                                             {"Pairing", table::shared(table::pairing())},
                                             {"Colour", table::shared(table::colour())},
                                             {"Scores", table::shared(table::scores())},
                                             {"Output", table::output()},
                                             {"Results", table::results()},
                                             {"Processors", table::shared(table::processors())},
                                             {"Information", table::information()}};
  return groups;
}

}  // namespace acuity

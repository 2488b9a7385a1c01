#include "logs/log_description.h"

#include <fmt/core.h>

#include <charconv>
#include <climits>

#include "core/text.h"
#include "logs/archive.h"
#include "results/checks.h"
#include "results/findings.h"

namespace acuity {

// These are static, since Archive would not find them in an unnamed namespace.

static void describe(Archive& log, Format& format) {
  log.required()("width", format.width, 1, kMaxSide);
  log.required()("height", format.height, 1, kMaxSide);
  log.required()("bits", format.bits, 8, 16);
  log.required().choice("chroma", format.chroma, {"400", "420", "422", "444"});
}

static void describe(Archive& log, const char* key, std::optional<Fraction>& fraction) {
  const std::string shown = fraction ? fmt::format("{}/{}", fraction->numerator, fraction->denominator) : "";
  log.derived(key, shown, [&](std::string_view text) {
    const auto part = [](std::string_view digits) {
      const double value = parse_number(digits).value_or(0);
      return value >= 1 && value <= INT_MAX ? static_cast<int>(value) : 0;
    };
    const std::size_t slash = text.find('/');
    fraction = Fraction::of(part(text.substr(0, slash)), part(text.substr(slash + 1)));
    if (slash == std::string::npos || !fraction) throw log.refusal(key, "a fraction such as 25/1");
  });
}

// A colour's property, by its name. One that only a later release knows stays unspecified.
template <class Property>
static void describe(Archive& log, const char* key, Property& property, bool shown = true) {
  log.derived(key, std::string(shown ? to_string(property) : ""),
              [&](std::string_view name) { property = parse_colour<Property>(name).value_or(property); });
}

static void describe(Archive& log, SourceInfo& input, std::string& fingerprint, std::string& stamp,
                     std::int64_t& skipped) {
  constexpr std::int64_t kMostBytes = std::int64_t{1} << 53;
  log("path", input.path);
  if (log.reading()) input.name = input.path ? fmt::format("'{}'", *input.path) : "standard input";
  log("bytes", input.bytes, 0, kMostBytes);
  log("fingerprint", fingerprint);
  if (log.reading() || !stamp.empty()) log("stamp", stamp);
  log("container", input.container);
  if (log.reading() || input.stream) log("stream", input.stream);
  log("codec", input.codec);
  if (log.reads("decoder")) input.decoding.emplace();
  if (input.decoding) log.choice("decoder", input.decoding->kind, {"software", "hardware", "both"});
  log("pixel_format", input.pixel_format);
  log.required()("format", input.format);
  describe(log, "frame_rate", input.rate);
  log("bitrate", input.bitrate, 0, kMostBytes);
  describe(log, "sample_aspect", input.sample_aspect);
  log.derived("full_range", input.colour.is_full_range(),
              [&](bool full) { input.colour.range = full ? Range::full : Range::unspecified; });
  describe(log, "matrix", input.colour.matrix);
  describe(log, "hdr", input.colour.transfer, input.colour.is_hdr());
  describe(log, "range", input.colour.range);
  describe(log, "primaries", input.colour.primaries);
  describe(log, "transfer", input.colour.transfer);
  log("interlaced", input.interlaced);
  log("skipped_frames", skipped);
}

static void describe(Archive& log, ModelRecord& model) {
  log("name", model.name);
  log("label", model.label);
  log("sha256", model.sha256);
}

static void describe(Archive& log, Conversion& conversion) {
  log.required().choice("input", conversion.of_reference, {"distorted", "reference"});
  log("kind", conversion.kind);
  log("from", conversion.from);
  log("to", conversion.to);
}

static void describe(Archive& log, PairingFault& fault) {
  log.required().choice("kind", fault.kind,
                        {"dropped", "repeated", "extra", "retimed", "frozen", "unrelated", "skipped",
                         "leader", "reference_leader"});
  log.required()("reference_frame", fault.reference_frame, -kMostFrames);
  log.required()("distorted_frame", fault.encode_frame, -kMostFrames);
  log.required()("count", fault.count, -kMostFrames);
}

static void describe(Archive& log, Pairing& pairing) {
  log.required().choice("by", pairing.by_time, {"frame", "time"});
  log.required().choice("align", pairing.align, {"off", "warn", "auto"});
  log("unpaired_frames", pairing.unpaired_frames);
  log.list("faults", "fault", pairing.faults);
}

static void describe(Archive& log, FindingCode& code) {
  log.required().derived("code", std::string(to_string(code)), [&](std::string_view name) {
    const auto* const known = std::ranges::find(kFindingCodes, name);
    if (known == kFindingCodes.end()) throw log.refusal("code", "the code of a finding");
    code = static_cast<FindingCode>(known - kFindingCodes.begin());
  });
}

static void describe(Archive& log, Observation& observation) {
  describe(log, observation.code);
  log("text", observation.text);
}

static void describe(Archive& log, Finding& finding) {
  describe(log, finding.code);
  log.derived("defect", is_defect(finding.code), [](bool) {});
  log("first", finding.frames.first);
  log("end", finding.frames.end);
  log("text", finding.text);
}

static void describe(Archive& log, Coverage& coverage) {
  log("expected", coverage.expected);
  log("scored", coverage.scored);
}

static void describe(Archive& log, Check& check) {
  log.required().choice("kind", check.kind, {"floor", "ceiling", "defect"});
  log("subject", check.subject);
  log("limit", check.limit);
  log("value", check.value);
  log("passed", check.passed);
  log("text", check.text);
}

static void describe(Archive& log, const char* key, std::uint64_t& digest) {
  log.derived(key, fmt::format("{:016x}", digest), [&](std::string_view text) {
    if (std::from_chars(text.begin(), text.end(), digest, 16).ptr != text.end())
      throw log.refusal(key, "hexadecimal digits");
  });
}

static void describe(Archive& log, LeadIn& lead_in) {
  log.required()("first", lead_in.first);
  describe(log, "digest", lead_in.digest);
}

static void describe(Archive& log, DeviceInfo& device) {
  log.derived("backend", std::string(to_string(device.backend)), [&](std::string_view name) {
    device.backend = parse_backend(name).value_or(Backend::automatic);
  });
  log("index", device.index);
  log.derived("name", std::optional(device.name), [&](const auto& name) { device.name = name.value_or(""); });
}

static void describe(Archive& log, FeatureRequest& aggregation) {
  log("metric", aggregation.name);
  log("options", aggregation.options);
}

void describe_run(Archive& log, RunResult& result) {
  if (log.reads("reference")) result.description.emplace();
  if (!result.description) return;
  RunDescription& run = *result.description;
  log.required().group("reference", [&](Archive& input) {
    describe(input, run.reference, run.reference_fingerprint, run.reference_stamp, run.reference_skipped);
  });
  log.required().group("distorted", [&](Archive& input) {
    describe(input, run.distorted, run.distorted_fingerprint, run.distorted_stamp, run.distorted_skipped);
  });
  log.required()("format", result.format);
  log.list("models", "model", run.models);
  log("settings", run.settings);
  log.list("conversions", "conversion", run.conversions);
  log.required()("pairing", run.pairing);
  log.required().group("range", [&](Archive& range) {
    range.required()("first", run.range.first);
    range.required()("end", run.range.end, run.range.first);
    range("reaches_end", run.reaches_end);
    range("subsample", run.subsample, 1);
    if (!log.reading() && !run.ends_early) return;
    range("encode_ends_early", run.ends_early);
    range("reference_frames", run.reference_frames);
  });
  // A log from before there were findings is written again without what it could not know.
  if (!log.reading() && !run.inspected) return;
  if (log.reading() || result.lead_in) log("lead_in", result.lead_in);
  log("libraries", run.libraries);
  log.group("inspection", [&](Archive& inspection) {
    inspection.required()("enabled", run.inspected);
    inspection("strict", run.strict);
    inspection.list("allowed", "allow", run.allowed);
    inspection.list("observations", "observation", run.observations);
  });
}

static void describe_verdict(Archive& log, RunResult& result) {
  // These follow from the description and the scores, so they are not read.
  if (!log.reading() && result.description && (result.description->inspected || !result.checks.empty())) {
    std::vector<Finding> findings = findings_of(result);
    Coverage coverage = coverage_of(result);
    log.list("findings", "finding", findings);
    log("coverage", coverage);
  }
  if (!log.reading() && result.checks.empty()) return;
  log.list("checks", "check", result.checks);
  log.derived("verdict", std::string(verdict_of(result)), [](std::string_view) {});
}

void describe(Archive& log, FrameMarks& marks) {
  if (log.reads("digest")) marks.digest.emplace();
  if (marks.digest) describe(log, "digest", *marks.digest);
  if (log.reading() || !marks.faults.empty()) log.list("faults", "fault", marks.faults);
}

void describe_outcome(Archive& log, RunResult& result) {
  describe_verdict(log, result);
  log("device", result.device);
  log.list("metrics_on_cpu", "metric_on_cpu", result.metrics_on_cpu);
  log.list("warnings", "warning", result.warnings);
  bool complete = !log.reading() && !result.failure;
  log("complete", complete);
  if (log.reading() || result.cancelled) log("interrupted", result.cancelled);
  log.element("error", result.failure);
  if (!log.reading()) return;
  result.failure = complete ? std::nullopt : std::optional(result.failure.value_or(""));
  result.cancelled &= !complete;
}

void describe_columns(Archive& log, std::vector<std::string>& names, AggregateSums& sums) {
  FeatureRequest& aggregation = sums.metric;
  log.list("columns", "column", names);
  log.derived("aggregation", aggregation.name.empty() ? std::nullopt : std::optional(aggregation),
              [&](const auto& found) { aggregation = found.value_or(FeatureRequest()); });
  if (log.reading() || !sums.further_metrics.empty())
    log.list("further_aggregations", "further_aggregation", sums.further_metrics);
}

}  // namespace acuity

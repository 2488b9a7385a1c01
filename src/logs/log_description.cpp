#include "logs/log_description.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "logs/escape.h"
#include "results/pairing_text.h"

namespace acuity {
namespace {

// A JSON member. In XML a value is an attribute, a record an element, and a list only its items.
struct Fact {
  enum class Kind { null, literal, text, record, list };
  std::string_view name;
  Kind kind = Kind::null;
  std::string value;
  std::vector<Fact> parts;

  [[nodiscard]] bool is_nested() const { return kind == Kind::record || kind == Kind::list; }
};

template <class Number>
Fact literal_fact(std::string_view name, Number value) {
  return {name, Fact::Kind::literal, fmt::format("{}", value)};
}

Fact optional_fact(std::string_view name, const std::optional<std::int64_t>& value) {
  return value ? literal_fact(name, *value) : Fact{name};
}

// Null if it is empty.
Fact text_fact(std::string_view name, std::string_view value) {
  return {name, value.empty() ? Fact::Kind::null : Fact::Kind::text, std::string(value)};
}

Fact fraction_fact(std::string_view name, const std::optional<Fraction>& value) {
  return text_fact(name, value ? fmt::format("{}/{}", value->numerator, value->denominator) : "");
}

Fact record_fact(std::string_view name, std::vector<Fact> parts) {
  return {name, Fact::Kind::record, "", std::move(parts)};
}

template <class Items, class Describe>
Fact list_fact(std::string_view name, const Items& items, Describe describe) {
  Fact list{name, Fact::Kind::list};
  for (const auto& item : items) list.parts.push_back(describe(item));
  return list;
}

Fact format_fact(const Format& format) {
  constexpr std::array kChromaNames{"400", "420", "422", "444"};
  return record_fact("format",
                     {literal_fact("width", format.width), literal_fact("height", format.height),
                      literal_fact("bits", format.bits),
                      text_fact("chroma", kChromaNames.at(static_cast<std::size_t>(format.chroma)))});
}

Fact input_fact(std::string_view name, const SourceInfo& input, std::int64_t skipped,
                std::string_view fingerprint) {
  return record_fact(
      name, {text_fact("path", input.path.value_or("")), optional_fact("bytes", input.bytes),
             text_fact("fingerprint", fingerprint), text_fact("container", input.container),
             text_fact("codec", input.codec), text_fact("pixel_format", input.pixel_format),
             format_fact(input.format), fraction_fact("frame_rate", input.rate),
             optional_fact("bitrate", input.bitrate), fraction_fact("sample_aspect", input.sample_aspect),
             literal_fact("full_range", input.colour.is_full_range()),
             text_fact("matrix", to_string(input.colour.matrix)),
             text_fact("hdr", input.colour.is_hdr() ? to_string(input.colour.transfer) : ""),
             literal_fact("interlaced", input.interlaced), literal_fact("skipped_frames", skipped)});
}

Fact model_fact(const ModelRecord& model) {
  return record_fact("model", {text_fact("name", model.name), text_fact("label", model.label),
                               text_fact("sha256", model.sha256)});
}

Fact conversion_fact(const Conversion& conversion) {
  return record_fact("conversion", {text_fact("input", conversion.of_reference ? "reference" : "distorted"),
                                    text_fact("kind", conversion.kind), text_fact("from", conversion.from),
                                    text_fact("to", conversion.to)});
}

Fact fault_fact(const PairingFault& fault) {
  return record_fact(
      "fault",
      {text_fact("kind", to_string(fault.kind)), literal_fact("reference_frame", fault.reference_frame),
       literal_fact("distorted_frame", fault.encode_frame), literal_fact("count", fault.count)});
}

Fact settings_fact(const SettingsRecord& settings) {
  Fact record = record_fact("settings", {});
  for (const auto& [name, value] : settings) record.parts.push_back(text_fact(name, value));
  return record;
}

std::vector<Fact> facts_of(const RunResult& result) {
  if (!result.description) return {};
  const RunDescription& run = *result.description;
  return {input_fact("reference", run.reference, run.reference_skipped, run.reference_fingerprint),
          input_fact("distorted", run.distorted, run.distorted_skipped, run.distorted_fingerprint),
          format_fact(result.format),
          list_fact("models", run.models, model_fact),
          settings_fact(run.settings),
          list_fact("conversions", run.conversions, conversion_fact),
          record_fact("pairing", {text_fact("by", run.pairing.by_time ? "time" : "frame"),
                                  text_fact("align", to_string(run.pairing.align)),
                                  literal_fact("unpaired_frames", run.pairing.unpaired_frames),
                                  list_fact("faults", run.pairing.faults, fault_fact)}),
          record_fact("range", {literal_fact("first", run.range.first), literal_fact("end", run.range.end),
                                literal_fact("reaches_end", run.reaches_end),
                                literal_fact("subsample", run.subsample)})};
}

// What holds only plain values takes one line.
std::string json_value(const Fact& fact, const std::string& indent) {
  if (fact.kind == Fact::Kind::null) return "null";
  if (!fact.is_nested()) return fact.kind == Fact::Kind::text ? json_string(fact.value) : fact.value;
  const bool record = fact.kind == Fact::Kind::record;
  const std::string inner = indent + "  ";
  std::vector<std::string> items;
  bool flat = true;
  for (const Fact& part : fact.parts) {
    items.push_back((record ? json_string(part.name) + ": " : "") + json_value(part, inner));
    flat = flat && !part.is_nested();
  }
  const std::string body = flat ? fmt::format("{}", fmt::join(items, ", "))
                                : fmt::format("\n{}{}\n{}", inner, fmt::join(items, ",\n" + inner), indent);
  return record ? '{' + body + '}' : '[' + body + ']';
}

std::string xml_elements(const Fact& fact, const std::string& indent) {
  const bool list = fact.kind == Fact::Kind::list;
  std::string attributes;
  std::string children;
  for (const Fact& part : fact.parts) {
    if (part.is_nested()) {
      children += xml_elements(part, list ? indent : indent + "  ");
    } else if (part.kind != Fact::Kind::null) {
      attributes += fmt::format(" {}=\"{}\"", xml_name(part.name), xml_text(part.value));
    }
  }
  if (list) return children;
  if (children.empty()) return fmt::format("{}<{}{} />\n", indent, fact.name, attributes);
  return fmt::format("{0}<{1}{2}>\n{3}{0}</{1}>\n", indent, fact.name, attributes, children);
}

std::string json_list(const std::vector<std::string>& texts) {
  std::vector<std::string> items;
  std::ranges::transform(texts, std::back_inserter(items), json_string);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace

std::string description_as_json(const RunResult& result) {
  std::string text;
  for (const Fact& fact : facts_of(result))
    text += fmt::format("    \"{}\": {},\n", fact.name, json_value(fact, "    "));
  return text;
}

std::string description_as_xml(const RunResult& result) {
  std::string text;
  for (const Fact& fact : facts_of(result)) text += xml_elements(fact, "    ");
  return text;
}

std::string outcome_as_json(const RunResult& result) {
  std::string text =
      fmt::format("    \"device\": {{\"backend\": \"{}\", \"index\": {}, \"name\": {}}},\n",
                  to_string(result.device.backend), result.device.index, json_string(result.device.name));
  text += fmt::format("    \"metrics_on_cpu\": {},\n", json_list(result.metrics_on_cpu));
  text += fmt::format("    \"warnings\": {},\n", json_list(result.warnings));
  text += fmt::format("    \"complete\": {},\n", !result.failure);
  if (result.cancelled) text += "    \"interrupted\": true,\n";
  return text + fmt::format("    \"error\": {}\n", result.failure ? json_string(*result.failure) : "null");
}

}  // namespace acuity

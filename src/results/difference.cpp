#include "results/difference.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "core/text.h"
#include "results/pairing_text.h"

namespace acuity {
namespace {

using Traits = std::map<std::string, std::string>;

// Text is compared as it is printed, since a log cannot hold every byte.
Traits traits_of(const RunResult& result, const RunDescription& run) {
  Traits traits;
  for (const auto& [name, value] : run.settings) traits[name] = printable(value);
  for (const ModelRecord& model : run.models) {
    traits[fmt::format("the SHA-256 of model '{}'", printable(model.name))] = model.sha256.substr(0, 16);
  }
  traits["subsample"] = std::to_string(run.subsample);
  traits["frame_skip_ref"] = std::to_string(run.reference_skipped);
  traits["frame_skip_dist"] = std::to_string(run.distorted_skipped);
  traits["the pairing"] = run.pairing.by_time ? "by time" : "by frame";
  traits["stream_ref"] = std::to_string(run.reference.stream.value_or(0));
  traits["stream_dist"] = std::to_string(run.distorted.stream.value_or(0));
  for (const Conversion& conversion : run.conversions) {
    if (conversion.kind == "change") continue;  // each piece knows only those within its range
    traits[fmt::format("the {}'s conversion of {}", conversion.of_reference ? "reference" : "encode",
                       conversion.kind)] = printable(conversion.to);
  }
  traits["the reference's format"] = to_string(run.reference.format);
  traits["the encode's format"] = to_string(run.distorted.format);
  traits["the scored format"] = to_string(result.format);
  return traits;
}

std::optional<std::string> find_difference(const Traits& a, const Traits& b) {
  const auto value_in = [](const Traits& traits, const std::string& name) {
    return traits.contains(name) ? fmt::format("'{}'", traits.at(name)) : "unset";
  };
  for (const Traits* traits : {&a, &b}) {
    for (const auto& [name, value] : *traits) {
      if (value_in(a, name) != value_in(b, name)) {
        return fmt::format("{} is {} in one and {} in the other", name, value_in(a, name), value_in(b, name));
      }
    }
  }
  return std::nullopt;
}

// Pieces that looked for faults and found none have paired alike, whatever they would have done about one.
std::optional<std::string> other_alignment(const Pairing& a, const Pairing& b) {
  if ((a.align == Align::follow) == (b.align == Align::follow)) return std::nullopt;
  if (a.align != Align::off && b.align != Align::off && a.faults.empty() && b.faults.empty())
    return std::nullopt;
  return fmt::format("--align is {} in one and {} in the other", to_string(a.align), to_string(b.align));
}

// Scaling has kept its bits from one major version to the next, but FFmpeg 8 rounds range and RGB otherwise,
// and bwdif's first frame differs between 5 and 7.
const char* library_that_decides(const Conversion& conversion) {
  if (conversion.kind == "range" || conversion.kind == "colour") return "libswscale";
  return conversion.kind == "fields" && conversion.to.find("bwdif") != std::string::npos ? "libavfilter"
                                                                                         : nullptr;
}

std::optional<std::string> other_libraries(const RunDescription& a, const RunDescription& b) {
  const auto major = [](const RunDescription& run, const char* library) {
    const auto known = run.libraries.find(library);
    return known != run.libraries.end() ? known->second.substr(0, known->second.find('.')) : "";
  };
  for (const Conversion& conversion : a.conversions) {
    const char* const library = library_that_decides(conversion);
    if (library == nullptr) continue;
    const std::string one = major(a, library);
    const std::string other = major(b, library);
    if (one.empty() || other.empty() || one == other) continue;
    return fmt::format("{} {} and {} convert {} to {} differently; use one FFmpeg for all of a run", library,
                       printable(one), printable(other), printable(conversion.from),
                       printable(conversion.to));
  }
  return std::nullopt;
}

// A pipe has no fingerprint.
bool are_other_files(const std::string& a, const std::string& b) {
  return !a.empty() && !b.empty() && a != b;
}

std::string other_files(std::string_view role, const SourceInfo& a, const SourceInfo& b) {
  if (a.path == b.path) return fmt::format("the {} {} has changed", role, a.name);
  return fmt::format("the {}s {} and {} are not the same file", role, a.name, b.name);
}

std::set<std::string> printed_names(const ScoreTable& table) {
  std::set<std::string> names;
  for (const ScoreTable::Metric& metric : table.metrics()) names.insert(printable(metric.name));
  return names;
}

}  // namespace

std::optional<std::string> find_difference(const RunResult& a, const RunResult& b) {
  if (a.description && b.description) {
    const RunDescription& one = *a.description;
    const RunDescription& other = *b.description;
    if (are_other_files(one.reference_fingerprint, other.reference_fingerprint)) {
      return other_files("reference", one.reference, other.reference);
    }
    if (are_other_files(one.distorted_fingerprint, other.distorted_fingerprint)) {
      return other_files("encode", one.distorted, other.distorted);
    }
    if (auto difference = find_difference(traits_of(a, one), traits_of(b, other))) return difference;
    if (auto difference = other_alignment(one.pairing, other.pairing)) return difference;
    if (auto difference = other_libraries(one, other)) return difference;
  }
  const std::set<std::string> in_a = printed_names(a.scores);
  const std::set<std::string> in_b = printed_names(b.scores);
  for (const std::set<std::string>* names : {&in_a, &in_b}) {
    for (const std::string& name : *names) {
      if (in_a.contains(name) != in_b.contains(name)) return fmt::format("only one has the score '{}'", name);
    }
  }
  if (a.scores.metrics().size() != b.scores.metrics().size()) return "they have other scores";
  return std::nullopt;
}

bool same_score(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

}  // namespace acuity

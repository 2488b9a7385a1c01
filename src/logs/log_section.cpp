#include "logs/log_section.h"

#include <fmt/format.h>

#include <charconv>
#include <climits>
#include <cmath>

#include "logs/log.h"
#include "logs/log_text.h"

namespace acuity {
namespace {

constexpr std::int64_t kMostBytes = std::int64_t{1} << 53;

std::vector<std::string> texts_of(const LogNode& list) {
  std::vector<std::string> texts;
  for (const LogNode& item : list.items()) texts.push_back(item.text());
  return texts;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find(' ')));
  }
  return words;
}

Format read_format(const LogNode& node) {
  return {.width = static_cast<int>(node["width"].integer(1, kMaxSide)),
          .height = static_cast<int>(node["height"].integer(1, kMaxSide)),
          .bits = static_cast<int>(node["bits"].integer(8, 16)),
          .chroma = static_cast<Chroma>(node["chroma"].choice({"400", "420", "422", "444"}))};
}

std::optional<Fraction> read_fraction(const LogNode& node) {
  if (!node) return std::nullopt;
  const std::string text = node.text();
  const auto part = [](std::string_view digits) {
    const double value = parse_number(digits).value_or(0);
    return value >= 1 && value <= INT_MAX ? static_cast<int>(value) : 0;
  };
  const std::size_t slash = text.find('/');
  const auto fraction = Fraction::of(part(text.substr(0, slash)), part(text.substr(slash + 1)));
  if (slash == std::string::npos || !fraction) throw node.refusal("a fraction such as 25/1");
  return fraction;
}

SourceInfo read_input(const LogNode& node) {
  const auto amount = [](const LogNode& part) {
    return part ? std::optional(part.integer(0, kMostBytes)) : std::nullopt;
  };
  SourceInfo input;
  if (node["path"]) input.path = node["path"].text();
  input.name = input.path ? fmt::format("'{}'", *input.path) : "standard input";
  input.container = node["container"].text();
  input.codec = node["codec"].text();
  input.pixel_format = node["pixel_format"].text();
  input.format = read_format(node["format"]);
  if (node["full_range"].flag()) input.colour.range = Range::full;
  input.interlaced = node["interlaced"].flag();
  input.colour.matrix = parse_colour<Matrix>(node["matrix"].text()).value_or(Matrix::unspecified);
  input.colour.transfer = parse_colour<Transfer>(node["hdr"].text()).value_or(Transfer::unspecified);
  input.sample_aspect = read_fraction(node["sample_aspect"]);
  input.rate = read_fraction(node["frame_rate"]);
  input.bytes = amount(node["bytes"]);
  input.bitrate = amount(node["bitrate"]);
  return input;
}

Pairing read_pairing(const LogNode& node) {
  Pairing pairing{.by_time = node["by"].choice({"frame", "time"}) == 1,
                  .align = static_cast<Align>(node["align"].choice({"off", "warn", "auto"})),
                  .unpaired_frames = node["unpaired_frames"].integer()};
  for (const LogNode& fault : node["faults"].items()) {
    pairing.faults.push_back(
        {static_cast<PairingFault::Kind>(fault["kind"].choice({"dropped", "repeated", "extra", "retimed"})),
         fault["reference_frame"].integer(-kMostFrames), fault["distorted_frame"].integer(-kMostFrames),
         fault["count"].integer(-kMostFrames)});
  }
  return pairing;
}

RunDescription read_description(const LogNode& section) {
  RunDescription run;
  run.reference = read_input(section["reference"]);
  run.distorted = read_input(section["distorted"]);
  run.reference_skipped = section["reference"]["skipped_frames"].integer();
  run.distorted_skipped = section["distorted"]["skipped_frames"].integer();
  run.reference_fingerprint = section["reference"]["fingerprint"].text();
  run.distorted_fingerprint = section["distorted"]["fingerprint"].text();
  for (const LogNode& model : section["models"].items()) {
    run.models.push_back({model["name"].text(), model["label"].text(), model["sha256"].text()});
  }
  for (const auto& [name, value] : section["settings"].members()) run.settings.emplace(name, value.text());
  for (const LogNode& conversion : section["conversions"].items()) {
    run.conversions.push_back({conversion["input"].choice({"reference", "distorted"}) == 0,
                               conversion["kind"].text(), conversion["from"].text(),
                               conversion["to"].text()});
  }
  run.pairing = read_pairing(section["pairing"]);
  const LogNode range = section["range"];
  run.range.first = range["first"].integer();
  run.range.end = range["end"].integer(run.range.first);
  run.reaches_end = range["reaches_end"].flag();
  run.subsample = static_cast<int>(range["subsample"].integer(1, INT_MAX));
  return run;
}

// Gives the scores their last bits back. If a score or a frame has been edited, what the log shows counts.
void restore_bits(const std::vector<LogNode>& rows, RunResult& result) {
  const ScoreTable& shown = result.scores;
  if (shown.metrics().empty()) return;
  if (std::ssize(rows) != shown.rows()) {
    throw malformed_log(fmt::format("it has {} frames, but was written with {}", shown.rows(), rows.size()));
  }
  ScoreTable exact(shown.names(), true);
  std::vector<double> values;
  for (std::int64_t row = 0; row < shown.rows(); ++row) {
    const std::string text = rows[row].text();
    const std::vector<std::string_view> words = words_of(text);
    if (words.size() != 1 + shown.metrics().size() ||
        parse_number(words[0]) != static_cast<double>(shown.frame(row)))
      return;
    values.assign(shown.values(row).begin(), shown.values(row).end());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::optional<double> value = parse_number(words[1 + i]);
      if (!value) throw rows[row].refusal("rows of numbers");
      if (!is_no_score(values[i]) && is_rounding_of(values[i], *value)) values[i] = *value;
    }
    exact.add(shown.frame(row), values);
  }
  result.scores = std::move(exact);
  result.rounded = false;
}

}  // namespace

LogNode LogNode::operator[](const char* key) const {
  static const LogTree missing;
  if (*this && !tree_->is_object()) throw refusal("an object");
  const auto found = tree_->find(key);
  return LogNode(found != tree_->end() ? *found : missing, key);
}

std::vector<LogNode> LogNode::items() const {
  if (*this && !tree_->is_array()) throw refusal("a list");
  std::vector<LogNode> all;
  for (const LogTree& item : *tree_) all.emplace_back(item, key_);
  return all;
}

std::vector<std::pair<std::string_view, LogNode>> LogNode::members() const {
  std::vector<std::pair<std::string_view, LogNode>> all;
  if (!*this) return all;
  if (!tree_->is_object()) throw refusal("an object");
  for (const auto& [key, value] : tree_->get_ref<const LogTree::object_t&>())
    all.emplace_back(key, LogNode(value, key));
  return all;
}

std::string LogNode::text() const {
  if (tree_->is_structured()) throw refusal("text");
  return tree_->is_string() ? tree_->get<std::string>() : *this ? tree_->dump() : "";
}

bool LogNode::flag() const { return *this && choice({"false", "true"}) == 1; }

double LogNode::number() const {
  if (!*this) return NAN;
  if (tree_->is_number()) return tree_->get<double>();
  const auto value = tree_->is_string() ? parse_number(tree_->get_ref<const std::string&>()) : std::nullopt;
  if (!value) throw refusal("a number");
  return *value;
}

std::int64_t LogNode::integer(std::int64_t least, std::int64_t most) const {
  const double value = number();
  if (!(value >= static_cast<double>(least) && value <= static_cast<double>(most)) ||
      value != std::trunc(value)) {
    throw refusal(fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::int64_t>(value);
}

int LogNode::choice(std::initializer_list<std::string_view> words) const {
  const auto* const word = std::ranges::find(words, text());
  if (word == words.end()) throw refusal(fmt::format("one of {}", fmt::join(words, ", ")));
  return static_cast<int>(word - words.begin());
}

Error LogNode::refusal(std::string_view wanted) const {
  if (!*this) return malformed_log(fmt::format("{} is missing", excerpt(key_)));
  return malformed_log(fmt::format("{} must be {}{}", excerpt(key_), wanted,
                                   tree_->is_structured() ? "" : ", not " + excerpt(text())));
}

void check_format_version(const LogNode& version, int newest) {
  if (version.integer(1) <= newest) return;
  throw malformed_log(fmt::format("it has format version {}, and this release of Acuity reads up to {}",
                                  version.integer(), newest));
}

void read_section(const LogNode& section, RunResult& result) {
  if (section["reference"]) {
    result.description = read_description(section);
    result.format = read_format(section["format"]);
  }
  if (const LogNode device = section["device"]) {
    result.device = {.backend = parse_backend(device["backend"].text()).value_or(Backend::automatic),
                     .index = static_cast<int>(device["index"].integer(0, INT_MAX)),
                     .name = device["name"].text()};
  }
  result.metrics_on_cpu = texts_of(section["metrics_on_cpu"]);
  result.warnings = texts_of(section["warnings"]);
  result.failure = section["complete"].flag() ? std::nullopt : std::optional(section["error"].text());
  result.cancelled = result.failure && section["interrupted"].flag();
}

std::vector<std::string> read_columns(const LogNode& parent, RunResult& result) {
  FeatureRequest& metric = result.aggregate_sums.metric;
  metric.name = parent["aggregation"]["metric"].text();
  for (const auto& [name, value] : parent["aggregation"]["options"].members())
    metric.options.emplace(name, value.text());
  return texts_of(parent["columns"]);
}

void read_sums(const LogNode& rows, AggregateSums& sums) {
  for (const LogNode& row : rows.items()) {
    const std::string text = row.text();
    std::vector<std::uint64_t> words;
    for (const std::string_view word : words_of(text)) {
      const char* const end = word.data() + word.size();
      const auto parsed = std::from_chars(word.data(), end, words.emplace_back());
      if (parsed.ec != std::errc{} || parsed.ptr != end) throw row.refusal("rows of whole numbers");
    }
    if (sums.words.empty() && !words.empty()) sums.width = words.size() - 1;
    if (words.size() != 1 + sums.width) throw row.refusal("rows of one length");
    const std::int64_t frame = to_frame_number(static_cast<double>(words[0]));
    if (sums.rows() > 0 && frame <= sums.frame(sums.rows() - 1)) throw row.refusal("rows of rising frames");
    sums.add(frame, std::span(words).subspan(1));
  }
}

void read_aggregates(const LogNode& values, RunResult& result) {
  for (const auto& [name, value] : values.members())
    result.aggregates.push_back({std::string(name), value.number()});
}

RunResult read_whole_log(const LogNode& root, ScoreCollector& scores) {
  RunResult result{.fps = root["fps"].number(), .rounded = true};
  read_aggregates(root["aggregate_metrics"], result);
  if (const LogNode size = root["params"]; size["qualityWidth"] && size["qualityHeight"]) {
    result.format.width = static_cast<int>(size["qualityWidth"].integer(0, INT_MAX));
    result.format.height = static_cast<int>(size["qualityHeight"].integer(0, INT_MAX));
  }
  if (const LogNode section = root["acuity"]) {
    check_format_version(section["format_version"], kLogFormatVersion);
    read_section(section, result);
  }
  const LogNode piece = root["acuity"]["piece"];
  const std::vector<std::string> columns = read_columns(piece, result);
  // Subsampling may leave a piece without frames, and so without any other word of its scores.
  for (std::size_t i = 0; i < columns.size() && !scores.has_frames(); ++i) scores.column_of(columns[i]);
  result.scores = scores.table(columns);
  if (piece) restore_bits(piece["rows"].items(), result);
  read_sums(piece["sums"], result.aggregate_sums);
  check_range(result);
  return result;
}

void check_range(const RunResult& result) {
  if (!result.description) return;
  const auto check = [range = result.description->range](std::int64_t frame) {
    if (frame >= range.first && frame < range.end) return;
    throw malformed_log(fmt::format("frame {} lies outside its range, {}:{}", frame, range.first, range.end));
  };
  if (const ScoreTable& table = result.scores; table.rows() > 0) {
    check(table.frame(0));
    check(table.frame(table.rows() - 1));
  }
  if (const AggregateSums& sums = result.aggregate_sums; sums.rows() > 0) {
    check(sums.frame(0));
    check(sums.frame(sums.rows() - 1));
  }
}

}  // namespace acuity

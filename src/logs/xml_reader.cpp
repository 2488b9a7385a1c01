// XML logs. All but the frames becomes a tree of the JSON log's shape.
#include <expat.h>
#include <fmt/core.h>

#include <array>
#include <exception>
#include <memory>

#include "logs/escape.h"
#include "logs/log_readers.h"
#include "logs/log_section.h"
#include "logs/log_text.h"

namespace acuity {
namespace {

constexpr std::size_t kDeepestElement = 32;

struct RepeatedElement {
  std::string_view name;
  const char* list;  // its key in JSON
  bool holds_text;
};

constexpr std::array kRepeatedElements{
    RepeatedElement{"model", "models", false},    RepeatedElement{"conversion", "conversions", false},
    RepeatedElement{"fault", "faults", false},    RepeatedElement{"metric", "metrics", false},
    RepeatedElement{"warning", "warnings", true}, RepeatedElement{"metric_on_cpu", "metrics_on_cpu", true},
    RepeatedElement{"column", "columns", true},   RepeatedElement{"row", "rows", true},
    RepeatedElement{"sum", "sums", true}};

class XmlReader {
 public:
  RunResult read(std::string_view text) {
    // The text is UTF-8 by now, whatever its declaration says.
    const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate("UTF-8"),
                                                                         XML_ParserFree);
    if (!parser) throw std::bad_alloc();
    parser_ = parser.get();
    XML_SetUserData(parser_, this);
    XML_SetElementHandler(parser_, guarded<&XmlReader::open, const char*, const char**>,
                          guarded<&XmlReader::close, const char*>);
    XML_SetCharacterDataHandler(parser_, guarded<&XmlReader::append, const char*, int>);
    XML_SetStartDoctypeDeclHandler(
        parser_, guarded<&XmlReader::refuse_doctype, const char*, const char*, const char*, int>);
    while (!text.empty()) {
      const std::string_view piece = text.substr(0, 1 << 20);
      text.remove_prefix(piece.size());
      if (XML_Parse(parser_, piece.data(), static_cast<int>(piece.size()), text.empty()) == XML_STATUS_OK)
        continue;
      try {
        if (failure_) std::rethrow_exception(failure_);
        throw malformed_log(XML_ErrorString(XML_GetErrorCode(parser_)));
      } catch (const Error& error) {
        throw malformed_log(fmt::format("line {}: {}", XML_GetCurrentLineNumber(parser_), error.what()));
      }
    }
    return finish();
  }

 private:
  // An exception must not pass through the parser, which is C.
  template <auto handler, class... Arguments>
  static void guarded(void* data, Arguments... arguments) {
    auto& reader = *static_cast<XmlReader*>(data);
    try {
      if (!reader.failure_) (reader.*handler)(arguments...);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_, XML_FALSE);
    }
  }

  void open(std::string_view name, const char** attributes) {
    if (open_.empty() && name != "VMAF")
      throw malformed_log(fmt::format("its root is {}, not VMAF", excerpt(name)));
    if (open_.size() > kDeepestElement) throw malformed_log("it is nested too deeply");
    const bool in_frames = open_.size() == 2 && open_.back().first == "frames";
    LogTree& tree = open_.emplace_back(name, LogTree::object()).second;
    text_.clear();
    if (in_frames && name == "frame") return collect(attributes);
    for (; *attributes != nullptr; attributes += 2) tree[attributes[0]] = attributes[1];
  }

  void collect(const char** attributes) {
    const char** number = attributes;
    while (*number != nullptr && std::string_view(*number) != "frameNum") number += 2;
    if (*number == nullptr) throw malformed_log("a frame has no frameNum");
    scores_.start_frame(to_frame_number(value_of(number)));
    for (; *attributes != nullptr; attributes += 2) {
      if (attributes != number) scores_.add(attributes[0], value_of(attributes));
    }
  }

  static double value_of(const char** attribute) {
    if (const std::optional<double> value = parse_number(attribute[1])) return *value;
    throw malformed_log(
        fmt::format("{} must be a number, not {}", excerpt(attribute[0]), excerpt(attribute[1])));
  }

  void append(const char* text, int length) { text_.append(text, static_cast<std::size_t>(length)); }

  void close(std::string_view name) {
    LogTree tree = std::move(open_.back().second);
    open_.pop_back();
    if (open_.empty()) {
      root_ = std::move(tree);
      return;
    }
    LogTree& parent = open_.back().second;
    const auto* const repeated = std::ranges::find(kRepeatedElements, name, &RepeatedElement::name);
    if (name == "error" || (repeated != kRepeatedElements.end() && repeated->holds_text))
      tree = std::string(trimmed(text_));
    if (repeated == kRepeatedElements.end()) {
      parent[std::string(name)] = std::move(tree);
    } else {
      LogTree& list = parent[repeated->list];
      if (!list.is_array()) list = LogTree::array();
      list.push_back(std::move(tree));
    }
  }

  // No log has one, and its entities could expand without bound.
  void refuse_doctype(const char* /*name*/, const char* /*system*/, const char* /*id*/, int /*subset*/) {
    throw malformed_log("a log has no DOCTYPE");
  }

  RunResult finish() {
    if (!LogNode(root_)["frames"]) throw malformed_log("it has no frames element");
    const std::string fps = LogNode(root_)["fyi"]["fps"].text();
    root_["fps"] = parse_number(fps).value_or(NAN);
    // An attribute's name may be escaped, but pooled_metrics has the true one.
    for (const LogNode& metric : LogNode(root_)["pooled_metrics"]["metrics"].items()) {
      const std::string name = metric["name"].text();
      scores_.rename(xml_name(name), name);
    }
    return read_whole_log(LogNode(root_), scores_);
  }

  XML_Parser parser_ = nullptr;
  std::exception_ptr failure_;
  std::vector<std::pair<std::string, LogTree>> open_;
  std::string text_;  // since the last element began
  LogTree root_;
  ScoreCollector scores_;
};

}  // namespace

RunResult read_xml_log(std::string_view text) { return XmlReader().read(text); }

}  // namespace acuity

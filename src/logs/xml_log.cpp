// XML logs. A plain value of the tree is an attribute, a record an element, and a list only its items.
#include <expat.h>

#include <climits>
#include <cmath>
#include <exception>
#include <memory>

#include "acuity/version.h"
#include "logs/escape.h"
#include "logs/log_formats.h"
#include "logs/log_section.h"
#include "logs/log_text.h"

namespace acuity {
namespace {

std::string xml_value(const LogWriter& out, const LogTree& value) {
  if (value.is_string()) return xml_text(value.get_ref<const std::string&>());
  return value.is_number_float() ? out.score(value.get<double>()) : value.dump();
}

void print_xml(LogWriter& out, std::string_view name, const LogTree& tree, const std::string& indent) {
  const auto print_text = [&](std::string_view text) {
    out.print("{0}<{1}>{2}</{1}>\n", indent, name, text);
  };
  if (tree.is_binary()) return for_each_row(out.result(), tree, print_text);
  if (tree.is_primitive()) return print_text(xml_value(out, tree));
  if (tree.is_array()) {
    for (const LogTree& item : tree) print_xml(out, name, item, indent);
    return;
  }
  out.print("{}<{}", indent, name);
  std::vector<std::pair<std::string_view, const LogTree*>> children;
  for (const auto& [key, part] : tree.get_ref<const LogTree::object_t&>()) {
    if (part.is_object() || part.is_binary() || (part.is_array() && !part.empty())) {
      children.emplace_back(key, &part);
    } else if (!part.empty()) {
      out.print(" {}=\"{}\"", xml_name(key), xml_value(out, part));
    }
  }
  if (children.empty()) return out.print(" />\n");
  out.print(">\n");
  for (const auto& [key, part] : children) print_xml(out, key, *part, indent + "  ");
  out.print("{}</{}>\n", indent, name);
}

class XmlReader {
 public:
  explicit XmlReader(std::size_t room)
      : tree_(room, [this](std::string_view element, const LogNode& frame) { collect(element, frame); }) {}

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
    constexpr XML_Index kPieceBytes = 1 << 20;
    for (XML_Index fed = 0; !text.empty(); fed += kPieceBytes) {
      // The parser holds a tag whole, with all its attributes.
      if (fed - last_event_ > kPieceBytes) throw malformed_log("it has a tag or comment of more than 1 MiB");
      const std::string_view piece = text.substr(0, kPieceBytes);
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
    reader.last_event_ = XML_GetCurrentByteIndex(reader.parser_) + XML_GetCurrentByteCount(reader.parser_);
    try {
      if (!reader.failure_) (reader.*handler)(arguments...);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_, XML_FALSE);
    }
  }

  void open(const char* name, const char** attributes) {
    if (!tree_.is_open() && std::string_view(name) != "VMAF")
      throw malformed_log(fmt::format("its root is {}, not VMAF", excerpt(name)));
    tree_.open(name, false);
    text_.clear();
    for (; *attributes != nullptr; attributes += 2) tree_.add(attributes[0], attributes[1]);
  }

  void append(const char* text, int length) { text_.append(text, static_cast<std::size_t>(length)); }
  void close(const char* /*name*/) { tree_.close(trimmed(std::exchange(text_, {}))); }

  // No log has one, and its entities could expand without bound.
  void refuse_doctype(const char* /*name*/, const char* /*system*/, const char* /*id*/, int /*subset*/) {
    throw malformed_log("a log has no DOCTYPE");
  }

  void collect(std::string_view element, const LogNode& frame) {
    if (element != "frame") return;
    scores_.start_frame(frame["frameNum"].integer());
    for (const auto& [name, score] : frame.members()) {
      if (name != "frameNum") scores_.add(name, score.number());
    }
  }

  RunResult finish() {
    const LogNode root = tree_.root();
    if (!root["frames"]) throw malformed_log("it has no frames element");
    // An attribute's name may be escaped, but pooled_metrics has the true one.
    for (const LogNode& metric : root["pooled_metrics"].list("metrics", "metric")) {
      const std::string name = metric["name"].text();
      scores_.rename(xml_name(name), name);
    }
    RunResult result = read_whole_log(root, scores_);
    result.fps = parse_number(root["fyi"]["fps"].text()).value_or(NAN);
    const LogNode width = root["params"]["qualityWidth"];
    if (const LogNode height = root["params"]["qualityHeight"]; width && height && !result.description) {
      result.format.width = static_cast<int>(width.integer(0, INT_MAX));
      result.format.height = static_cast<int>(height.integer(0, INT_MAX));
    }
    return result;
  }

  XML_Parser parser_ = nullptr;
  XML_Index last_event_ = 0;  // where it ended
  std::exception_ptr failure_;
  std::string text_;  // since the last tag
  ScoreCollector scores_;
  TreeBuilder tree_;
};

}  // namespace

void write_xml_log(LogWriter& out) {
  const RunResult& result = out.result();
  const ScoreTable& table = result.scores;
  out.print("<VMAF version=\"{}\">\n  <params qualityWidth=\"{}\" qualityHeight=\"{}\" />\n", kLibvmafVersion,
            result.format.width, result.format.height);
  out.print("  <fyi fps=\"{:.2f}\" />\n  <frames>\n", result.fps);
  const auto labels = out.labels([](auto name) { return fmt::format("\" {}=\"", xml_name(name)); });
  for (std::int64_t row = 0; row < out.rows(); ++row) {
    out.print("    <frame frameNum=\"{}", table.frame(row));
    out.print_row(row, labels);
    out.print("\" />\n");
  }
  out.print("  </frames>\n  <pooled_metrics>\n");
  for (const ScoreTable::Metric& metric : table.metrics()) {
    out.print("    <metric name=\"{}\" ", xml_text(metric.name));
    for (const auto& [method, value] : pooled_values(metric, table.rows()))
      out.print("{}=\"{}\" ", method, out.score(value));
    out.print("/>\n");
  }
  out.print("  </pooled_metrics>\n  <aggregate_metrics ");
  for (const auto& [name, value] : result.aggregates)
    out.print("{}=\"{}\" ", xml_name(name), out.score(value));
  out.print("/>\n");
  print_xml(out, "acuity", section_tree(result, true), "  ");
  out.print("</VMAF>\n");
}

RunResult read_xml_log(std::string_view text) { return XmlReader(TreeBuilder::room_for(text)).read(text); }

}  // namespace acuity

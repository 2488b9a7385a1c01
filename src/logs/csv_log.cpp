// CSV logs. They are read also as spreadsheets save them: with another separator, decimal commas, titles and
// empty rows.
#include <algorithm>

#include "logs/escape.h"
#include "logs/log_formats.h"
#include "logs/log_text.h"
#include "logs/score_collector.h"

namespace acuity {
namespace {

constexpr std::string_view kIncompleteMark = "# incomplete:";

// No name or number holds a line break, so a row is a line.
std::vector<std::string> split_fields(std::string_view line, char separator) {
  std::vector<std::string> fields(1);
  bool in_quotes = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == separator && !in_quotes) {
      check_columns(fields.size() - 1);  // the frame's number is none
      fields.emplace_back();
    } else if (line[i] != '"') {
      fields.back() += line[i];
    } else if (in_quotes && line.substr(i).starts_with("\"\"")) {
      fields.back() += line[i++];
    } else {
      in_quotes = !in_quotes;
    }
  }
  for (std::string& field : fields) field = std::string(trimmed(field));
  return fields;
}

bool is_frame_heading(const std::string& field) {
  return lower_case(field) == "frame" || lower_case(field) == "framenum";
}

class CsvReader {
 public:
  // `unended`: no line break follows it, as when a file is cut.
  void read_line(std::string_view line, bool unended) {
    if (headings_.empty()) return look_for_headings(line);
    const std::vector<std::string> fields = split_fields(line, separator_);
    if (unended && line.starts_with('#') && kIncompleteMark.starts_with(line)) throw cut_line();
    if (fields[0].starts_with(kIncompleteMark)) {
      result_.failure = trimmed(line.substr(line.find(':') + 1));
    } else if (!fields[0].starts_with('#') && !std::ranges::all_of(fields, &std::string::empty)) {
      read_row(fields);
      check_row_end(fields, unended);
    }
  }

  RunResult finish() {
    if (headings_.empty()) {
      throw malformed_log("it is not JSON, JSON Lines or XML, nor CSV with a column named Frame");
    }
    headings_.erase(headings_.begin() + static_cast<std::ptrdiff_t>(frame_field_));
    std::erase_if(headings_, [this](const std::string& heading) {
      return heading.empty() || (first_cells_.contains(heading) && !first_cells_.at(heading).second);
    });
    for (const std::string& heading : headings_) scores_.column_of(heading);
    result_.scores = scores_.table(headings_);
    result_.rounded = true;
    return std::move(result_);
  }

 private:
  void look_for_headings(std::string_view line) {
    for (const char separator : {',', ';', '\t', '|'}) {
      std::vector<std::string> fields = split_fields(line, separator);
      const auto frame = std::ranges::find_if(fields, is_frame_heading);
      if (frame == fields.end() || std::ssize(fields) - std::ranges::count(fields, "") < 2) continue;
      separator_ = separator;
      frame_field_ = static_cast<std::size_t>(frame - fields.begin());
      headings_ = std::move(fields);
      ends_with_separator_ = headings_.back().empty();
      while (headings_.back().empty()) headings_.pop_back();
      for (std::size_t i = 0; i < headings_.size(); ++i) {
        // The apostrophe that keeps a spreadsheet from running a name.
        if (headings_[i].starts_with('\'') && headings_[i].find_first_of("=+-@") == 1)
          headings_[i].erase(0, 1);
      }
      return;
    }
  }

  void read_row(const std::vector<std::string>& fields) {
    // libvmaf leaves a missing score out, so the row's other scores cannot be told apart.
    const std::size_t count = fields.size() - (ends_with_separator_ && fields.back().empty() ? 1 : 0);
    if (count < headings_.size()) {
      throw malformed_log(fmt::format("it has {} fields under {} headings", count, headings_.size()));
    }
    // A frame number with a point or comma has been grouped into thousands, or is no frame number.
    const std::string& frame = fields[frame_field_];
    if (frame.size() > 4 && frame.find_first_of(".,") < frame.size() &&
        frame.find_last_of(".,") == frame.size() - 4) {
      throw malformed_log(
          fmt::format("the frame number {} is ambiguous; save it as plain digits", excerpt(frame)));
    }
    scores_.start_frame(to_frame_number(number_in(frame)));
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (i == frame_field_ || fields[i].empty()) continue;
      if (i >= headings_.size()) throw malformed_log(fmt::format("{} has no heading", excerpt(fields[i])));
      if (!headings_[i].empty()) read_cell(headings_[i], fields[i]);
    }
  }

  // Editors may leave the last line break out too. A row is whole if it ends as the headings do, with a
  // separator, or else if its last number is no shorter after the point than all those above it.
  void check_row_end(const std::vector<std::string>& fields, bool unended) {
    const std::string& last = fields.back();
    const std::size_t decimals = last.size() - std::min(last.size(), last.find_last_of(".,"));
    const bool shorter = fewest_decimals_ && decimals < *fewest_decimals_;
    if (unended && (ends_with_separator_ ? fields.size() <= headings_.size() : shorter)) throw cut_line();
    fewest_decimals_ = std::min(decimals, fewest_decimals_.value_or(decimals));
  }

  static Error cut_line() { return malformed_log("the file is cut off inside this line"); }

  // A column without any number is somebody's notes. In a column of scores, text is a mistake.
  void read_cell(const std::string& heading, const std::string& field) {
    const std::optional<double> score = decimal_in(field);
    const auto& [first_cell, had_score] =
        first_cells_.try_emplace(heading, field, score.has_value()).first->second;
    if (had_score != score.has_value()) throw no_number(had_score ? field : first_cell);
    if (score) scores_.add(heading, *score);
  }

  // Scores have decimals, so a single comma is the decimal mark.
  static std::optional<double> decimal_in(std::string field) {
    const std::size_t comma = field.find(',');
    if (comma < field.size() && field.find('.') == std::string::npos) field[comma] = '.';
    return parse_number(field);
  }

  static double number_in(const std::string& field) {
    if (const std::optional<double> number = decimal_in(field)) return *number;
    throw no_number(field);
  }

  static Error no_number(const std::string& field) {
    return malformed_log(excerpt(field) + " is not a number");
  }

  char separator_ = ',';
  bool ends_with_separator_ = false;
  std::vector<std::string> headings_;
  std::size_t frame_field_ = 0;
  std::optional<std::size_t> fewest_decimals_;
  std::map<std::string, std::pair<std::string, bool>>
      first_cells_;  // by heading: the text, and if it is a number
  ScoreCollector scores_;
  RunResult result_;
};

}  // namespace

void write_csv_log(LogWriter& out) {
  const RunResult& result = out.result();
  out.print("Frame,{}\n", fmt::join(out.labels([](auto name) { return csv_field(name) + ','; }), ""));
  const std::vector<std::string> labels(result.scores.metrics().size(), ",");
  for (std::int64_t row = 0; row < out.rows(); ++row) {
    out.print("{}", result.scores.frame(row));
    out.print_row(row, labels);
    out.print(",\n");
  }
  if (!result.failure) return;
  // One field that needs no quotes, so that the line starts with the usual comment mark.
  std::string reason = printable(*result.failure);
  std::ranges::replace(reason, ',', ';');
  std::ranges::replace(reason, '"', '\'');
  out.print("{} {}\n", kIncompleteMark, reason);
}

RunResult read_csv_log(std::string_view text) {
  CsvReader reader;
  for (std::int64_t number = 1; !text.empty(); ++number) {
    try {
      const std::size_t left = text.size();
      const std::string_view line = take_line(text);
      reader.read_line(line, line.size() == left);
    } catch (const Error& error) {
      throw malformed_log(fmt::format("line {}: {}", number, error.what()));
    }
  }
  return reader.finish();
}

}  // namespace acuity

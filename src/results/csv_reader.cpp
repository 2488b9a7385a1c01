// CSV logs, also as spreadsheets save them: with another separator, decimal commas, titles and empty rows.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "results/log_readers.h"
#include "results/log_text.h"
#include "results/score_collector.h"

namespace acuity {
namespace {

constexpr std::string_view kIncompleteMark = "# incomplete:";

// No name or number holds a line break, so a row is a line.
std::vector<std::string> split_fields(std::string_view line, char separator) {
  std::vector<std::string> fields(1);
  bool in_quotes = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == separator && !in_quotes) {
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

bool is_frame_heading(std::string field) {
  for (char& letter : field) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return field == "frame" || field == "framenum";
}

class CsvReader {
 public:
  void read_line(std::string_view line) {
    if (headings_.empty()) return look_for_headings(line);
    const std::vector<std::string> fields = split_fields(line, separator_);
    if (fields[0].starts_with(kIncompleteMark)) {
      result_.failure = trimmed(line.substr(line.find(':') + 1));
    } else if (!fields[0].starts_with('#') && !std::ranges::all_of(fields, &std::string::empty)) {
      read_row(fields);
    }
  }

  RunResult finish() {
    if (headings_.empty()) {
      throw malformed_log("it is not JSON, JSON Lines or XML, nor CSV with a column named Frame");
    }
    result_.scores = scores_.table();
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
        if (i != frame_field_ && !headings_[i].empty()) scores_.column_of(headings_[i]);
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
    std::string frame = fields[frame_field_];
    if (frame.size() > 4 && frame.find_first_of(".,") < frame.size() &&
        frame.find_last_of(".,") == frame.size() - 4) {
      throw malformed_log(
          fmt::format("the frame number {} is ambiguous; save it as plain digits", excerpt(frame)));
    }
    scores_.start_frame(to_frame_number(number_in(std::move(frame))));
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (i == frame_field_ || fields[i].empty()) continue;
      if (i >= headings_.size()) throw malformed_log(fmt::format("{} has no heading", excerpt(fields[i])));
      if (!headings_[i].empty()) scores_.add(headings_[i], number_in(fields[i]));
    }
  }

  // Scores have decimals, so a single comma is the decimal mark.
  static double number_in(std::string field) {
    const std::size_t comma = field.find(',');
    if (comma < field.size() && field.find('.') == std::string::npos) field[comma] = '.';
    const std::optional<double> number = parse_number(field);
    if (!number) throw malformed_log(fmt::format("{} is not a number", excerpt(field)));
    return *number;
  }

  char separator_ = ',';
  bool ends_with_separator_ = false;
  std::vector<std::string> headings_;
  std::size_t frame_field_ = 0;
  ScoreCollector scores_;
  RunResult result_;
};

}  // namespace

RunResult read_csv_log(std::string_view text) {
  CsvReader reader;
  for (std::int64_t number = 1; !text.empty(); ++number) {
    try {
      reader.read_line(take_line(text));
    } catch (const Error& error) {
      throw malformed_log(fmt::format("line {}: {}", number, error.what()));
    }
  }
  return reader.finish();
}

}  // namespace acuity

// The program's messages, tables and progress bar.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace acuity {

// The first column is flush left, and the others flush right. Cells are valid UTF-8, and rows may be short.
[[nodiscard]] std::string text_table(const std::vector<std::vector<std::string>>& rows);

struct Progress {
  std::int64_t frames = 0;
  std::optional<std::int64_t> total;
  double seconds = 0;
};

// Shorter than `columns`, so that it never wraps.
[[nodiscard]] std::string progress_line(const Progress& progress, int columns);

class Console {
 public:
  explicit Console(std::string program) : program_(std::move(program)) {}

  // To standard output. Throws ErrorKind::output.
  static void print(std::string_view text);

  // These go to standard error, and take the progress bar's place.
  void note(std::string_view text);
  void warning(std::string_view message);
  void error(std::string_view message);

  // Shows a bar from now on, if standard error is a terminal.
  void start_progress(std::optional<std::int64_t> total, std::string label = "");
  // Cheap enough to call for each frame.
  void show_progress(std::int64_t frames);
  void clear_progress() { note(""); }

 private:
  using Clock = std::chrono::steady_clock;

  std::string program_;
  std::string label_;  // before the bar
  bool bar_enabled_ = false;
  bool bar_visible_ = false;
  std::optional<std::int64_t> total_;
  Clock::time_point start_;
  Clock::time_point next_drawing_;
};

}  // namespace acuity

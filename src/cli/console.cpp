#include "cli/console.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "core/os/process.h"
#include "core/text.h"
#include "logs/log_file.h"

namespace acuity {
namespace {

// fmt pads by the width on screen, where most East Asian characters take two cells.
std::size_t cells_on_screen(const std::string& text) {
  const std::size_t field = 2 * text.size() + 1;
  return field - (fmt::formatted_size("{:{}}", text, field) - text.size());
}

constexpr std::chrono::milliseconds kDrawingInterval{100};
// The first frames only fill the queue, and tell nothing of the speed.
constexpr double kSecondsBeforeSpeed = 0.5;
constexpr int kMinBarCells = 8;
constexpr int kMaxBarCells = 40;

std::string clock_time(double duration) {
  const long long seconds = std::llround(duration);
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

// A failure here has nowhere to be reported.
void write_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

std::string text_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()), 1);
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], cells_on_screen(row[i]));
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += i == 0 ? fmt::format("{:{}}", row[i], widths[i]) : fmt::format("  {:>{}}", row[i], widths[i]);
    }
    text += '\n';
  }
  return text;
}

std::string progress_line(const Progress& progress, int columns) {
  const auto frames = static_cast<double>(progress.frames);
  const double fps = progress.seconds >= kSecondsBeforeSpeed ? frames / progress.seconds : 0;
  const std::string speed = fps > 0 ? fmt::format("  {:.1f} fps", fps) : "";
  std::string line;
  if (progress.total && *progress.total >= std::max<std::int64_t>(progress.frames, 1)) {
    const auto total = static_cast<double>(*progress.total);
    line = fmt::format("{:3}%  {}/{} frames{}", progress.frames * 100 / *progress.total, progress.frames,
                       *progress.total, speed);
    if (fps > 0) line += fmt::format("  {} left", clock_time((total - frames) / fps));
    // The room for the figures is fixed, so that the bar keeps its length while they change.
    const int cells =
        std::min(columns - 44 - 2 * static_cast<int>(std::to_string(*progress.total).size()), kMaxBarCells);
    if (cells >= kMinBarCells) {
      const auto filled = static_cast<std::size_t>(cells * frames / total);
      line = fmt::format("[{:{}}] {}", std::string(filled, '='), cells, line);
    }
  } else {
    line = fmt::format("{} frames{}  {}", progress.frames, speed, clock_time(progress.seconds));
  }
  return line.substr(0, static_cast<std::size_t>(std::max(columns - 1, 0)));
}

void Console::print(std::string_view text) {
  writing("to standard output", [&] {
    if (!text.empty()) os::File::standard_output().write(text);
  });
}

void Console::note(std::string_view text) {
  if (bar_visible_) write_to_stderr("\r\033[K");
  bar_visible_ = false;
  if (!text.empty()) write_to_stderr(text);
}

void Console::warning(std::string_view message) {
  note(fmt::format("{}: warning: {}\n", program_, printable(message)));
}

void Console::error(std::string_view message) {
  note(fmt::format("{}: error: {}\n", program_, printable(message)));
}

void Console::start_progress(std::optional<std::int64_t> total, std::string label) {
  label_ = std::move(label);
  bar_enabled_ = os::terminal_columns().has_value();
  total_ = total;
  start_ = next_drawing_ = Clock::now();
}

void Console::show_progress(std::int64_t frames) {
  if (!bar_enabled_) return;
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_) return;
  next_drawing_ = now + kDrawingInterval;
  const Progress progress{frames, total_, std::chrono::duration<double>(now - start_).count()};
  const int columns = os::terminal_columns().value_or(0) - static_cast<int>(label_.size());
  write_to_stderr(fmt::format("\r{}{}\033[K", columns > 0 ? label_ : "", progress_line(progress, columns)));
  bar_visible_ = true;
}

}  // namespace acuity

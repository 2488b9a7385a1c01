// The functions of libvmaf.h that write logs.
#include <fmt/printf.h>

#include <algorithm>
#include <array>

#include "libvmaf/context.h"
#include "logs/log.h"
#include "logs/log_file.h"

using namespace acuity;
using namespace acuity::libvmaf;

namespace {

LogFormat to_log_format(VmafOutputFormat format) {
  constexpr std::array kFormats{LogFormat::xml, LogFormat::json, LogFormat::csv, LogFormat::sub};
  const std::size_t number = static_cast<std::size_t>(format) - 1;
  require(number < kFormats.size(), "the output format is unknown");
  return kFormats[number];
}

// %[flags][width][.precision][l]conversion, with at most two digits in each number. Other text could break
// out of its place in the log.
bool is_one_conversion(std::string_view text) {
  const auto skip = [&text](std::string_view characters, std::size_t most) {
    const std::size_t count = std::min({text.find_first_not_of(characters), text.size(), most});
    text.remove_prefix(count);
    return count > 0;
  };
  constexpr std::string_view kDigits = "0123456789";
  if (!skip("%", 1)) return false;
  skip("-+ #0", 5);
  skip(kDigits, 2);
  if (skip(".", 1)) skip(kDigits, 2);
  skip("l", 1);
  return skip("aAeEfFgG", 1) && text.empty();
}

LogFile open_log(const char* path) {
  try {
    return {path, {}, OutputKind::libvmaf_log};
  } catch (const Error& error) {
    throw Failure(EINVAL, error.what());
  }
}

void write_output(VmafContext* context, const char* path, VmafOutputFormat format,
                  const ScorePrinter& printer) {
  require_given(context, path);
  const LogFormat log_format = to_log_format(format);
  const LogFile file = open_log(path);
  const RunResult result = context->result();
  file.write([&](const TextSink& sink) { write_log_with(result, log_format, printer, sink); });
}

}  // namespace

int vmaf_write_output(VmafContext* vmaf, const char* output_path, VmafOutputFormat fmt) {
  return guarded(__func__, vmaf, [&] { write_output(vmaf, output_path, fmt, score_printer(std::nullopt)); });
}

int vmaf_write_output_with_format(VmafContext* vmaf, const char* output_path, VmafOutputFormat fmt,
                                  const char* score_format) {
  return guarded(__func__, vmaf, [&] {
    const char* const pattern = score_format == nullptr ? "%.6f" : score_format;
    require(is_one_conversion(pattern), "the score format must be one conversion of a double, such as %.17g");
    // Unlike printf, this ignores the client's locale.
    write_output(vmaf, output_path, fmt,
                 [pattern](std::string& text, double score) { text += ::fmt::sprintf(pattern, score); });
  });
}

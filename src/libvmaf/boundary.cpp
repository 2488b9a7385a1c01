#include "libvmaf/boundary.h"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <new>
#include <system_error>

#include "acuity/error.h"
#include "libvmaf/context.h"
#include "logs/escape.h"

namespace acuity::libvmaf {
namespace {

std::atomic<VmafLogLevel> level_without_context = VMAF_LOG_LEVEL_INFO;

int code_of(const std::exception& error) {
  if (const auto* failure = dynamic_cast<const Failure*>(&error)) return failure->code();
  if (const auto* own = dynamic_cast<const Error*>(&error)) {
    return own->kind() == ErrorKind::device || own->kind() == ErrorKind::output ? EIO : EINVAL;
  }
  if (const auto* system = dynamic_cast<const std::system_error*>(&error)) {
    if (system->code().value() > 0) return system->code().value();
  }
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? ENOMEM : EIO;
}

void write_line(const VmafContext* context, VmafLogLevel level, std::string_view function,
                std::string_view text) noexcept {
  if (level > (context != nullptr ? context->configuration().log_level : level_without_context.load()))
    return;
  constexpr std::array kLevelNames{"", "ERROR", "WARNING", "INFO", "DEBUG"};
  try {
    // One write, so that the lines of several contexts do not mix.
    const std::string line = fmt::format("libvmaf {} {}{}{}\n", kLevelNames.at(level), function,
                                         function.empty() ? "" : ": ", printable(text));
    std::fputs(line.c_str(), stderr);
  } catch (...) {
    std::fputs("libvmaf ERROR out of memory\n", stderr);
  }
}

}  // namespace

void require(bool holds, const char* rule) {
  if (!holds) throw Failure(EINVAL, rule);
}

void set_level_without_context(VmafLogLevel level) noexcept { level_without_context = level; }

void say(const VmafContext* context, VmafLogLevel level, std::string_view text) noexcept {
  write_line(context, level, "", text);
}

int report_exception(const VmafContext* context, std::string_view function) noexcept {
  try {
    throw;
  } catch (const std::exception& error) {
    write_line(context, VMAF_LOG_LEVEL_ERROR, function, error.what());
    return -code_of(error);
  } catch (...) {
    return -EIO;
  }
}

}  // namespace acuity::libvmaf

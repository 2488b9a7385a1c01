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

void write_line(VmafLogLevel level, std::string_view function, std::string_view text) noexcept {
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

Messages Messages::without_context() noexcept { return Messages(level_without_context); }

void Messages::set_level_without_context(VmafLogLevel level) noexcept { level_without_context = level; }

Messages Messages::of(const VmafContext* context) noexcept {
  return context == nullptr ? without_context() : context->messages();
}

void Messages::say(VmafLogLevel level, std::string_view text) const noexcept {
  if (level <= level_) write_line(level, "", text);
}

int Messages::report_exception(std::string_view function) const noexcept {
  try {
    throw;
  } catch (const std::exception& error) {
    if (level_ >= VMAF_LOG_LEVEL_ERROR) write_line(VMAF_LOG_LEVEL_ERROR, function, error.what());
    return -code_of(error);
  } catch (...) {
    return -EIO;
  }
}

}  // namespace acuity::libvmaf

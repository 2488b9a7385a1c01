#include "logs/log_file.h"

#include <fmt/core.h>

#include <system_error>

namespace acuity {
namespace {

const char* noun_for(OutputKind kind) {
  if (kind == OutputKind::page) return "report";
  if (kind == OutputKind::rates) return "summary";
  return kind == OutputKind::search ? "result" : "log";
}

}  // namespace

void writing(std::string_view name, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::system_error& error) {
    const bool closed = error.code() == std::errc::broken_pipe;
    throw Error(ErrorKind::output, fmt::format("cannot write {}: {}", name,
                                               closed ? "the pipe was closed" : error.code().message()));
  }
}

bool is_standard_output(const std::optional<std::string>& path) {
  try {
    return !path || os::status_of(*path).value_or(os::FileStatus()).identity ==
                        os::File::standard_output().status().identity;
  } catch (const std::system_error&) {
    return false;
  }
}

LogFile::LogFile(const std::optional<std::string>& path, std::span<const std::string> inputs, OutputKind kind)
    : kind_(kind),
      name_(fmt::format("the {} {}", noun_for(kind), path ? "'" + *path + "'" : "to standard output")) {
  writing(name_, [&] {
    choose_way(path, inputs);
    check_contents();
  });
}

void LogFile::choose_way(const std::optional<std::string>& path, std::span<const std::string> inputs) {
  using enum os::FileStatus::Type;
  const std::optional<os::FileStatus> status =
      path ? os::status_of(*path) : os::File::standard_output().status();
  if (status && status->type == folder) throw std::system_error(make_error_code(std::errc::is_a_directory));
  for (const std::string& input : inputs) {
    if (status && status->type == regular && os::is_same_file(path.value_or(os::kStandardOutputPath), input))
      throw refusal(fmt::format("it is the input '{}'", input));
  }
  if (!path || acuity::is_standard_output(path)) return;

  // A named pipe is not opened yet: its reader may come only after it has fed the inputs.
  if (status) os::check_writable(*path);
  way_ = Way::in_place;
  path_ = *path;
  const std::optional<std::filesystem::path> target = os::follow_links(path_);
  if (!target || (status && status->type != regular)) return;
  try {
    os::Replacement(*target).file().write("\n");  // finds a disk that is already full
  } catch (const std::system_error& error) {
    const bool folder_is_closed =
        error.code() == std::errc::permission_denied || error.code() == std::errc::read_only_file_system;
    if (status && folder_is_closed) return;
    throw;
  }
  way_ = Way::replace;
  path_ = *target;
}

void LogFile::check_contents() const {
  if (way_ == Way::standard_output) return;
  if (const std::optional<std::string> reason = reason_to_keep(path_, kind_)) throw refusal(*reason);
}

os::File LogFile::write_and_keep(const Content& content) const {
  os::File file;
  const auto fill = [&content](const os::File& target) {
    content([&target](std::string_view text) { target.write(text); });
  };
  writing(name_, [&] {
    if (way_ == Way::replace) {
      os::Replacement replacement(path_);
      fill(replacement.file());
      check_contents();
      if (replacement.commit()) file = std::move(replacement.file());
    }
    if (file) return;
    check_contents();
    file = is_standard_output() ? os::File::standard_output() : os::File(path_, os::File::Access::overwrite);
    fill(file);
    if (!is_standard_output()) file.sync();
  });
  return file;
}

Error LogFile::refusal(std::string_view reason) const {
  return {ErrorKind::output, fmt::format("cannot write {}: {}", name_, reason)};
}

}  // namespace acuity

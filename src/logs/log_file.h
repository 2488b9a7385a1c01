// Where a log or a page goes. Everything here throws ErrorKind::output, with the file's name and the cause.
#pragma once

#include <functional>
#include <string>

#include "acuity/error.h"
#include "core/os/file.h"
#include "logs/replaceable.h"

namespace acuity {

// Does `work`, and turns its std::system_error into "cannot write <name>: <cause>".
void writing(std::string_view name, const std::function<void()>& work);

// No path, or another name of it, such as /dev/stdout.
[[nodiscard]] bool is_standard_output(const std::optional<std::string>& path);

class LogFile {
 public:
  // Hands its text, in pieces, to the function that it is given. It may be asked a second time.
  using Content = std::function<void(const std::function<void(std::string_view)>&)>;

  // Checks that the file can be written, is none of `inputs`, and holds nothing that `kind` may not replace.
  // It changes nothing. No path means standard output.
  LogFile(const std::optional<std::string>& path, std::span<const std::string> inputs, OutputKind kind);

  [[nodiscard]] bool is_standard_output() const { return way_ == Way::standard_output; }

  // A regular file is replaced whole or not at all, where its folder allows that.
  void write(const Content& content) const { (void)write_and_keep(content); }

 private:
  friend class StreamFile;
  enum class Way { standard_output, in_place, replace };

  void choose_way(const std::optional<std::string>& path, std::span<const std::string> inputs);
  void check_contents() const;
  // The file stays open at its end, and a new one is locked.
  [[nodiscard]] os::File write_and_keep(const Content& content) const;
  [[nodiscard]] Error refusal(std::string_view reason) const;

  Way way_ = Way::standard_output;
  OutputKind kind_;
  std::string name_;
  std::filesystem::path path_;
};

}  // namespace acuity

// Where a log goes. Everything here throws ErrorKind::output, with the file's name and the cause.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace acuity {

// Writes all of `text`, unbuffered.
void write_all(int descriptor, std::string_view text, std::string_view name);

class LogFile {
 public:
  // Hands its text, in pieces, to the function that it is given. It may be asked a second time.
  using Content = std::function<void(const std::function<void(std::string_view)>&)>;

  // Checks that the log can be written and is none of `inputs`, and changes nothing. No path means
  // standard output. Messages call it `kind`.
  LogFile(const std::optional<std::string>& path, std::span<const std::string> inputs,
          std::string_view kind = "log");

  // Also by another name, such as /dev/stdout.
  [[nodiscard]] bool is_standard_output() const { return way_ == Way::standard_output; }

  // A regular file is replaced whole or not at all, where its folder allows that.
  void write(const Content& content) const;

 private:
  enum class Way { standard_output, in_place, replace };

  void write_in_place(const Content& content) const;
  [[nodiscard]] bool replace(const Content& content) const;

  Way way_ = Way::standard_output;
  std::string name_;
  std::filesystem::path path_;
};

}  // namespace acuity

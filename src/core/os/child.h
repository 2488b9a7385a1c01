// Other programs. Failures throw std::system_error.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>

#include "core/os/file.h"

namespace acuity::os {

// A program that runs beside this one, with no shell between them and nothing on its standard input.
class Child {
 public:
  // The first argument is the program, which is looked for on the PATH.
  explicit Child(std::span<const std::string> arguments);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  // Kills it if it still runs.
  ~Child();

  // A pipe from its standard output.
  [[nodiscard]] const File& output() const { return output_; }
  // The end of what it has written to standard error.
  [[nodiscard]] std::string last_errors() const;
  // Its exit code, or 128 and the signal that ended it. None if it still runs after so long.
  [[nodiscard]] std::optional<int> wait(std::chrono::milliseconds patience);

 private:
  int process_ = 0;
  std::optional<int> code_;
  File output_;
  File errors_;  // no pipe, so that the program never waits for a reader
};

}  // namespace acuity::os

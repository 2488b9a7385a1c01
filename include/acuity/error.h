// The exception that every part of Acuity throws.
#pragma once

#include <stdexcept>
#include <string>

namespace acuity {

enum class ErrorKind {
  usage,         // a call or command line that contradicts itself
  option,        // an unknown feature, or an option value that is malformed or out of range
  model,         // a model that is missing or malformed
  input,         // an input that cannot be opened, has a bad header, or does not match the other
  broken_input,  // an input that has no frames or breaks off
  unsupported,   // pictures that a metric cannot measure, such as ones that are too small
  device,        // a back end that cannot start, or fails while it runs
  output,        // a log that cannot be written
};

// what() is a sentence for the user that names the cause.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace acuity

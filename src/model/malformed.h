// Reports a fault in a model file.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "acuity/error.h"

namespace acuity::model {

// The message gives the cause only: Model::from_json puts the model's label in front.
template <typename... Args>
[[noreturn]] void malformed(fmt::format_string<Args...> cause, Args&&... args) {
  throw Error(ErrorKind::model, fmt::format(cause, std::forward<Args>(args)...));
}

// Text from a file, made fit for a message: short, and free of bytes that a terminal would act on.
inline std::string excerpt(std::string_view text, std::size_t max_length = 60) {
  std::string result;
  for (const char c : text.substr(0, max_length)) result += c >= ' ' && c <= '~' ? c : '?';
  if (text.size() > max_length) result += "...";
  return result;
}

}  // namespace acuity::model

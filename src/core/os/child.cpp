#include "core/os/child.h"

#include <algorithm>

namespace acuity::os {

std::string Child::last_errors() const {
  std::string text(std::size_t{16} << 10, '\0');
  const auto part = std::as_writable_bytes(std::span(text));
  const std::int64_t offset = std::max<std::int64_t>(errors_.status().size - std::ssize(text), 0);
  text.resize(errors_.read({&part, 1}, offset).value_or(0));
  return text;
}

}  // namespace acuity::os

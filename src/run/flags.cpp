#include "run/flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "core/text.h"

namespace acuity {
namespace {

std::int64_t parse_c_literal(const std::string& text, bool is_signed) {
  char* end = nullptr;
  errno = 0;
  const unsigned long long value = std::strtoull(text.c_str(), &end, 0);
  if (text.empty() || end != text.c_str() + text.size() || errno != 0) {
    throw Error(ErrorKind::usage, "it must be a whole number");
  }
  return is_signed ? std::int64_t{static_cast<std::int32_t>(value)} : static_cast<std::uint32_t>(value);
}

FlagValue read_value(const FlagType& type, const std::string& item) {
  using enum FlagType::Kind;
  FlagValue value{item};
  bool valid = true;
  if (type.kind == choice) {
    value.integer = std::ranges::find(type.words, item) - type.words.begin();
    valid = value.integer < std::ssize(type.words);
  } else if (type.kind == integer || type.kind == count || type.kind == number) {
    value.number = type.kind == integer ? static_cast<double>(parse_c_literal(item, type.lowest < 0))
                                        : parse_number(item).value_or(NAN);
    valid = value.number >= static_cast<double>(type.lowest) &&
            value.number <= static_cast<double>(type.highest) &&
            (type.kind == number || value.number == std::trunc(value.number));
    if (valid) value.integer = static_cast<std::int64_t>(value.number);
  }
  if (valid) return value;
  throw Error(ErrorKind::usage, fmt::format("{} must be {}", type.list ? "each item" : "it", type.allowed()));
}

}  // namespace

std::string FlagType::allowed() const {
  if (words.empty()) return fmt::format("{} to {}", lowest, highest);
  return fmt::format("{}{}{}", fmt::join(words.begin(), words.end() - 1, ", "),
                     words.size() > 1 ? " or " : "", words.back());
}

std::vector<const Flag*> flags_for(unsigned use) {
  std::vector<const Flag*> flags;
  for (const FlagGroup& group : flag_groups()) {
    for (const Flag& flag : group.flags) {
      if (flag.serves(use)) flags.push_back(&flag);
    }
  }
  return flags;
}

void apply_flag(const Flag& flag, const std::string& text, Draft& draft) {
  try {
    if (!flag.type.list) return flag.apply(draft, read_value(flag.type, text));
    std::istringstream items(text + ',');
    for (std::string item; std::getline(items, item, ',');) flag.apply(draft, read_value(flag.type, item));
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("bad --{} '{}': {}", flag.name, text, error.what()));
  }
}

}  // namespace acuity

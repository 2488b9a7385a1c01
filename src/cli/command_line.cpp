#include "cli/command_line.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/spelling.h"

namespace acuity {
namespace {

Error bad_argument(const std::string& message) { return {ErrorKind::usage, message}; }

// `typed` is "--name" or an abbreviation. One that works in libvmaf, such as --d, must not become ambiguous
// through our additions.
const Flag& flag_by_name(std::string_view typed, std::span<const Flag* const> flags) {
  std::string name(typed.substr(2));
  std::ranges::replace(name, '-', '_');
  std::vector<std::string_view> known;
  std::vector<std::string_view> completions;
  std::vector<const Flag*> in_libvmaf;
  const Flag* completed = nullptr;
  for (const Flag* flag : flags) {
    if (flag->name.empty()) continue;
    if (flag->name == name) return *flag;
    known.push_back(flag->name);
    if (!flag->name.starts_with(name)) continue;
    completions.push_back(flag->name);
    completed = flag;
    if (flag->serves(kLibvmaf)) in_libvmaf.push_back(flag);
  }
  if (in_libvmaf.size() == 1) return *in_libvmaf.front();
  if (completions.size() == 1) return *completed;
  throw bad_argument(completions.empty()
                         ? fmt::format("unknown flag '{}'; {}", typed, spelling_hint(name, known))
                         : fmt::format("'{}' is ambiguous: --{}", typed, fmt::join(completions, ", --")));
}

const Flag& flag_by_letter(char letter, std::span<const Flag* const> flags) {
  const auto flag = std::ranges::find(flags, letter, &Flag::letter);
  if (letter == 0 || flag == flags.end()) throw bad_argument(fmt::format("unknown flag '-{}'", letter));
  return **flag;
}

Error missing_value(const Flag& flag) {
  if (flag.letter == 'h') return bad_argument("-h is --height and needs a value; for help, use --help");
  if (flag.name.empty()) return bad_argument(fmt::format("-{} needs a value", flag.letter));
  return bad_argument(fmt::format("--{} needs a value", flag.name));
}

}  // namespace

Draft read_arguments(std::span<const std::string> arguments, unsigned use, bool as_libvmaf) {
  const std::vector<const Flag*> flags = flags_for(use);
  Draft draft;
  draft.request.comparison.as_libvmaf = draft.request.comparison.settings.lenient_options = as_libvmaf;
  const auto goes_on = [&draft] { return draft.request.action == Action::score; };
  auto next = arguments.begin();
  // A value that is not attached is the next argument, whatever that looks like.
  const auto apply = [&](const Flag& flag, std::optional<std::string> value) {
    if (!flag.takes_value() && value) throw bad_argument(fmt::format("--{} takes no value", flag.name));
    if (flag.takes_value() && !value) {
      if (next == arguments.end()) throw missing_value(flag);
      value = *next++;
    }
    apply_flag(flag, value.value_or(""), draft);
  };
  while (next != arguments.end() && goes_on()) {
    const std::string& argument = *next++;
    if (argument == "--") break;
    if (argument.starts_with("--")) {
      const std::size_t equals = argument.find('=');
      apply(flag_by_name(argument.substr(0, equals), flags),
            equals == std::string::npos ? std::nullopt : std::optional(argument.substr(equals + 1)));
    } else if (argument.size() > 1 && argument[0] == '-') {
      for (std::size_t i = 1; i < argument.size() && goes_on(); ++i) {
        const Flag& flag = flag_by_letter(argument[i], flags);
        const bool attached = flag.takes_value() && i + 1 < argument.size();
        apply(flag, attached ? std::optional(argument.substr(i + 1)) : std::nullopt);
        if (attached) break;
      }
    } else {
      draft.files.push_back(argument);
    }
  }
  std::vector<std::string>& rest = use == kSearch ? draft.search.encoder : draft.files;
  rest.insert(rest.end(), next, arguments.end());
  return draft;
}

}  // namespace acuity

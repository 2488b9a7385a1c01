#include "cli/manual/interface.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "cli/command.h"
#include "cli/command_line.h"

namespace acuity::manual {
namespace {

std::vector<std::string> words_of(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return std::string_view(",;:()").find(letter) != std::string_view::npos; },
      ' ');
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> word;)
    words.push_back(word.ends_with('.') ? word.erase(word.size() - 1) : word);
  return words;
}

// A subcommand prints its help straight to standard output, which this program has no other use for.
std::string printed_help(const std::string& subcommand) {
  const int file = memfd_create("help", 0);
  if (file < 0 || dup2(file, STDOUT_FILENO) < 0 || run_command({"acuity", subcommand, "--help"}) != 0)
    throw Error(ErrorKind::output, "cannot get the help of acuity " + subcommand);
  std::string text(static_cast<std::size_t>(lseek(file, 0, SEEK_END)), '\0');
  if (pread(file, text.data(), text.size(), 0) != std::ssize(text))
    throw Error(ErrorKind::output, "cannot read the help of acuity " + subcommand);
  close(file);
  return text;
}

bool accepts(const Flag& flag, const std::string& value) {
  try {
    Draft draft;
    flag.apply(draft, value);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::vector<const Flag*> all_flags() {
  std::vector<const Flag*> flags;
  for (const FlagGroup& group : flag_groups()) {
    for (const Flag& flag : group.flags) flags.push_back(&flag);
  }
  return flags;
}

// The main help has a line for each: "  acuity NAME ARGUMENTS   summary".
std::vector<Subcommand> subcommands() {
  std::vector<Subcommand> found;
  std::istringstream lines(help_text("acuity"));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("  acuity ")) continue;
    Subcommand& command =
        found.emplace_back(Subcommand{words_of(line)[1], line.substr(line.rfind("  ") + 2)});
    command.help = printed_help(command.name);
    // The opening paragraph may name flags of other commands.
    const std::vector<std::string> words = words_of(command.help.substr(command.help.find("\n\n")));
    for (const Flag* flag : all_flags()) {
      const std::vector<std::string> names = spellings(*flag);
      const bool named = std::ranges::find_first_of(words, names) != words.end();
      if (named && !flag->name.starts_with("list_")) command.flags.push_back(flag);
    }
  }
  return found;
}

std::vector<std::string> spellings(const Flag& flag) {
  std::vector<std::string> names;
  if (flag.letter != 0) names.push_back({'-', flag.letter});
  if (!flag.name.empty()) names.push_back("--" + std::string(flag.name));
  return names;
}

std::string help_in_one_line(const Flag& flag) {
  std::string text(flag.help);
  std::ranges::replace(text, '\n', ' ');
  return text;
}

bool takes_file(const Flag& flag) { return flag.argument == "FILE"; }

std::vector<std::string> choices(const Flag& flag) {
  std::vector<std::string> values;
  if (flag.name == "model") {
    for (const BuiltinModelInfo& model : list_models()) values.push_back("version=" + model.version);
  } else if (flag.name == "feature") {
    for (const FeatureInfo& feature : list_features()) values.push_back(feature.name);
  } else if (flag.argument == "VERSION") {
    for (int major = 1; accepts(flag, "v" + std::to_string(major) + ".0"); ++major)
      values.push_back("v" + std::to_string(major) + ".0");
  } else if (!flag.argument.empty() && !accepts(flag, "?")) {
    // The words of the help that the parser takes, but for examples of numbers.
    for (const std::string& word : words_of(std::string(flag.help))) {
      const bool is_example =
          word.find_first_of("0123456789") != std::string::npos && flag.argument != "FORMAT";
      if (!is_example && accepts(flag, word) && std::ranges::count(values, word) == 0) values.push_back(word);
    }
  }
  return values;
}

std::string escaped(std::string_view text, std::string_view letters, std::string_view before) {
  std::string result;
  for (const char letter : text) {
    if (letters.find(letter) != std::string_view::npos) result += before;
    result += letter;
  }
  return result;
}

}  // namespace acuity::manual

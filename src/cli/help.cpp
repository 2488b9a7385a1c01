#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "cli/subcommands.h"

namespace acuity {
namespace {

constexpr std::size_t kHelpColumns = 80;
constexpr std::size_t kFormWidth = 30;

// `start`, and then the words of `text` in lines that are indented by `indent`.
std::string wrapped(std::string_view start, std::size_t indent, const std::string& text) {
  std::string lines;
  std::string line = fmt::format("{:{}}", start, indent);
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() + 1 + word.size() > kHelpColumns)
      lines += std::exchange(line, std::string(indent, ' ')) + '\n';
    line += line.empty() || line.back() == ' ' ? word : ' ' + word;
  }
  return lines + line + '\n';
}

std::string call_of(std::string_view program, const Subcommand& command) {
  return fmt::format("{}{}{}", program, command.name.empty() ? "" : " ", command.name);
}

std::string usage_lines(std::string_view program, const Subcommand& command) {
  std::string text;
  // libvmaf takes no files without a flag.
  for (const std::string_view form : std::span(command.synopsis).subspan(program == "vmaf" ? 1 : 0))
    text += fmt::format("{:7}{} {}\n", text.empty() ? "Usage:" : "", call_of(program, command), form);
  return text;
}

std::string form_of(const Flag& flag) {
  std::string form =
      flag.letter != 0 ? fmt::format("  -{}{}", flag.letter, flag.name.empty() ? "" : ",") : "";
  if (!flag.name.empty()) form = fmt::format("{:5} --{}", form, flag.name);
  return fmt::format("{} {}", form, flag.type.argument);
}

}  // namespace

std::string flag_help(const Flag& flag, const Subcommand& command) {
  std::string text(command.own_help.contains(flag.name) ? command.own_help.at(flag.name) : flag.help);
  if (const std::size_t mark = text.find("{}"); mark != std::string::npos)
    text.replace(mark, 2, flag.type.allowed());
  return flag.type.repeatable ? text + "; may be repeated" : text;
}

std::string usage_text(std::string_view program, const Subcommand& command) {
  return fmt::format("{}'{} --help' lists the options.\n", usage_lines(program, command),
                     call_of(program, command));
}

std::string help_text(std::string_view program, const Subcommand& command) {
  std::string text = usage_lines(program, command) + wrapped("", 0, std::string(command.description));
  if (program == "acuity") {
    text += "\nExamples:\n";
    for (const std::string_view example : command.examples)
      text += fmt::format("  {} {}\n", call_of(program, command), example);
  }
  if (program == "acuity" && command.name.empty()) {
    text += "\nSubcommands, each with its own --help:\n";
    for (const Subcommand& other : subcommands())
      text += wrapped("  " + call_of(program, other), kFormWidth, std::string(other.summary));
  }
  for (const FlagGroup& group : flag_groups()) {
    std::string lines;
    for (const Flag& flag : group.flags) {
      if (flag.serves(command.use)) lines += wrapped(form_of(flag), kFormWidth, flag_help(flag, command));
    }
    if (!lines.empty()) text += fmt::format("\n{}:\n{}", group.title, lines);
  }
  text += "\nExit codes:\n";
  for (const auto& [codes, cause] : exit_codes()) text += fmt::format("  {:10}{}\n", codes, cause);
  return text;
}

}  // namespace acuity

#include <fmt/format.h>

#include <algorithm>

#include "cli/manual/manual.h"

namespace acuity::manual {
namespace {

// Bash splits words at '=', so "--backend=c" and "version=vmaf" each come as three.
constexpr std::string_view kBash =
    R"sh(# Completion of acuity for bash. Generated from the command's table of flags.
_acuity() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} flag=${{COMP_WORDS[COMP_CWORD - 1]}} flags choices='' subcommands=''
  if [[ $word == = ]]; then
    word=''
  elif [[ $flag == = ]]; then
    flag=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  COMPREPLY=()
  case $flag in
{values}  esac
  if [[ -z $choices && $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{flags}    esac
    choices=$flags
  fi
  if [[ -n $choices ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
    return
  fi
  ((COMP_CWORD > 1)) || subcommands='{subcommands}'
  compopt -o filenames 2>/dev/null
  mapfile -t COMPREPLY < <(compgen -f -W "$subcommands" -- "$word")
}}
complete -F _acuity acuity
)sh";

bool takes_file(const Flag& flag) { return flag.type.kind == FlagType::Kind::file; }

std::vector<std::string> choices(const Flag& flag) {
  if (flag.type.more_words != nullptr) return flag.type.more_words();
  return {flag.type.words.begin(), flag.type.words.end()};
}

std::string long_names(const Subcommand& command) {
  std::vector<std::string> names;
  for (const Flag* flag : flags_for(command.use)) {
    if (!flag->name.empty()) names.push_back(spellings(*flag).back());
  }
  return fmt::format("{}", fmt::join(names, " "));
}

std::string single_quoted(std::string_view text) { return fmt::format("'{}'", escaped(text, "'", "'\\'")); }

std::string zsh_arguments(const Subcommand& command, std::string_view first_word) {
  std::string text = "    _arguments -s -S \\\n";
  for (const Flag* flag : flags_for(command.use)) {
    std::string action = takes_file(*flag) ? "_files" : " ";
    if (const auto values = choices(*flag); !values.empty())
      action = fmt::format("({})", fmt::join(values, " "));
    const std::string value =
        flag->takes_value() ? fmt::format(":{}:{}", escaped(flag->type.argument, ":"), action) : "";
    for (const std::string& spelling : spellings(*flag)) {
      const char* const joiner = !flag->takes_value() ? "" : spelling.starts_with("--") ? "=" : "+";
      const std::string help = escaped(flag_help(*flag, command), "[]");
      text += fmt::format("      {} \\\n",
                          single_quoted(fmt::format("*{}{}[{}]{}", spelling, joiner, help, value)));
    }
  }
  return text + fmt::format("      {}'*:file:_files'\n    ;;\n", first_word);
}

std::string fish_lines(const Subcommand& command, std::string_view condition) {
  std::string text;
  for (const Flag* flag : flags_for(command.use)) {
    text += fmt::format("complete -c acuity -n '{}'", condition);
    if (flag->letter != 0) text += fmt::format(" -s {}", flag->letter);
    if (!flag->name.empty()) text += fmt::format(" -l {}", flag->name);
    if (flag->takes_value()) text += takes_file(*flag) ? " -r" : " -x";
    if (const auto values = choices(*flag); !values.empty())
      text += fmt::format(" -a '{}'", fmt::join(values, " "));
    text += fmt::format(" -d '{}'\n", escaped(flag_help(*flag, command), "\\'"));
  }
  return text;
}

std::string subcommand_names() {
  std::string names;
  for (const Subcommand& command : subcommands())
    names += fmt::format("{}{}", names.empty() ? "" : " ", command.name);
  return names;
}

}  // namespace

std::string bash_completion() {
  std::string values;
  std::vector<const Flag*> all = flags_for(kRun);
  std::ranges::copy(flags_for(kOwn), std::back_inserter(all));
  for (const Flag* flag : all) {
    if (!flag->takes_value() || takes_file(*flag)) continue;
    const std::vector<std::string> words = choices(*flag);
    values += fmt::format("    {}) {} ;;\n", fmt::join(spellings(*flag), " | "),
                          words.empty() ? "return" : fmt::format("choices='{}'", fmt::join(words, " ")));
  }
  std::vector<std::string> versions;
  for (const BuiltinModelInfo& model : list_models()) versions.push_back(model.version);
  values += fmt::format("    version) choices='{}' ;;\n", fmt::join(versions, " "));

  std::string flags;
  for (const Subcommand& command : subcommands())
    flags += fmt::format("      {}) flags='{}' ;;\n", command.name, long_names(command));
  flags += fmt::format("      *) flags='{}' ;;\n", long_names(scoring_command()));
  return fmt::format(fmt::runtime(kBash), fmt::arg("values", values), fmt::arg("flags", flags),
                     fmt::arg("subcommands", subcommand_names()));
}

std::string zsh_completion() {
  std::string text = "#compdef acuity\n# Generated from the command's table of flags.\ncase $words[2] in\n";
  for (const Subcommand& command : subcommands())
    text += fmt::format("  {})\n{}", command.name, zsh_arguments(command, ""));
  const std::string first_word =
      fmt::format("'1:subcommand or file:{{compadd {}; _files}}' ", subcommand_names());
  return text + "  *)\n" + zsh_arguments(scoring_command(), first_word) + "esac\n";
}

std::string fish_completion() {
  std::string text = "# Completion of acuity for fish. Generated from the command's table of flags.\n";
  for (const Subcommand& command : subcommands()) {
    text += fmt::format("complete -c acuity -n __fish_is_first_arg -a {} -d '{}'\n", command.name,
                        escaped(command.summary, "\\'"));
    text += fish_lines(command, fmt::format("__fish_seen_subcommand_from {}", command.name));
  }
  return text + fish_lines(scoring_command(), "not __fish_seen_subcommand_from " + subcommand_names());
}

}  // namespace acuity::manual

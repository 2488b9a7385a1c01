#include <fmt/format.h>

#include "cli/manual/interface.h"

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

std::string long_names(const std::vector<const Flag*>& flags) {
  std::vector<std::string> names;
  for (const Flag* flag : flags) {
    if (!flag->name.empty()) names.push_back(spellings(*flag).back());
  }
  return fmt::format("{}", fmt::join(names, " "));
}

std::string single_quoted(std::string_view text) { return fmt::format("'{}'", escaped(text, "'", "'\\'")); }

std::string zsh_arguments(const std::vector<const Flag*>& flags, std::string_view first_word) {
  std::string text = "    _arguments -s -S \\\n";
  for (const Flag* flag : flags) {
    std::string action = takes_file(*flag) ? "_files" : " ";
    if (const auto values = choices(*flag); !values.empty())
      action = fmt::format("({})", fmt::join(values, " "));
    const bool has_value = !flag->argument.empty();
    const std::string value = has_value ? fmt::format(":{}:{}", escaped(flag->argument, ":"), action) : "";
    for (const std::string& spelling : spellings(*flag)) {
      const char* const joiner = !has_value ? "" : spelling.starts_with("--") ? "=" : "+";
      const std::string help = escaped(help_in_one_line(*flag), "[]");
      text += fmt::format("      {} \\\n",
                          single_quoted(fmt::format("*{}{}[{}]{}", spelling, joiner, help, value)));
    }
  }
  return text + fmt::format("      {}'*:file:_files'\n    ;;\n", first_word);
}

std::string fish_lines(const std::vector<const Flag*>& flags, std::string_view condition) {
  std::string text;
  for (const Flag* flag : flags) {
    text += fmt::format("complete -c acuity -n '{}'", condition);
    if (flag->letter != 0) text += fmt::format(" -s {}", flag->letter);
    if (!flag->name.empty()) text += fmt::format(" -l {}", flag->name);
    if (!flag->argument.empty()) text += takes_file(*flag) ? " -r" : " -x";
    if (const auto values = choices(*flag); !values.empty())
      text += fmt::format(" -a '{}'", fmt::join(values, " "));
    text += fmt::format(" -d '{}'\n", escaped(help_in_one_line(*flag), "\\'"));
  }
  return text;
}

std::string names_of(const std::vector<Subcommand>& commands) {
  std::string names;
  for (const Subcommand& command : commands) names += (names.empty() ? "" : " ") + command.name;
  return names;
}

}  // namespace

std::string bash_completion() {
  std::string values;
  for (const Flag* flag : all_flags()) {
    if (flag->argument.empty() || takes_file(*flag)) continue;
    const std::vector<std::string> words = choices(*flag);
    values += fmt::format("    {}) {} ;;\n", fmt::join(spellings(*flag), " | "),
                          words.empty() ? "return" : fmt::format("choices='{}'", fmt::join(words, " ")));
  }
  std::vector<std::string> versions;
  for (const BuiltinModelInfo& model : list_models()) versions.push_back(model.version);
  values += fmt::format("    version) choices='{}' ;;\n", fmt::join(versions, " "));

  const std::vector<Subcommand> commands = subcommands();
  std::string flags;
  for (const Subcommand& command : commands)
    flags += fmt::format("      {}) flags='{}' ;;\n", command.name, long_names(command.flags));
  flags += fmt::format("      *) flags='{}' ;;\n", long_names(all_flags()));
  return fmt::format(fmt::runtime(kBash), fmt::arg("values", values), fmt::arg("flags", flags),
                     fmt::arg("subcommands", names_of(commands)));
}

std::string zsh_completion() {
  const std::vector<Subcommand> commands = subcommands();
  std::string text = "#compdef acuity\n# Generated from the command's table of flags.\ncase $words[2] in\n";
  for (const Subcommand& command : commands)
    text += fmt::format("  {})\n{}", command.name, zsh_arguments(command.flags, ""));
  const std::string first_word =
      fmt::format("'1:subcommand or file:{{compadd {}; _files}}' ", names_of(commands));
  return text + "  *)\n" + zsh_arguments(all_flags(), first_word) + "esac\n";
}

std::string fish_completion() {
  const std::vector<Subcommand> commands = subcommands();
  std::string text = "# Completion of acuity for fish. Generated from the command's table of flags.\n";
  for (const Subcommand& command : commands) {
    text += fmt::format("complete -c acuity -n __fish_is_first_arg -a {} -d '{}'\n", command.name,
                        escaped(command.summary, "\\'"));
    text += fish_lines(command.flags, "__fish_seen_subcommand_from " + command.name);
  }
  return text + fish_lines(all_flags(), "not __fish_seen_subcommand_from " + names_of(commands));
}

}  // namespace acuity::manual

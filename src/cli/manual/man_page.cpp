#include <fmt/format.h>

#include "acuity/version.h"
#include "cli/manual/manual.h"

namespace acuity::manual {
namespace {

constexpr std::string_view kClosing = R"(.SH ENVIRONMENT
.TP
.B ACUITY_MODEL_DIR
A folder with the model files that were not built in.
.TP
.B ACUITY_MODULE_DIR
The folder with the modules for FFmpeg's libraries, HIP and SYCL.
.SH SEE ALSO
The whole manual is the folder docs of the source, which is installed as
.IR share/doc/acuity .
)";

// One line of text, which may start with a dot or an apostrophe.
std::string roff(std::string_view text) { return "\\&" + escaped(text, "\\-"); }

std::string flag_entry(const Flag& flag, const Subcommand& command) {
  std::vector<std::string> forms;
  for (const std::string& spelling : spellings(flag))
    forms.push_back(fmt::format("\\fB{}\\fR", roff(spelling)));
  const std::string argument =
      flag.type.argument.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(flag.type.argument));
  return fmt::format(".TP\n{}{}\n{}\n", fmt::join(forms, ", "), argument, roff(flag_help(flag, command)));
}

std::string synopsis(const Subcommand& command) {
  std::string lines;
  for (const std::string_view form : command.synopsis)
    lines += fmt::format(".B acuity {}\n{}\n.br\n", command.name, roff(form));
  return lines;
}

std::string examples(const Subcommand& command) {
  std::string lines;
  for (const std::string_view example : command.examples)
    lines +=
        roff(fmt::format("acuity {}{}{}", command.name, command.name.empty() ? "" : " ", example)) + '\n';
  return lines;
}

}  // namespace

std::string man_page() {
  const Subcommand& scoring = scoring_command();
  std::string page =
      fmt::format(".TH ACUITY 1 \"\" \"Acuity {}\"\n.nh\n.ad l\n.SH NAME\nacuity \\- {}\n.SH SYNOPSIS\n{}",
                  version(), scoring.summary, synopsis(scoring));
  for (const Subcommand& command : subcommands()) page += synopsis(command);
  page += fmt::format(".SH DESCRIPTION\n{}\n.SH OPTIONS\n", roff(scoring.description));
  for (const FlagGroup& group : flag_groups()) {
    std::string entries;
    for (const Flag& flag : group.flags) entries += flag.serves(kRun) ? flag_entry(flag, scoring) : "";
    if (!entries.empty()) page += fmt::format(".SS {}\n{}", group.title, entries);
  }
  page += ".SH SUBCOMMANDS\n";
  for (const Subcommand& command : subcommands()) {
    page += fmt::format(".SS acuity {}\n{}\n", command.name, roff(command.description));
    for (const Flag* flag : flags_for(command.use)) page += flag_entry(*flag, command);
  }
  page += ".SH EXAMPLES\n.EX\n" + examples(scoring);
  for (const Subcommand& command : subcommands()) page += examples(command);
  page += ".EE\n.SH EXIT STATUS\n";
  for (const auto& [codes, cause] : exit_codes())
    page += fmt::format(".TP\n{}\n{}\n", roff(codes), roff(cause));
  return page + std::string(kClosing);
}

}  // namespace acuity::manual

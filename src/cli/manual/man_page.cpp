#include <fmt/format.h>

#include "acuity/version.h"
#include "cli/manual/manual.h"

namespace acuity::manual {
namespace {

constexpr std::string_view kClosing = R"(.SH EXIT STATUS
0 on success, also with warnings, and 1 for a mistake in the command line.
2 if
.B acuity check
fails, and 3 if a score is below
.BR \-\-fail_below .
234 if an input has no frames, breaks off or cannot be measured, and 255 for any other failure.
.SH ENVIRONMENT
.TP
.B ACUITY_MODEL_DIR
A folder with the model files that were not built in.
.TP
.B ACUITY_MODULE_DIR
The folder with the modules for FFmpeg's libraries, HIP and SYCL.
.SH EXAMPLES
.EX
acuity ref.mov dis.mp4
acuity ref.mov dis.mp4 \-\-feature psnr \-o log.json
acuity ref.mov 1080p.mp4 720p.mkv 360p.ts
acuity \-r ref.yuv \-d dis.yuv \-w 1920 \-h 1080 \-p 420 \-b 10
.EE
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

}  // namespace

std::string man_page() {
  const Subcommand& scoring = scoring_command();
  std::string page =
      fmt::format(".TH ACUITY 1 \"\" \"Acuity {}\"\n.nh\n.ad l\n.SH NAME\nacuity \\- {}\n.SH SYNOPSIS\n{}",
                  version(), scoring.summary, synopsis(scoring));
  for (const Subcommand& command : subcommands()) page += synopsis(command);
  page += fmt::format(".SH DESCRIPTION\n{}\n.SH OPTIONS\n", roff(scoring.description));
  for (const FlagGroup& group : flag_groups()) {
    page += fmt::format(".SS {}\n", group.title);
    for (const Flag& flag : group.flags) page += flag_entry(flag, scoring);
  }
  page += ".SH SUBCOMMANDS\n";
  for (const Subcommand& command : subcommands()) {
    page += fmt::format(".SS acuity {}\n{}\n", command.name, roff(command.description));
    for (const Flag* flag : flags_for(command.use)) page += flag_entry(*flag, command);
  }
  return page + std::string(kClosing);
}

}  // namespace acuity::manual

#include <fmt/format.h>

#include <sstream>

#include "acuity/version.h"
#include "cli/manual/interface.h"

namespace acuity::manual {
namespace {

constexpr std::string_view kIntroduction = R"(.SH NAME
acuity \- measure how a video looks beside its original, with VMAF
.SH SYNOPSIS
.B acuity
.RI [ options ] " REFERENCE ENCODE" ...
.br
.B acuity
.RI [ options ]
.B \-r
.I REFERENCE
.B \-d
.I DISTORTED
.br
.B acuity
.IR SUBCOMMAND " [" options ]
.SH DESCRIPTION
.B acuity
scores encodes against their reference with VMAF and other metrics, on the CPU or a GPU, and gives libvmaf's numbers.
It reads containers, Y4M and raw video from files and pipes, brings each encode to the reference's format, and pairs
their frames.
.PP
It takes every flag of libvmaf's
.B vmaf
command.
Hyphens may stand for underscores, and
.B \-
is standard input or output.
.SH OPTIONS
)";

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

std::string flag_entry(const Flag& flag) {
  std::vector<std::string> forms;
  for (const std::string& spelling : spellings(flag))
    forms.push_back(fmt::format("\\fB{}\\fR", roff(spelling)));
  const std::string argument = flag.argument.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(flag.argument));
  return fmt::format(".TP\n{}{}\n{}\n", fmt::join(forms, ", "), argument, roff(help_in_one_line(flag)));
}

}  // namespace

std::string man_page() {
  std::string page = fmt::format(".TH ACUITY 1 \"\" \"Acuity {}\"\n.nh\n.ad l\n{}", version(), kIntroduction);
  for (const FlagGroup& group : flag_groups()) {
    page += fmt::format(".SS {}\n", group.title);
    for (const Flag& flag : group.flags) page += flag_entry(flag);
  }
  page += ".SH SUBCOMMANDS\n";
  for (const Subcommand& command : subcommands()) {
    page += fmt::format(".SS acuity {}\n.EX\n", command.name);
    std::istringstream lines(command.help);
    for (std::string line; std::getline(lines, line);) page += roff(line) + '\n';
    page += ".EE\n";
  }
  return page + std::string(kClosing);
}

}  // namespace acuity::manual

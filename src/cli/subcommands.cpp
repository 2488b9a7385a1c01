#include "cli/subcommands.h"

namespace acuity {

const Subcommand& scoring_command() {
  static const Subcommand command{
      .run = run_scoring,
      .synopsis = {"[options] REFERENCE ENCODE...", "[options] -r REFERENCE -d DISTORTED"},
      .summary = "measure how a video looks beside its original, with VMAF",
      .description =
          "Scores encodes against their reference with VMAF and other metrics, on the CPU or a GPU, and "
          "gives "
          "libvmaf's numbers. It takes every flag of libvmaf's vmaf command. Hyphens may stand for "
          "underscores. "
          "Called as acuity, '-' is standard input or output, and a log's format follows its extension; "
          "otherwise it is XML."};
  return command;
}

std::span<const Subcommand> subcommands() {
  static const std::vector<Subcommand> commands{
      {"merge",
       kMerge,
       run_merge_command,
       {"[options] PIECE..."},
       "join the logs of ranges of frames",
       "Joins the logs of runs with --frames into the log of one run. The pieces may come in any order and "
       "format. Gaps, overlaps that disagree and mixed settings are refused.",
       {{"frames", "what the pieces must cover, if not the whole clip"},
        {"jsonl", "write the run as JSON Lines"}}},
      {"report",
       kReport,
       run_report_command,
       {"[options] LOG... -o PAGE.html"},
       "make the report from saved logs",
       "Makes the report from saved logs: Acuity's or libvmaf's, as JSON, XML, CSV or JSON Lines. Several "
       "logs "
       "make a ladder.",
       {{"output", "the page"},
        {"report", "the same as --output"},
        {"reference", "where the reference is, if the logs do not name it or it has moved"},
        {"distorted", "the same for the encodes; give it once for each"}}},
      {"check",
       kCheck,
       run_check_command,
       {"[options] [-r REFERENCE -d DISTORTED]"},
       "test the GPUs against the CPU",
       "Runs every GPU metric five times on every device, and compares with the CPU. Without a pair of "
       "videos it "
       "generates pictures that reach every kernel. The exit code is 0 if all scores have the CPU's bits. It "
       "is "
       "2 if one differs, if a device fails, or if there is no device.",
       {{"frame_cnt", "check on the pair's first N frames (default 10)"},
        {"backend", "only the devices of cuda, vulkan, hip or sycl"},
        {"device", "only this device; see acuity --list_devices"},
        {"json", "print the report as JSON"}}},
  };
  return commands;
}

}  // namespace acuity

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
          "otherwise it is XML.",
      .examples = {"source.mov encode.mp4", "source.mov encode.mp4 --feature psnr,ssim -o log.json",
                   "source.mov encode.mp4 -m neg --print vmaf", "source.mov encode.mp4 --fail_below 93",
                   "source.mov 1080p.mp4 720p.mkv 360p.ts -o ladder.html",
                   "-r ref.yuv -d dis.yuv -w 1920 -h 1080 -p 420 -b 10"}};
  return command;
}

std::span<const Subcommand> subcommands() {
  static const std::vector<Subcommand> commands{
      {"search",
       kSearch,
       run_search_command,
       {"[options] SOURCE --target CHECK -- FFMPEG_OPTIONS"},
       "find the highest CRF that reaches a score",
       "Encodes the source with your ffmpeg at one CRF after another, until it has the highest that meets "
       "every target. "
       "It knows x264 (the default), x265, SVT-AV1, libaom, VP9 and NVENC. A clip of over 30 s is sampled.",
       {{"output", "write the result as JSON"},
        {"reference", "the source"},
        {"quiet", "show no probes, and with --output nothing"},
        {"frame_rate", "of raw video and images (25)"}},
       {"source.mov --target vmaf=95 -- -c:v libsvtav1 -preset 6",
        "source.mov --target 93 --target vmaf.p1=85 --keep out.mp4"}},
      {"bdrate",
       kBdrate,
       run_bdrate_command,
       {"[options] SOURCE --set NAME=ENCODES...", "[options] --set NAME=LOGS..."},
       "compare sets of encodes: hulls and BD-rates",
       "Gives each set's convex hull, the bitrates at which its sizes cross over, and its BD-rate and "
       "BD-score against "
       "the first set.",
       {{"output", "write the result: JSON, or by the extension CSV or the report"},
        {"reference", "the source"},
        {"csv", "make --output CSV"},
        {"quiet", "show no progress, and with a JSON --output nothing"}},
       {"source.mov --set x264='x264/*.mp4' --set av1='av1/*.mp4'",
        "--set old='old/*.json' --set new='new/*.json' -o bd.html"}},
      {"merge",
       kMerge,
       run_merge_command,
       {"[options] LOG..."},
       "join the logs of ranges of frames",
       "Joins the logs of runs with --frames into the log of one run. They may come in any order and "
       "format. Gaps, overlaps that disagree and mixed settings are refused.",
       {{"frames", "what the logs must cover, if not the whole clip"},
        {"jsonl", "write the run as JSON Lines"}},
       {"first.json second.json -o whole.json"}},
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
        {"distorted", "the same for the encodes; give it once for each"}},
       {"1080p.json 720p.json -o ladder.html"}},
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
        {"json", "print the report as JSON"}},
       {"--backend vulkan"}},
  };
  return commands;
}

}  // namespace acuity

// From files to results in one call, as the command does it. Link Acuity::compare.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "acuity/error.h"

namespace acuity {

struct FileComparison {
  std::string reference;
  std::vector<std::string> encodes;  // an HLS master playlist stands for its variants
  // The command's flags without their dashes, such as {"feature", "psnr"} or {"as_is", ""}. Those that write
  // or print something are not among them.
  std::vector<std::pair<std::string, std::string>> options;

  // On the caller's thread: the frames that were read, and an estimate of them all. What it throws ends the
  // run, and passes through.
  std::function<void(std::int64_t frames, std::optional<std::int64_t> total)> on_progress;
  // Any thread or a signal handler may set it. The run then ends soon, and keeps the scores that are final.
  const std::atomic<bool>* cancel = nullptr;
};

struct EncodeResult {
  // What was corrected, or what is wrong with the encode.
  struct Note {
    std::string code;  // such as "dropped"
    std::string text;
    bool is_defect = false;
  };

  std::string path;
  std::vector<std::int64_t> frames;                   // the reference's numbers of those that were scored
  std::map<std::string, std::vector<double>> scores;  // by name, such as "vmaf": one for each of `frames`
  // The mean of each score, or the clip's own value where the metric has one, as XPSNR does.
  std::map<std::string, double> pooled;
  std::vector<Note> findings;
  std::vector<std::string> warnings;
  std::string verdict;                 // "pass" or "fail", if a floor or a ceiling was given
  std::optional<std::string> failure;  // why the scores are incomplete
  bool cancelled = false;
  std::string json;  // the whole log, with every bit of each score
};

// One result for each encode: one that cannot be read has a `failure`, and the others go on. Throws Error for
// a bad option, model or reference.
[[nodiscard, gnu::visibility("default")]] std::vector<EncodeResult> compare_files(
    const FileComparison& files);

}  // namespace acuity

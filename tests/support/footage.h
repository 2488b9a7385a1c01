// A folder with a source clip, from which tests make encodes with the ffmpeg command.
#pragma once

#include <gmock/gmock.h>

#include <map>

#include "run/comparison.h"
#include "support/shell.h"

namespace acuity::test {

// Each frame's scores, by its number.
using Rows = std::map<std::int64_t, std::vector<double>>;
[[nodiscard]] Rows rows_of(const RunResult& result);
[[nodiscard]] double vmaf_of(const RunResult& result);

// Skips the test without ffmpeg, the libav module or the SDR models.
class Footage : public testing::Test {
 protected:
  static constexpr int kFrames = 60;

  // Writes "ref", a Y4M file of kFrames at 30 fps: generated, or from the file in ACUITY_TEST_FOOTAGE.
  void SetUp() override;

  Outcome shell(const std::string& script) const { return run_shell(folder, script); }
  void ffmpeg(const std::string& arguments) const;
  // With x264, to a middling quality unless `arguments` say otherwise. Returns `name`.
  std::string encode(const std::string& name, const std::string& arguments = "",
                     const std::string& from = "ref") const;
  // Of a video packet, in the order of storage.
  std::size_t position_of(const std::string& name, int packet) const;
  // Copies an MP4 file of H.264, with the second half of one packet set to zero.
  void spoil(const std::string& name, int packet, const std::string& copy) const;

  // These run `request` on files of the folder.
  void choose(const std::vector<std::string>& encodes, const std::string& reference = "ref");
  RunResult score(const std::string& encode, const std::string& reference = "ref");

  ScratchFolder folder;
  ComparisonRequest request{.models = {{.version = std::string(kDefaultModel)}},
                            .settings = {.backend = Backend::cpu, .threads = 2}};
  Format format{256, 160};
};

}  // namespace acuity::test

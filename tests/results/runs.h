// Small runs on generated clips, through the library and through the built program.
#pragma once

#include <gmock/gmock.h>

#include "core/refusal.h"
#include "input/test_clip.h"
#include "logs/jsonl_writer.h"
#include "logs/saved_log.h"
#include "results/run_statistics.h"
#include "run/comparison.h"
#include "support/shell.h"

namespace acuity::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// None is JSON Lines.
inline std::string log_text(const RunResult& result, std::optional<LogFormat> format,
                            Precision precision = {}) {
  std::string text;
  const TextSink sink = [&text](std::string_view piece) { text += piece; };
  format ? write_log(result, *format, precision, sink) : write_jsonl(std::span(&result, 1), sink);
  return text;
}

inline RunResult parsed(const std::string& text) { return parse_log(text, "the log").at(0); }

// Every bit of the scores, the pooled values and the aggregates.
inline std::string numbers_of(const RunResult& result) {
  const std::string text =
      log_text({.scores = result.scores, .aggregates = result.aggregates}, LogFormat::xml, kFullPrecision);
  return text.substr(0, text.find("<acuity"));
}

inline RunResult result_with(const std::string& metric, const std::vector<double>& scores, int step = 1) {
  RunResult result{.scores = ScoreTable({metric}, true)};
  for (const double score : scores) result.scores.add(result.scores.rows() * step, std::span(&score, 1));
  return result;
}

class Runs : public testing::Test {
 protected:
  // The model needs no outside file, and reads a temporal feature.
  explicit Runs(int frames) : reference{{48, 40}, frames}, distorted{{48, 40}, frames, 9} {
    folder.write("model", R"({"model_dict": {"model_type": "LIBSVMNUSVR", "norm_type": "none",
      "feature_names": ["VMAF_integer_feature_vif_scale0_score", "VMAF_integer_feature_motion2_score"],
      "model": "svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n1 1:90 2:0.3 \n"}})");
    request.models = {{.path = folder.path("model")}};
    request.reference.path = folder.write("ref", reference.y4m());
    request.encodes = {{folder.write("dis", distorted.y4m())}};
  }

  RunResult run(FrameRange range = {}) const {
    ComparisonRequest ranged = request;
    ranged.settings.range = range;
    return std::move(score_frames(ranged, {}).results.at(0));
  }

  // In the folder. `score` is the program with the flags that stand for `request`.
  int shell(const std::string& script) {
    const Outcome outcome = run_shell(folder, std::string(kPreamble) + script);
    out = outcome.out;
    err = outcome.err;
    return outcome.code;
  }

  RunResult saved(const std::string& name) const { return read_log(folder.path(name)).at(0); }

  static constexpr std::string_view kPreamble =
      "flags='--backend cpu --threads 2 --as_is -m path=model --feature psnr=enable_apsnr=true "
      "--feature motion=motion_five_frame_window=true'\n"
      "score() { acuity $flags \"$@\"; }\n";

  ScratchFolder folder;
  TestClip reference;
  TestClip distorted;
  ComparisonRequest request{.pairing = {.inspect = false, .align = Align::off},
                            .settings = {.features = {{"psnr", {{"enable_apsnr", "true"}}},
                                                      {"motion", {{"motion_five_frame_window", "true"}}}},
                                         .backend = Backend::cpu,
                                         .threads = 2}};
  std::string out;
  std::string err;
};

}  // namespace acuity::test

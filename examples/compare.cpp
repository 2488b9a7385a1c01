// compare REFERENCE ENCODE...
// Scores files through acuity/compare.h, with progress. Ctrl-C keeps the scores so far.
#include <acuity/compare.h>

#include <csignal>
#include <cstdio>

namespace {

std::atomic<bool> interrupted = false;

void show_progress(std::int64_t frames, std::optional<std::int64_t> total) {
  std::fprintf(stderr, "\r%d of %d frames", static_cast<int>(frames),
               static_cast<int>(total.value_or(frames)));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw acuity::Error(acuity::ErrorKind::usage, "name a reference and its encodes");
  std::signal(SIGINT, [](int) { interrupted = true; });
  const std::vector<acuity::EncodeResult> results =
      acuity::compare_files({.reference = argv[1],
                             .encodes = {argv + 2, argv + argc},
                             .options = {{"fail_below", "vmaf=30"}},
                             .on_progress = show_progress,
                             .cancel = &interrupted});
  std::fputs("\n", stderr);
  int status = 0;
  for (const acuity::EncodeResult& result : results) {
    if (!result.frames.empty())
      std::printf("%s: %.6f, %s\n", result.path.c_str(), result.pooled.at("vmaf"), result.verdict.c_str());
    for (const acuity::EncodeResult::Note& finding : result.findings)
      std::printf("  %s\n", finding.text.c_str());
    if (result.failure) std::fprintf(stderr, "%s\n", result.failure->c_str());
    if (result.failure || result.verdict != "pass") status = 1;
  }
  return status;
} catch (const acuity::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

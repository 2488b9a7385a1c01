// Scores a generated clip through Acuity's C++ API. CMakeLists.txt builds it.
#include <acuity/scorer.h>

#include <cstdio>
#include <vector>

namespace {

constexpr acuity::Format kFormat{.width = 320, .height = 180, .bits = 8, .chroma = acuity::Chroma::grey};
constexpr int kFrames = 8;

// A moving pattern, with its samples rounded down to a multiple of `step`.
acuity::Picture draw(std::vector<std::byte>& samples, int frame, int step) {
  samples.clear();
  for (int y = 0; y < kFormat.height; ++y) {
    for (int x = 0; x < kFormat.width; ++x) {
      samples.push_back(static_cast<std::byte>((x + frame) * y / 64 % 256 / step * step));
    }
  }
  return {acuity::Plane{samples.data(), kFormat.width, kFormat.width, kFormat.height}};
}

// A model's score follows the features that it reads.
void print(const acuity::FrameScores& scores) {
  std::printf("frame %d: %.17g\n", static_cast<int>(scores.frame), scores.values.back());
}

}  // namespace

int main() {
  try {
    acuity::Settings settings;
    settings.models = {acuity::Model::builtin("vmaf_v0.6.1")};
    settings.expected_frames = kFrames;
    acuity::Scorer scorer(kFormat, settings, print);

    std::vector<std::byte> reference;
    std::vector<std::byte> distorted;
    for (int frame = 0; frame < kFrames; ++frame)
      scorer.push(draw(reference, frame, 1), draw(distorted, frame, 16));
    scorer.finish();
  } catch (const acuity::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

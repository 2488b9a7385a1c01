// Random edits of a generated clip, whose true pairing is known.
#include <numeric>
#include <random>

#include "results/merge.h"
#include "run/corrections.h"
#include "run/inspection.h"

namespace acuity::test {
namespace {

constexpr int kWidth = 96;
constexpr int kHeight = 64;
constexpr int kLength = 260;
constexpr int kBlack = -1;

class RandomEdits : public Corrections, public testing::WithParamInterface<int> {
 protected:
  int draw(int least, int most) { return least + static_cast<int>(random() % (most - least + 1)); }

  // Blocks of a texture that pans, under a square that moves on its own.
  static int luma(int frame, int x, int y) {
    const bool in_square = (x + frame) % 70 < 20 && (y + 2 * frame) % 50 < 20;
    std::uint32_t hash = (x + 2 * frame) / 7 * 0x9E3779B1U ^ (y + frame / 3) / 5 * 0x85EBCA6BU;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    return in_square ? 220 : 40 + static_cast<int>(hash >> 25);
  }

  std::string clip(const std::vector<int>& shown, int bars, int noise) {
    std::string bytes = fmt::format("YUV4MPEG2 W{} H{} F25:1 Cmono\n", kWidth, kHeight + 2 * bars);
    const std::string bar(static_cast<std::size_t>(kWidth) * bars, '\x10');
    for (const int frame : shown) {
      bytes += "FRAME\n" + bar;
      for (int i = 0; i < kWidth * kHeight; ++i)
        bytes += static_cast<char>(
            frame == kBlack ? 16 : luma(frame, i % kWidth, i / kWidth) + draw(-noise, noise));
      bytes += bar;
    }
    return bytes;
  }

  // Returns what each frame of the encode shows. Edits keep apart, since a drop next to a repeat is a freeze.
  std::vector<int> edit() {
    std::vector<int> shown(draw(0, 2) == 0 ? draw(1, 80) : 0, kBlack);
    for (int frame = draw(0, 1) * draw(1, 70); frame < kLength;) {
      for (const int end = std::min(frame + draw(10, 50), kLength); frame < end; ++frame) {
        partners[frame] = std::ssize(shown);
        shown.push_back(frame);
      }
      const int count = draw(0, 2) == 0 ? draw(20, 45) : draw(1, 4);
      if (frame + count + 12 > kLength) continue;
      const int held = frame - 1;
      const int kind = draw(0, 2);
      for (int i = 0; i < count; ++i) {
        if (kind == 0) partners[frame] = std::ssize(shown);  // a freeze
        if (kind != 1) shown.push_back(held);
        if (kind != 2) ++frame;
      }
    }
    return shown;
  }

  std::mt19937 random{static_cast<unsigned>(GetParam())};
  std::map<std::int64_t, std::int64_t> partners;
};

TEST_P(RandomEdits, TheTruePairingIsFoundAndRangesAgreeWithIt) {
  request.settings.features = {{"motion"}, {"psnr", {{"enable_chroma", "false"}}}};
  std::vector<int> all(kLength);
  std::iota(all.begin(), all.end(), 0);
  const int bars = draw(0, 2) * 6;
  const bool in_reference = draw(0, 1) == 0;
  folder.write("source", clip(all, in_reference ? bars : 0, 0));
  folder.write("edited", clip(edit(), in_reference ? 0 : bars, 6));
  const RunResult whole = score("edited", "source");
  EXPECT_EQ(whole.format.height, kHeight);

  std::map<std::int64_t, std::int64_t> found;
  const std::vector<std::int64_t> frames(all.begin(), all.end());
  read_matched_frames(request, 0, frames,
                      [&found](MatchedFrame&& pair) { found[pair.frame] = pair.encode_frame; });
  EXPECT_EQ(found, partners);

  std::vector<RunResult> ranges;
  const int first = draw(1, 150);
  const int second = draw(first + 1, kLength - 1);
  for (const FrameRange range : {FrameRange{0, first}, {first, second}, {second}}) {
    request.settings.range = range;
    ranges.push_back(score("edited", "source"));
  }
  const RunResult merged =
      merge_results(std::array{Piece{"c", &ranges[2]}, Piece{"a", &ranges[0]}, Piece{"b", &ranges[1]}});
  EXPECT_EQ(rows_of(merged), rows_of(whole));
  EXPECT_EQ(merged.description.value().pairing.faults, whole.description.value().pairing.faults);
  EXPECT_EQ(findings_in(merged), findings_in(whole));
  EXPECT_EQ(merged.warnings, whole.warnings);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEdits, testing::Range(0, 16));

}  // namespace
}  // namespace acuity::test

#include "input/aligner.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace acuity::test {
namespace {

using Kind = PairingFault::Kind;

constexpr int kForeign = -1;

// Each picture shares 95% of its pattern with the one before, as in a slow pan.
class Alignment : public testing::Test {
 protected:
  explicit Alignment(int frames = 200) {
    for (int frame = 0; frame < frames; ++frame) {
      reference.push_back(frame == 0 ? noisy({}, Signature::kSpread) : noisy(reference.back(), 160, 0.95));
    }
    shown.resize(frames);
    std::iota(shown.begin(), shown.end(), 0);
  }

  Signature noisy(Signature signature, double spread, double kept = 1) {
    signature.level = 10;
    for (std::int16_t& cell : signature.cells) {
      const double noise = (static_cast<double>(random() % 2001) - 1000) / 577;  // with a spread of 1
      cell = static_cast<std::int16_t>(kept * cell + spread * noise);
    }
    return signature;
  }

  // Aligns an encode of the frames in `shown`. Returns each one's partner, or kForeign for none.
  std::vector<int> align(double coding_noise = 10) {
    Aligner aligner(0, false);
    std::vector<int> partners;
    for (std::size_t next = 0;;) {
      if (aligner.wants_encode()) {
        if (next == shown.size()) {
          aligner.end_encode();
          continue;
        }
        const int frame = shown[next];
        aligner.add_encode(
            next, next,
            frame == kForeign ? noisy({}, Signature::kSpread) : noisy(reference[frame], coding_noise));
        ++next;
      } else if (aligner.wants_reference()) {
        aligner.reference_end() < std::ssize(reference)
            ? aligner.add_reference(reference[aligner.reference_end()])
            : aligner.end_reference();
      } else if (const auto decision = aligner.decide()) {
        partners.push_back(static_cast<int>(decision->reference_frame.value_or(kForeign)));
      } else {
        faults = aligner.faults();
        foreign = aligner.longest_foreign_run();
        return partners;
      }
    }
  }

  std::mt19937 random{7};
  std::vector<Signature> reference;
  std::vector<int> shown;
  std::vector<PairingFault> faults;
  Aligner::Run foreign;
};

TEST_F(Alignment, ListsEachKindOfFault) {
  shown.insert(shown.begin() + 150, 4, 149);
  shown.erase(shown.begin() + 100, shown.begin() + 100 + Aligner::kReach);
  shown[50] = 49;
  shown.insert(shown.begin(), 25, kForeign);
  align();
  EXPECT_THAT(faults, testing::ElementsAre(
                          PairingFault{Kind::extra, 0, 0, 25}, PairingFault{Kind::repeated, 49, 75, 1},
                          PairingFault{Kind::dropped, 50, 76, 1}, PairingFault{Kind::dropped, 100, 125, 30},
                          PairingFault{Kind::repeated, 149, 145, 4}));
}

TEST_F(Alignment, FollowsRandomDropsAndRepeats) {
  for (int trial = 0; trial < 20; ++trial) {
    shown.clear();
    std::vector<int> expected;
    for (int frame = 0; frame < 190; ++frame) {
      if (random() % 12 == 0) frame += static_cast<int>(random() % 5);
      shown.push_back(frame);
      expected.push_back(frame);
      if (random() % 12 != 0) continue;
      shown.push_back(frame);
      expected.push_back(kForeign);
    }
    ASSERT_EQ(align(), expected) << trial;
  }
}

TEST_F(Alignment, APoorEncodeThatLagsIsLeftAlone) {
  for (int& frame : shown) frame -= frame % 2;
  align(150);
  EXPECT_THAT(faults, testing::IsEmpty());
}

TEST_F(Alignment, OnlyOtherPicturesAreForeignAndNotPoorOnes) {
  std::fill_n(shown.begin() + 80, 40, kForeign);
  align(400);
  EXPECT_THAT(foreign, testing::FieldsAre(80, 40));
  EXPECT_THAT(faults, testing::IsEmpty());
}

TEST_F(Alignment, KeepsUpWithPairsThatArriveTogether) {
  Aligner aligner(0, false);
  int decided = 0;
  for (int frame = 0; frame < std::ssize(reference); ++frame) {
    aligner.add_reference(reference[frame]);
    aligner.add_encode(frame, frame, reference[frame]);
    while (aligner.decide()) ++decided;
  }
  EXPECT_EQ(decided, std::ssize(reference) - Aligner::kLookAhead - Aligner::kReach);
}

TEST_F(Alignment, AStillSceneIsLeftAlone) {
  for (Signature& frame : reference) frame = noisy(reference.front(), 1);
  std::ranges::shuffle(shown, random);
  align(0);
  EXPECT_THAT(faults, testing::IsEmpty());
}

}  // namespace
}  // namespace acuity::test

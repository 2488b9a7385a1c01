#include <random>
#include <thread>

#include "core/refusal.h"
#include "input/open_source.h"
#include "input/test_clip.h"
#include "support/pipe.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Each test runs on a regular file and on a pipe.
class SourceTest : public testing::TestWithParam<bool> {
 protected:
  static bool piped() { return GetParam(); }

  std::unique_ptr<Source> open(const std::string& bytes, const std::optional<Format>& raw = {}) {
    return open_source(piped() ? pipe_of(bytes) : InputFile::open(folder.write("clip", bytes)),
                       {.raw_format = raw},
                       [this](const std::string& warning) { warnings.push_back(warning); });
  }

  static void expect_frames(Source& source, const TestClip& clip, int padding = 0, unsigned planes = 7) {
    ASSERT_EQ(source.info().format, clip.format);
    for (int frame = 0; frame < clip.frames; ++frame) {
      TestPicture picture(clip.format, padding);
      for (int plane = 0; plane < kMaxPlanes; ++plane) {
        if ((planes >> plane & 1) == 0) picture.view[plane].data = nullptr;
      }
      const PictureLoader load = source.next().load;
      ASSERT_TRUE(load) << "frame " << frame;
      load(picture.view);
      ASSERT_EQ(picture.first_fault(clip, frame), "") << "frame " << frame;
    }
  }

  void expect_clip(const std::string& bytes, const TestClip& clip) {
    const auto source = open(bytes);
    expect_frames(*source, clip);
    EXPECT_FALSE(source->next());
  }

  ScratchFolder folder;
  std::vector<std::string> warnings;

 private:
  // Non-blocking and written in pieces that fit no row, so that reads come back short or empty.
  std::unique_ptr<InputFile> pipe_of(const std::string& bytes) {
    Pipe pipe = make_pipe();
    writer_ = std::jthread([bytes, end = std::move(pipe.writing)]() mutable {
      const os::File closed_at_the_end = std::move(end);
      try {
        for (std::size_t done = 0; done < bytes.size(); done += 997)
          closed_at_the_end.write(bytes.substr(done, 997));
      } catch (const std::system_error&) {  // the reader has had enough
      }
    });
    return std::make_unique<InputFile>(std::move(pipe.reading), "'clip'");
  }

  std::jthread writer_;
};

INSTANTIATE_TEST_SUITE_P(, SourceTest, testing::Bool(),
                         [](const auto& test) { return test.param ? "pipe" : "file"; });

TEST_P(SourceTest, GivesTheStoredSamplesForAnyFormatStrideAndChoiceOfPlanes) {
  std::mt19937 random(1);
  const auto pick = [&random](int lowest, int highest) {
    return lowest + static_cast<int>(random() % (highest - lowest + 1));
  };
  for (int trial = 0; trial < 200; ++trial) {
    const int bits = pick(0, 1) == 0 ? 8 : pick(9, 16);
    const TestClip clip{{pick(1, 40), pick(1, 20), bits, static_cast<Chroma>(pick(0, 3))}};
    SCOPED_TRACE(to_string(clip.format));
    const auto source = trial % 2 == 0 ? open(clip.y4m()) : open(clip.raw(), clip.format);
    const int padding = 6 * pick(0, 1);
    expect_frames(*source, clip, padding, pick(0, 7));
    EXPECT_FALSE(source->next());
    EXPECT_EQ(source->info().expected_frames, piped() ? std::nullopt : std::optional(3));
  }
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_P(SourceTest, ReadsMoreRowsThanOneSystemCallTakes) {
  const TestClip clip{{21, 2501, 10, Chroma::yuv422}, 2};
  expect_frames(*open(clip.y4m()), clip, 6);
  expect_frames(*open(clip.raw(), clip.format), clip, 6);
}

TEST_P(SourceTest, AcceptsTheHeadersThatProgramsWrite) {
  const TestClip clip{{6, 4}};
  for (const char* tags : {"", "C420jpeg", "C420mpeg2 XYSCSS=420MPEG2", "C420paldv", "I?  F0:0 \r"}) {
    expect_clip(clip.y4m(tags), clip);
  }
  expect_clip(clip.y4m("C420", "FRAME Ip X" + std::string(5000, 'x') + "\n"), clip);
  EXPECT_THAT(warnings, ElementsAre());
  expect_clip(clip.y4m("It"), clip);
  expect_clip(clip.y4m() + "\n", clip);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("1 stray byte")));
}

TEST_P(SourceTest, XyscssGivesTheLayoutWhereThereIsNoTagC) {
  for (const auto& [tags, format] : {std::pair("XYSCSS=422", Format{6, 4, 8, Chroma::yuv422}),
                                     {"XYSCSS=444P10", Format{6, 4, 10, Chroma::yuv444}},
                                     {"XYSCSS=420MPEG2", Format{6, 4}},
                                     {"C420 XYSCSS=444", Format{6, 4}}}) {
    const TestClip clip{format, 2};
    expect_clip(clip.y4m(tags), clip);
  }
  EXPECT_THAT([&] { open("YUV4MPEG2 W8 H4 XYSCSS=411\n"); }, is_refused(ErrorKind::input, "411"));
}

TEST_P(SourceTest, PassesOverAlpha) {
  const TestClip clip{{5, 3, 8, Chroma::yuv444}, 2};
  const std::string alpha(15, '\xFF');
  expect_clip("YUV4MPEG2 W5 H3 C444alpha\nFRAME\n" + clip.frame_bytes(0) + alpha + "FRAME\n" +
                  clip.frame_bytes(1) + alpha,
              clip);
}

TEST_P(SourceTest, HeaderMayFill64KiB) {
  const TestClip clip{{6, 4}};
  const std::string filler(65536 - std::string("YUV4MPEG2 W6 H4 \n").size(), 'X');
  expect_clip(clip.y4m(filler), clip);
  EXPECT_THAT([&] { open(clip.y4m(filler + "X")); }, is_refused(ErrorKind::input, "limit of 64 KiB"));
}

TEST_P(SourceTest, BadHeadersAreRefusedWithTheirCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "clip' is empty"},
      {"plain words", "clip' is not Y4M"},
      {"YUV4MPEG2 W6 H4", "clip' has a bad Y4M header: the file ends inside it"},
      {"YUV4MPEG2 H4\n", "width"},
      {"YUV4MPEG2 W4\n", "height"},
      {"YUV4MPEG2 W16385 H4\n", "16385x4"},
      {"YUV4MPEG2 W-6 H4\n", "-6x4"},
      {"YUV4MPEG2 W4294967302 H4\n", "'W4294967302'"},
      {"YUV4MPEG2 W6x H4\n", "'W6x'"},
      {"YUV4MPEG2 W6 H4 C411\n", "'C411'"},
      {"YUV4MPEG2 W6 H4 C420p17\n", "depth is 17"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { open(bad.first); }, is_refused(ErrorKind::input, bad.second)) << bad.first;
  }
}

TEST_P(SourceTest, Y4mIsNeverReadAsRaw) {
  const TestClip clip{{6, 4}};
  expect_frames(*open(clip.y4m(), Format{8, 8}), clip);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("not as 8x8")));
}

TEST_P(SourceTest, ACutAnywhereInAFrameIsReportedAfterTheEarlierFrames) {
  const TestClip clip{{5, 3}, 2};
  const TestClip first_frame{clip.format, 1};
  for (const bool raw : {false, true}) {
    const std::string bytes = raw ? clip.raw() : clip.y4m();
    for (std::size_t missing = 1; missing < clip.frame_bytes(1).size(); ++missing) {
      const auto source = open(bytes.substr(0, bytes.size() - missing), clip.format);
      expect_frames(*source, first_frame);
      // Luma alone is read, so a cut in chroma must be noticed all the same.
      EXPECT_THAT([&] { expect_frames(*source, first_frame, 0, missing % 2 == 0 ? 0 : 1); },
                  is_refused(ErrorKind::broken_input, fmt::format("frame 1 has {} of the 27", 27 - missing)));
    }
  }
}

TEST_P(SourceTest, BadFrameLinesAreReported) {
  const TestClip clip{{6, 4}, 1};
  const std::vector<std::pair<std::string, std::string>> cases{
      {"FRAMF\n", "does not start with FRAME"},
      {"\n\n\n\n\n\n\n", "does not start with FRAME"},
      {"FRAME Ip", "is truncated"},
      {"FRAME " + std::string(65536, 'x'), "64 KiB"},
  };
  for (const auto& bad : cases) {
    const auto source = open(clip.y4m() + bad.first);
    EXPECT_EQ(source->skip(1), 1);
    EXPECT_THAT([&] { source->skip(1); }, is_refused(ErrorKind::broken_input, bad.second));
  }
}

TEST(FileSource, LoadersRunInAnyOrderAndNoticeAFileThatShrank) {
  const ScratchFolder folder;
  const TestClip clip{{9, 7}};
  const std::string path = folder.write("clip", clip.y4m());
  const auto source = open_source(InputFile::open(path), {}, {});
  const std::array loaders{source->next().load, source->next().load, source->next().load};
  TestPicture picture(clip.format);
  for (const int frame : {2, 0, 1}) {
    loaders.at(frame)(picture.view);
    EXPECT_EQ(picture.first_fault(clip, frame), "");
  }
  std::filesystem::resize_file(path, 200);
  EXPECT_THAT([&] { loaders[2](picture.view); }, is_refused(ErrorKind::broken_input, "became shorter"));
}

TEST(FileSource, MissingFilesAndFoldersAreNamed) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { (void)InputFile::open(folder.path("absent")); },
              is_refused(ErrorKind::input, "absent': No such file"));
  EXPECT_THAT([&] { (void)InputFile::open(folder.path()); }, is_refused(ErrorKind::input, "Is a directory"));
}

TEST(FileSource, StartsWhereItsDescriptorStands) {
  const ScratchFolder folder;
  const TestClip clip{{9, 7}};
  os::File file(folder.write("clip", "junk" + clip.y4m()), os::File::Access::read);
  std::array<std::byte, 4> junk{};
  ASSERT_EQ(file.read(std::array{std::span<std::byte>(junk)}, std::nullopt), junk.size());
  const auto source = open_source(std::make_unique<InputFile>(std::move(file), "clip"), {}, {});
  TestPicture picture(clip.format);
  source->next().load(picture.view);
  EXPECT_EQ(picture.first_fault(clip, 0), "");
}

}  // namespace
}  // namespace acuity::test

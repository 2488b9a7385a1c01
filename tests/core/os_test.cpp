// What src/core/os promises on every system.
#include <gmock/gmock.h>

#include "core/os/child.h"
#include "core/os/encoding.h"
#include "core/os/file.h"
#include "core/os/mapping.h"
#include "core/os/places.h"
#include "support/pipe.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

using testing::ElementsAre;
using Access = os::File::Access;

std::optional<std::string> read_some(const os::File& file, std::optional<std::int64_t> offset = {}) {
  std::string text(16, '\0');
  const auto bytes = std::as_writable_bytes(std::span(text));
  const std::array parts{bytes.first(3), bytes.subspan(3)};
  const std::optional<std::size_t> count = file.read(parts, offset);
  return count ? std::optional(text.substr(0, *count)) : std::nullopt;
}

TEST(OsFile, APipeIsBinaryAndItsSilenceIsNotItsEnd) {
  Pipe pipe = make_pipe();
  EXPECT_EQ(pipe.reading.status().type, os::FileStatus::Type::pipe);
  EXPECT_EQ(read_some(pipe.reading), std::nullopt);
  pipe.writing.write("a\r\n\x1A\nb");
  EXPECT_EQ(read_some(pipe.reading), "a\r\n\x1A\nb");
  pipe.writing = os::File();
  EXPECT_EQ(read_some(pipe.reading), "");
}

TEST(OsMapping, AFileThatShrinksEndsOnlyTheVisit) {
  constexpr std::size_t kBytes = 200'000;
  const ScratchFolder folder;
  os::allow_mappings();
  // Whole pages go, or a part of the last, or nothing. It may also be written anew.
  for (const auto& [left, grows] :
       {std::pair{std::size_t{9}, false}, {9, true}, {kBytes - 1, false}, {kBytes, false}}) {
    const std::string path = folder.write("file", "abc" + std::string(kBytes - 3, 'x'));
    std::string seen;
    const bool whole = os::visit_mapped(os::File(path, Access::read), 1, kBytes - 1,
                                        [&, left = left, grows = grows](const std::byte* bytes) {
                                          std::filesystem::resize_file(path, left);
                                          seen.assign(reinterpret_cast<const char*>(bytes), kBytes - 1);
                                          if (grows) std::filesystem::resize_file(path, kBytes);
                                        });
    EXPECT_EQ(whole, left == kBytes) << left;
    EXPECT_EQ(seen == "bc" + std::string(kBytes - 3, 'x'), whole) << left;
  }
}

TEST(OsFile, ReadsBeyondFourGibibytesUnderANameInUtf8) {
  const ScratchFolder folder;
  const std::string path = folder.write("größe 视频.y4m", "");
  constexpr std::int64_t kFar = std::int64_t{5} << 30;
  {
    std::ofstream file(std::filesystem::path(path), std::ios::binary);
    file.seekp(kFar) << "far away";
  }
  EXPECT_THAT(folder.names(), ElementsAre("größe 视频.y4m"));
  const os::File file(path, Access::read);
  EXPECT_EQ(file.status().size, kFar + 8);
  EXPECT_EQ(read_some(file, kFar + 1), "ar away");
  EXPECT_EQ(read_some(file, kFar + 8), "");
}

TEST(OsFile, ALockKeepsOutOtherLocksButNoReader) {
  const ScratchFolder folder;
  const std::string path = folder.write("log", "one ");
  os::File holder(path, Access::append);
  ASSERT_TRUE(holder.try_lock());
  holder.write("two");
  EXPECT_FALSE(os::File(path, Access::read).try_lock());
  EXPECT_EQ(folder.read("log"), "one two");
  holder = os::File();
  EXPECT_TRUE(os::File(path, Access::read).try_lock());
}

TEST(OsFile, AnOpenFileIsReplacedAndNotOverwritten) {
  const ScratchFolder folder;
  const std::string path = folder.write("log", "old");
  {
    const os::File reader(path, Access::read);
    os::Replacement replacement(path);
    replacement.file().write("new");
    EXPECT_EQ(folder.read("log"), "old");
    ASSERT_TRUE(replacement.commit());
    EXPECT_EQ(read_some(reader, 0), "old");
    EXPECT_EQ(folder.read("log"), "new");
    os::Replacement(path).file().write("dropped");
  }
  EXPECT_THAT(folder.names(), ElementsAre("log"));
  EXPECT_EQ(folder.read("log"), "new");
}

TEST(OsFile, NamesOfOneMissingFileHaveOnePlace) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path("below"));
  const std::filesystem::path place = os::place_of(folder.path("ä.json"));
  EXPECT_EQ(os::place_of(folder.path("below/../ä.json")), place);
  EXPECT_NE(os::place_of(folder.path("below/ä.json")), place);
#ifdef _WIN32
  EXPECT_EQ(os::place_of(folder.path("below\\..\\Ä.JSON.")), place);
#endif
}

TEST(OsPlaces, APatternGivesItsFilesInOrder) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path("x264"));
  for (const char* name : {"x264/b.mp4", "x264/a.mp4", "x264/.c.mp4", "x264/d.mkv"}) folder.write(name, "");
  EXPECT_THAT(os::paths_matching(folder.path("x26?/*.mp4")),
              ElementsAre(folder.path("x264/a.mp4"), folder.path("x264/b.mp4")));
}

// The child of the next test.
TEST(OsChild, DISABLED_Echoes) {
  for (const std::string& argument : testing::internal::GetArgvs())
    os::File::standard_output().write('<' + argument + '>');
  std::fputs("the end", stderr);
  std::fflush(stderr);
  std::_Exit(7);
}

TEST(OsChild, GetsItsArgumentsAsTheyAre) {
  os::Child child(std::vector<std::string>{testing::internal::GetArgvs().front(), "--gtest_filter=*Echoes",
                                           "--gtest_also_run_disabled_tests", "a b", "",
                                           R"(say "\" & %PATH%)", R"(C:\a b\)", "视频"});
  std::string output;
  for (std::optional<std::string> piece; piece != ""; output += piece.value_or(""))
    piece = read_some(child.output());
  EXPECT_THAT(output, testing::HasSubstr(R"(<a b><><say "\" & %PATH%><C:\a b\><视频>)"));
  EXPECT_EQ(child.wait(std::chrono::seconds(60)), 7);
  EXPECT_EQ(child.last_errors(), "the end");
  EXPECT_THROW(os::Child(std::vector<std::string>{"no-such-program"}), std::system_error);
}

TEST(OsEncoding, StopsAtWhatIsInvalidAndLeavesOutWhatIsCut) {
  using namespace std::string_view_literals;
  const auto converted = [](std::string_view bytes, const char* encoding) {
    std::string text;
    const bool valid = os::append_as_utf8(text, bytes, encoding);
    return text + (valid ? "" : "!");
  };
  EXPECT_EQ(converted("é😀\xE2\x82", "UTF-8"), "é😀");
  EXPECT_EQ(converted("a\xFFz", "UTF-8"), "a!");
  EXPECT_EQ(converted("\xFF\xFE\xE9\0\x3D\xD8\0\xDE"sv, "UTF-16"), "é😀");
  EXPECT_EQ(converted("\xFE\xFF\0\xE9\xDE\0\0z"sv, "UTF-16"), "é!");
}

}  // namespace
}  // namespace acuity::test

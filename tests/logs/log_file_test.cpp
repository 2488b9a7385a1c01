#include "logs/log_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/refusal.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

void write_new(const std::string& path) {
  LogFile(path, {}).write([](const auto& sink) { sink("new"); });
}

TEST(LogFile, CheckingChangesNothing) {
  const ScratchFolder folder;
  const LogFile older(folder.write("older", "old"), {});
  const LogFile fresh(folder.path("fresh"), {});
  EXPECT_THAT(folder.names(), ElementsAre("older"));
  EXPECT_EQ(folder.read("older"), "old");
}

TEST(LogFile, UnwritablePlacesAreFoundAtOnce) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { LogFile(folder.path("no/log"), {}); }, is_refused(ErrorKind::output, "no/log': No such"));
  EXPECT_THAT([&] { LogFile(folder.path(), {}); }, is_refused(ErrorKind::output, "Is a directory"));
  EXPECT_THAT([&] { LogFile(folder.path(std::string(300, 'x')), {}); },
              is_refused(ErrorKind::output, "too long"));
  EXPECT_THAT([] { LogFile("", {}); }, is_refused(ErrorKind::output, "No such"));
}

TEST(LogFile, AnInputIsRefusedUnderAnyName) {
  const ScratchFolder folder;
  const std::vector inputs{folder.write("clip", "video")};
  fs::create_symlink("clip", folder.path("soft"));
  fs::create_hard_link(inputs[0], folder.path("hard"));
  for (const char* name : {"clip", "soft", "hard"}) {
    EXPECT_THAT([&] { LogFile(folder.path(name), inputs); }, is_refused(ErrorKind::output, "is the input"));
  }
}

TEST(LogFile, AFailureHalfwayLeavesTheOlderLog) {
  const ScratchFolder folder;
  const LogFile log(folder.write("log", "old"), {});
  const auto failing = [](const auto& sink) {
    sink("half");
    throw Error(ErrorKind::output, "failed");
  };
  EXPECT_THROW(log.write(failing), Error);
  EXPECT_THAT(folder.names(), ElementsAre("log"));
  EXPECT_EQ(folder.read("log"), "old");
}

TEST(LogFile, ReplacingKeepsLinksAndPermissions) {
  const ScratchFolder folder;
  const fs::perms private_mode = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("log", "old and long"), private_mode);
  fs::create_symlink("log", folder.path("link"));
  write_new(folder.path("link"));
  EXPECT_EQ(folder.read("log"), "new");
  EXPECT_TRUE(fs::is_symlink(folder.path("link")));
  EXPECT_EQ(fs::status(folder.path("log")).permissions(), private_mode);
}

TEST(LogFile, PipesAndDescriptorsAreWrittenDirectly) {
  const ScratchFolder folder;
  ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
  for (const bool named_pipe : {true, false}) {
    const std::string path = named_pipe ? folder.path("pipe") : folder.write("file", "old");
    const int reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
    write_new(named_pipe ? path : "/dev/fd/" + std::to_string(reader));
    std::array<char, 8> text{};
    EXPECT_EQ(read(reader, text.data(), text.size() - 1), 3);
    EXPECT_STREQ(text.data(), "new");
    close(reader);
  }
}

}  // namespace
}  // namespace acuity::test

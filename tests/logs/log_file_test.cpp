#include "logs/log_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <numeric>

#include "core/refusal.h"
#include "logs/jsonl_writer.h"
#include "logs/stream_file.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr OutputKind kLog = OutputKind::log;
constexpr const char* kOld = "Frame,old,\n";

void write_new(const std::string& path, OutputKind kind = kLog) {
  LogFile(path, {}, kind).write([](const auto& sink) { sink("new"); });
}

// Of two encodes with one frame each.
struct StreamedLines {
  explicit StreamedLines(std::optional<std::string> failure = {}, std::size_t warnings = 0) {
    RunResult result{.scores = ScoreTable({"a"}, true)};
    std::array encodes{JsonlLines(0, result), JsonlLines(1, result)};
    for (const JsonlLines& encode : encodes) lines.push_back(encode.start());
    for (JsonlLines& encode : encodes) lines.push_back(encode.frame(0, std::array{1.0}));
    result.failure = std::move(failure);
    result.warnings.assign(warnings, std::string(1000, 'w'));
    for (JsonlLines& encode : encodes) lines.push_back(encode.end(std::exchange(result, {})));
  }
  std::string first(std::size_t count) const {
    return std::accumulate(lines.begin(), lines.begin() + count, std::string());
  }
  std::vector<std::string> lines;
};

TEST(LogFile, CheckingChangesNothing) {
  const ScratchFolder folder;
  const LogFile older(folder.write("older", kOld), {}, kLog);
  const LogFile fresh(folder.path("fresh"), {}, kLog);
  EXPECT_THAT(folder.names(), ElementsAre("older"));
  EXPECT_EQ(folder.read("older"), kOld);
}

TEST(LogFile, UnwritablePlacesAreFoundAtOnce) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { LogFile(folder.path("no/log"), {}, kLog); },
              is_refused(ErrorKind::output, "no/log': No such"));
  EXPECT_THAT([&] { LogFile(folder.path(), {}, kLog); }, is_refused(ErrorKind::output, "Is a directory"));
#ifndef _WIN32  // Wine takes such a name for a missing file's
  EXPECT_THAT([&] { LogFile(folder.path(std::string(300, 'x')), {}, kLog); },
              is_refused(ErrorKind::output, "too long"));
#endif
  EXPECT_THAT([] { LogFile("", {}, kLog); }, is_refused(ErrorKind::output, "No such"));
}

TEST(LogFile, AnInputIsRefusedUnderAnyName) {
  const ScratchFolder folder;
  const std::vector inputs{folder.write("clip", "video")};
  fs::create_hard_link(inputs[0], folder.path("hard"));
#ifdef _WIN32
  const std::array names{"clip", "hard", "CLIP", "clip."};
#else
  fs::create_symlink("clip", folder.path("soft"));
  const std::array names{"clip", "hard", "soft"};
#endif
  for (const char* name : names) {
    EXPECT_THAT([&] { LogFile(folder.path(name), inputs, kLog); },
                is_refused(ErrorKind::output, "is the input"));
  }
}

TEST(LogFile, ReplacesOnlyItsOwnKind) {
  // With the kinds that may replace each: log, JSON Lines, page, rates, search, and libvmaf's log.
  std::vector<std::pair<std::string, std::string_view>> files{
      {"", "ljprsv"},
      {"\n", "ljprsv"},
      {"<!DOCTYPE html>\n<title>Acuity report</title>", "pv"},
      {"<!DOCTYPE html>\n<title>My thesis</title>", "v"},
      {"<?xml version=\"1.0\"?>\n<VMAF version=\"1.5\">", "ljv"},
      {"{\n \"version\": \"2.3\",\n \"fps\": 1,\n \"frames\": [,\n {\n \"frameNum\": 0,", "ljv"},
      {StreamedLines().first(6), "ljv"},
      {StreamedLines().first(4), "jv"},
      {R"({"version": "1", "jobs": []})", "v"},
      {R"({"param_dict": {}, "model_dict": {}})", "v"},
      {"{\n  \"acuity_rates\": 1}", "rv"},
      {"set,file,width,height,bitrate,frames,vmaf,vmaf_on_hull\r\n", "rv"},
      {"set,file,width,height,bitrate,frames,vmaf,vmaf_on_hull,my notes\n", "v"},
      {"{\n  \"acuity_search\": 1}", "sv"},
      {"<MPD><VMAF/></MPD>", "v"},
      {"#EXTM3U\nmaster.y4m\n", "v"},
      {"reference,distorted\na,b\n", "v"},
      {"Frame,vmaf,my notes\n0,1,fine\n", "v"},
      {"Мои заметки\n", "v"},
      {"YUV4MPEG2 W2 H2\nFRAME\naaaaaa", ""},
      {"\x89PNG\r\n\x1A\n" + std::string(3, '\0'), ""},
      {std::string(1 << 17, ' ') + std::string(1 << 16, '\x80'), ""},
      {std::string(6000, 'a'), "v"}};
  RunResult result{.scores = ScoreTable({"a"}, true)};
  for (int frames = 0; frames < 2; result.scores.add(frames++, std::array{1.0})) {
    for (const LogFormat format : {LogFormat::xml, LogFormat::json, LogFormat::csv, LogFormat::sub}) {
      std::string text;
      write_log(result, format, {}, [&text](std::string_view piece) { text += piece; });
      if (!text.empty()) files.emplace_back(text, "ljv");
    }
  }
  const ScratchFolder folder;
  for (const auto& [bytes, kinds] : files) {
    for (const OutputKind kind : {kLog, OutputKind::json_lines, OutputKind::page, OutputKind::rates,
                                  OutputKind::search, OutputKind::libvmaf_log}) {
      const char letter = "ljprsv"[static_cast<int>(kind)];
      SCOPED_TRACE(letter + (" over " + bytes.substr(0, 60)));
      const std::string path = folder.write("file", bytes);
      const bool allowed = kinds.find(letter) != std::string_view::npos;
      if (allowed) {
        EXPECT_NO_THROW(write_new(path, kind));
      } else {
        EXPECT_THAT([&] { LogFile(path, {}, kind); },
                    is_refused(ErrorKind::output, "delete it or choose another name"));
      }
      EXPECT_TRUE(folder.read("file") == (allowed ? "new" : bytes));
    }
  }
}

TEST(LogFile, KeepsAFileThatCameDuringTheRun) {
  const ScratchFolder folder;
  const LogFile log(folder.path("log"), {}, kLog);
  EXPECT_THAT([&] { log.write([&](const auto&) { folder.write("log", "video"); }); },
              is_refused(ErrorKind::output, "other than a log"));
  EXPECT_THAT(folder.names(), ElementsAre("log"));
  EXPECT_EQ(folder.read("log"), "video");
}

#ifndef _WIN32
TEST(LogFile, AFailureOrAKillHalfwayLeavesOnlyTheOlderLog) {
  const ScratchFolder folder;
  const LogFile log(folder.write("log", kOld), {}, kLog);
  const auto failing = [](const auto& sink) {
    sink("half");
    throw Error(ErrorKind::output, "failed");
  };
  EXPECT_THROW(log.write(failing), Error);
  EXPECT_EXIT(log.write([](const auto&) { std::raise(SIGKILL); }), testing::KilledBySignal(SIGKILL), "");
  if (!os::File(open(folder.path().c_str(), O_TMPFILE | O_WRONLY, 0600)))
    LogFile(folder.path("log"), {}, kLog);
  EXPECT_THAT(folder.names(), ElementsAre("log"));
  EXPECT_EQ(folder.read("log"), kOld);
}

TEST(LogFile, ReplacingKeepsLinksAndPermissions) {
  const ScratchFolder folder;
  const fs::perms private_mode = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("log", kOld), private_mode);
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
    const std::string path = named_pipe ? folder.path("pipe") : folder.write("file", kOld);
    const int reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
    write_new(named_pipe ? path : "/dev/fd/" + std::to_string(reader));
    std::array<char, 8> text{};
    EXPECT_EQ(read(reader, text.data(), text.size() - 1), 3);
    EXPECT_STREQ(text.data(), "new");
    close(reader);
  }
}
#endif

TEST(StreamFile, ARunIsUnfinishedUntilEachEncodeIsComplete) {
  const ScratchFolder folder;
  for (const std::size_t warnings : {0, 200}) {
    const StreamedLines run({}, warnings);
    for (std::size_t lines = 0; lines <= 6; ++lines)
      EXPECT_EQ(holds_unfinished_run(folder.write("log", run.first(lines))), lines > 0 && lines < 6) << lines;
    EXPECT_TRUE(holds_unfinished_run(folder.write("log", run.first(5) + run.lines[5].substr(0, 50))));
  }
  EXPECT_TRUE(holds_unfinished_run(folder.write("log", StreamedLines("interrupted").first(6))));
  EXPECT_FALSE(holds_unfinished_run(folder.write("log", kOld)));
  EXPECT_FALSE(holds_unfinished_run(folder.path("missing")));
}

TEST(StreamFile, OfTwoRunsOnOneFileOnlyTheFirstWrites) {
  const ScratchFolder folder;
  const std::string path = folder.path("log");
  const std::string lines = StreamedLines().first(6);
  for (int round = 0; round < 2; ++round) {  // a new file, and one that is replaced
    StreamFile first(path, {});
    EXPECT_THAT([&] { write_new(path); }, is_refused(ErrorKind::output, "another run is writing it"));
    auto second = std::async(std::launch::async, [&] {
      EXPECT_THAT([&] { StreamFile(path, {}); }, is_refused(ErrorKind::output, "another run is writing it"));
    });
    second.wait_for(std::chrono::milliseconds(100));
    first.begin([&](const auto& sink) { sink(lines); });
    first.sync();
    EXPECT_THAT([&] { write_new(path); }, is_refused(ErrorKind::output, "another run is writing it"));
    second.wait();
    EXPECT_EQ(folder.read("log"), lines);
  }
}

TEST(StreamFile, ARunThatWritesNothingLeavesNothing) {
  const ScratchFolder folder;
  { const StreamFile file(folder.path("log"), {}); }
  EXPECT_THAT(folder.names(), IsEmpty());
  { const StreamFile file(folder.write("log", ""), {}); }
  EXPECT_THAT(folder.names(), ElementsAre("log"));
}

#ifndef _WIN32
TEST(StreamFile, NeverTakesAClosedStandardDescriptor) {
  const ScratchFolder folder;
  const auto run = [&] {
    for (int descriptor = 0; descriptor < 3; ++descriptor) close(descriptor);
    StreamFile file(folder.write("log", kOld), {});
    file.begin([](const auto& sink) { sink("line"); });
    int written = 0;
    for (int descriptor = 0; descriptor < 3; ++descriptor) written += write(descriptor, "warning", 7) > 0;
    _exit(written);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(folder.read("log"), "line");
}
#endif

}  // namespace
}  // namespace acuity::test

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <random>
#include <thread>

#include "results/runs.h"
#include "support/folders.h"

namespace acuity::test {
namespace {

// The program, with the encode on its standard input, so that it cannot end before the test lets it.
class LiveRun {
 public:
  explicit LiveRun(const std::string& script) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::runtime_error("no socket pair");
    const int small = 8192;
    setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &small, sizeof small);
    process_ = fork();
    if (process_ == 0) {
      dup2(ends[0], STDIN_FILENO);
      execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
      _exit(127);
    }
    close(ends[0]);
    input_ = ends[1];
  }
  LiveRun(const LiveRun&) = delete;
  LiveRun& operator=(const LiveRun&) = delete;
  ~LiveRun() {
    if (process_ > 0) end_with(SIGKILL);
    close(input_);
  }

  void feed(std::string_view bytes) const {
    for (ssize_t sent = 0; !bytes.empty() && sent >= 0; bytes.remove_prefix(std::max<ssize_t>(sent, 0))) {
      sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    }
  }

  // Returns the signal by which it ended, or 0.
  int end_with(int signal) {
    int status = 0;
    kill(process_, signal);
    waitpid(std::exchange(process_, 0), &status, 0);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }

 private:
  pid_t process_ = 0;
  int input_ = -1;
};

class Streaming : public Runs {
 protected:
  static constexpr int kFrames = 300;
  Streaming() : Runs(kFrames) {}

  std::string live(const std::string& flags) const {
    return fmt::format("cd '{}'\n{}exec '{}/acuity' $flags {} >out 2>err", folder.path(), kPreamble,
                       program_folder(), flags);
  }

  std::string first_frames(std::size_t count) const {
    const std::string bytes = folder.read("dis");
    return bytes.substr(0, bytes.size() * count / kFrames);
  }

  void wait_for_frame(int frame) const {
    const std::string mark = fmt::format("\"frameNum\": {},", frame);
    for (int tries = 0; folder.read("log").find(mark) == std::string::npos; ++tries) {
      ASSERT_LT(tries, 12'000) << folder.read("err");
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }

  // Of the lines that name a frame: reading a log would refuse one that is doubled.
  std::int64_t frame_lines() const {
    std::istringstream lines(folder.read("log"));
    std::int64_t count = 0;
    for (std::string line; std::getline(lines, line);)
      count += line.find("frameNum") != std::string::npos ? 1 : 0;
    return count;
  }

  void expect_refusal(const std::string& arguments, const std::string& words) {
    const std::string before = folder.read("log");
    EXPECT_EQ(shell("score --jsonl log --resume " + arguments), 255) << arguments;
    EXPECT_THAT(err, HasSubstr(words));
    EXPECT_EQ(folder.read("log"), before);
  }
};

TEST_F(Streaming, SurvivesKillsAtRandomMoments) {
  std::mt19937 random(8);
  for (const int subsample : {1, 3, 1}) {
    request.settings.subsample = subsample;
    const std::string flags =
        fmt::format("--subsample {} --jsonl log --resume -o whole.json --precision max", subsample);
    std::filesystem::remove(folder.path("log"));
    std::int64_t most_lines = 0;
    for (std::size_t fed = 0; fed < kFrames - 10; fed += random() % 50) {
      LiveRun child(live("ref - " + flags));
      child.feed(first_frames(fed));
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 3000));
      ASSERT_EQ(child.end_with(SIGKILL), SIGKILL) << folder.read("err");
      // A resumed run gives up the last two frames and a torn line, and nothing else.
      EXPECT_GE(frame_lines(), most_lines - 3);
      if (const std::string text = folder.read("log"); random() % 2 == 0 && !text.empty()) {
        folder.write("log", text.substr(0, text.size() - std::min<std::size_t>(text.size(), random() % 700)));
      }
      most_lines = frame_lines();
    }
    EXPECT_GT(most_lines, kFrames / subsample / 2);
    EXPECT_FALSE(folder.names().contains("whole.json"));
    ASSERT_EQ(shell("score ref dis " + flags), 0) << err;
    const std::string whole = numbers_of(run());
    EXPECT_EQ(numbers_of(saved("log")), whole);
    EXPECT_EQ(numbers_of(saved("whole.json")), whole);
    EXPECT_EQ(frame_lines(), kFrames / subsample);
    EXPECT_FALSE(saved("log").failure);
    std::filesystem::remove(folder.path("whole.json"));
  }
}

TEST_F(Streaming, ASignalFinishesTheLogsWhileAPipeStalls) {
  for (const int signal : {SIGINT, SIGTERM}) {
    std::filesystem::remove(folder.path("log"));
    LiveRun child(live("ref - --jsonl log -o head.xml --report page"));
    child.feed(first_frames(100));
    wait_for_frame(80);
    EXPECT_EQ(child.end_with(signal), signal);
    const RunResult head = saved("head.xml");
    EXPECT_TRUE(head.cancelled && saved("log").cancelled);
    EXPECT_THAT(folder.read("out"), HasSubstr("incomplete"));
    EXPECT_THAT(folder.read("page"), HasSubstr("\"label\":\"Incomplete\""));
    ASSERT_EQ(
        shell(fmt::format(
            "score ref dis --frames {}: -o rest.json && acuity merge head.xml rest.json -o all.jsonl && "
            "score ref dis --jsonl log --resume",
            head.scores.rows())),
        0)
        << err;
    EXPECT_EQ(numbers_of(saved("all.jsonl")), numbers_of(run()));
    EXPECT_EQ(numbers_of(saved("log")), numbers_of(run()));
  }
}

TEST_F(Streaming, ResumesFromAnyByteOfALadder) {
  const std::string command = "score ref dis missing ref short --frames 5:60 --jsonl log --resume";
  folder.write("short", first_frames(10));
  ASSERT_EQ(shell(command), 255);
  const std::string text = folder.read("log");
  const std::vector<RunResult> expected = read_log(folder.path("log"));
  ASSERT_EQ(numbers_of(expected.at(0)), numbers_of(run({5, 60})));
  std::mt19937 random(9);
  for (const std::size_t size : {0UL, 9UL, 700UL, 2000UL, random() % text.size(), random() % text.size(),
                                 text.size() - 9, text.size()}) {
    folder.write("log", text.substr(0, size));
    ASSERT_EQ(shell(command), 255);
    EXPECT_THAT(err, Not(HasSubstr("resume")));
    const std::vector<RunResult> results = read_log(folder.path("log"));
    ASSERT_EQ(results.size(), 4U) << size;
    for (std::size_t i = 0; i < results.size(); ++i) {
      EXPECT_EQ(numbers_of(results[i]), numbers_of(expected[i])) << size;
      EXPECT_EQ(results[i].failure, expected[i].failure) << size;
    }
  }
}

TEST_F(Streaming, RefusesToResumeAnotherRunAndLeavesTheFile) {
  ASSERT_EQ(shell("score ref dis --frames :20 -o log.jsonl && head -n 12 log.jsonl >log"), 0);
  folder.write("worse", TestClip{{48, 40}, kFrames, 10}.y4m());
  expect_refusal("ref worse", "are not the same file");
  expect_refusal("ref - <worse", "frame 0 has other pictures now");
  expect_refusal("ref dis --feature psnr_hvs", "features is ");
  expect_refusal("ref dis --subsample 2", "subsample is ");
  expect_refusal("ref dis --frames 3:", "not the start of this run's");
  folder.write("log", "my notes\n");
  expect_refusal("ref dis", "not a log that --jsonl wrote");
}

TEST_F(Streaming, TwoRunsDoNotShareAFile) {
  const LiveRun child(live("ref - --jsonl log"));
  child.feed(first_frames(40));
  wait_for_frame(10);
  EXPECT_EQ(shell("score ref dis --jsonl log --resume"), 255);
  EXPECT_THAT(err, HasSubstr("another run is writing it"));
}

TEST_F(Streaming, GoesToPipesAndKeepsTheWorkIfOneCloses) {
  ASSERT_EQ(shell("mkfifo pipe; cat pipe >log & score ref dis --jsonl pipe; wait"), 0) << err;
  EXPECT_EQ(numbers_of(saved("log")), numbers_of(run()));
  EXPECT_EQ(shell("score ref dis --jsonl - -o head.json | head -n 3"), 0);
  EXPECT_THAT(err, HasSubstr("the pipe was closed"));
  EXPECT_GE(saved("head.json").scores.rows(), 2);
}

}  // namespace
}  // namespace acuity::test

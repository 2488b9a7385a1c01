#include "support/footage.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "run/inspection.h"

namespace acuity::test {
namespace {

// A camera pans by two pixels a frame over waves of many lengths.
std::string panning_clip(const Format& format, int frames) {
  const int width = format.width + 2 * frames;
  std::vector<double> scene(static_cast<std::size_t>(width) * format.height, 125);
  std::mt19937 random(5);
  for (double frequency = 0.02; frequency < 1.2; frequency *= 1.4) {
    const double angle = static_cast<double>(random() % 628) / 100;
    const double across = frequency * std::cos(angle);
    const double down = frequency * std::sin(angle);
    const double height = 4 / std::sqrt(frequency);
    double* sample = scene.data();
    for (int y = 0; y < format.height; ++y) {
      for (int x = 0; x < width; ++x) *sample++ += height * std::sin(across * x + down * y + angle);
    }
  }
  std::string luma;
  std::string chroma;
  for (std::size_t i = 0; i < scene.size(); ++i) {
    luma += static_cast<char>(std::clamp<int>(static_cast<int>(scene[i]), 16, 235));
    if (i % 2 == 0) chroma += static_cast<char>(96 + static_cast<int>(scene[i]) / 4);
  }
  std::string bytes = fmt::format("YUV4MPEG2 W{} H{} F30:1 Ip A1:1 C420jpeg\n", format.width, format.height);
  for (int frame = 0; frame < frames; ++frame) {
    bytes += "FRAME\n";
    for (int y = 0; y < format.height; ++y) bytes.append(luma, y * width + 2 * frame, format.width);
    for (int y = 0; y < format.height; ++y) bytes.append(chroma, y * width / 2 + frame, format.width / 2);
  }
  return bytes;
}

}  // namespace

Rows rows_of(const RunResult& result) {
  Rows rows;
  for (std::int64_t row = 0; row < result.scores.rows(); ++row) {
    const std::span<const double> values = result.scores.values(row);
    rows[result.scores.frame(row)].assign(values.begin(), values.end());
  }
  return rows;
}

double vmaf_of(const RunResult& result) {
  const std::vector<ScoreTable::Metric>& metrics = result.scores.metrics();
  return metrics.empty() ? NAN : metrics.back().pool.result().mean;
}

void Footage::SetUp() {
  if (!ACUITY_HAS_LIBAV) GTEST_SKIP() << "this build has no libav module";
  if (shell("command -v ffmpeg").code != 0) GTEST_SKIP() << "there is no ffmpeg command";
  const auto is_missing = [](const BuiltinModelInfo& model) {
    return !model.available && !model.version.starts_with("hdr_");
  };
  if (std::ranges::any_of(list_models(), is_missing)) GTEST_SKIP() << "models are missing";
  if (const char* const path = std::getenv("ACUITY_TEST_FOOTAGE")) {
    ffmpeg(fmt::format("-i '{}' -vf setpts=N/30/TB,setsar=1 -r 30 -frames:v {} -f yuv4mpegpipe ref", path,
                       kFrames));
    format = probe_input({folder.path("ref")}, {}, false).format;
  } else {
    folder.write("ref", panning_clip(format, kFrames));
  }
}

void Footage::ffmpeg(const std::string& arguments) const {
  const Outcome outcome = shell("ffmpeg -v error -y " + arguments);
  if (outcome.code != 0) throw std::runtime_error("ffmpeg " + arguments + ": " + outcome.err);
}

std::string Footage::encode(const std::string& name, const std::string& arguments,
                            const std::string& from) const {
  ffmpeg(fmt::format("-i {} -c:v libx264 -threads 1 -preset superfast -crf 28 {} {}", from, arguments, name));
  return name;
}

std::size_t Footage::position_of(const std::string& name, int packet) const {
  return std::stoul(shell(fmt::format("ffprobe -v error -select_streams v -show_entries packet=pos "
                                      "-of default=nw=1:nk=1 {} | sed -n {}p",
                                      name, packet + 1))
                        .out);
}

void Footage::spoil(const std::string& name, int packet, const std::string& copy) const {
  const std::size_t end = position_of(name, packet + 1);
  const std::size_t count = (end - position_of(name, packet)) / 2;
  folder.write(copy, folder.read(name).replace(end - count, count, count, '\0'));
}

void Footage::choose(const std::vector<std::string>& encodes, const std::string& reference) {
  request.reference.path = folder.path(reference);
  request.encodes.clear();
  for (const std::string& name : encodes) request.encodes.push_back({folder.path(name)});
}

RunResult Footage::score(const std::string& encode, const std::string& reference) {
  choose({encode}, reference);
  return std::move(compare(request).results.front());
}

}  // namespace acuity::test

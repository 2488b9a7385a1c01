#include "run/decoding.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "acuity/error.h"
#include "core/os/machine.h"
#include "engine/backend_choice.h"
#include "gpu/video_engines.h"
#include "input/planar_source.h"
#include "run/picture_store.h"

namespace acuity {
namespace {

// Fewer are decoded by the time that other decoders have started.
constexpr std::int64_t kFewestFrames = 400;

// As many decoders as fit into `bytes`, each with `surfaces` of its own and `ahead` more. Possibly none.
DecoderTeam team_within(int decoders, int surfaces, int ahead, std::int64_t bytes, const Format& format) {
  const std::int64_t frames = bytes / PlanarLayout{.format = format}.frame_bytes();
  decoders = static_cast<int>(std::min<std::int64_t>(decoders, frames / (surfaces + ahead)));
  return {.decoders = decoders, .frames_ahead = decoders * ahead};
}

// An engine idles between the pictures of a lone decoder: for an eighth of the time at 1080p, and a quarter
// at 2160p. A second decoder fills those gaps, but takes 70 ms to make, and memory. Inputs get decoders, and
// half of the free memory, by their share of all pixels. Small pictures are not decoded that much sooner, so
// each of the `inputs` also gets up to three of twice as many as there are engines.
DecoderTeam hardware_team(const gpu::VideoEngines& engines, int wanted, double share, int inputs,
                          const Format& format) {
  constexpr int kSurfaces = 32;
  const bool large = format.width * format.height > 2048 * 1152;
  const int ahead = large ? 48 : 31;
  const double for_each_engine = large ? 2 : 1.7;
  const int decoders = wanted > 0
                           ? wanted
                           : std::max(static_cast<int>(std::ceil(engines.count() * for_each_engine * share)),
                                      std::min(divide_up(2 * engines.count(), inputs), 3));
  return team_within(decoders, kSurfaces, ahead,
                     std::llround(static_cast<double>(engines.free_bytes()) / 2 * share), format);
}

// One input may need most of the cores, so each may use them all. FFmpeg's frame threads keep about three
// busy in each decoder.
DecoderTeam software_team(int cores, int wanted, double share, const Format& format) {
  constexpr int kThreads = 3;
  constexpr int kSurfaces = 8;
  constexpr int kAhead = 24;
  constexpr double kBytes = 1 << 30;
  DecoderTeam team =
      wanted > 0 ? DecoderTeam{wanted, wanted * kAhead}
                 : team_within(cores / kThreads, kSurfaces, kAhead, std::llround(kBytes * share), format);
  team.threads = cores;
  return team;
}

// A guess from the name and the size, on which only speed depends.
bool looks_long_and_compressed(const InputRequest& input) {
  constexpr std::uintmax_t kFewestBytes = 8 << 20;
  const std::filesystem::path path = input.path.value_or("");
  std::error_code error;
  return std::filesystem::file_size(path, error) >= kFewestBytes && !error && path.extension() != ".y4m" &&
         path.extension() != ".yuv";
}

}  // namespace

std::future<std::shared_ptr<gpu::Device>> start_cuda_early(const ComparisonRequest& request) {
  const Settings& settings = request.settings;
  const std::int64_t end = std::min(settings.range.end, request.frame_limit.value_or(settings.range.end));
  const bool may_be_cuda = settings.backend == Backend::automatic || settings.backend == Backend::cuda;
  if (request.gpu || !may_be_cuda || end - settings.range.first < kFewestFrames ||
      std::ranges::none_of(request.encodes, looks_long_and_compressed))
    return {};
  // The engine meets any failure again, and reports it.
  return std::async(std::launch::async, [index = settings.device] { return open_gpu(Backend::cuda, index); });
}

void assign_decoders(std::span<FrameQueue* const> inputs, const ComparisonRequest& request,
                     const std::shared_ptr<gpu::Device>& device, std::optional<std::int64_t> frames) {
  const auto pixels_of = [](const FrameQueue* input) {
    return input->info().is_decoded()
               ? static_cast<double>(input->info().format.width) * input->info().format.height
               : 0;
  };
  const double pixels = std::transform_reduce(inputs.begin(), inputs.end(), 0.0, std::plus(), pixels_of);
  const bool worthwhile = request.decoders > 0 || frames.value_or(kFewestFrames) >= kFewestFrames;
  const bool wants_hardware =
      request.decode == Decode::hardware || (request.decode == Decode::automatic && worthwhile);
  const std::shared_ptr<gpu::VideoEngines> engines =
      device && wants_hardware && pixels > 0 ? device->open_video_engines() : nullptr;
  if (!engines && request.decode == Decode::hardware && pixels > 0) {
    throw Error(ErrorKind::device,
                "--decode hardware needs all metrics on one GPU: the cuda back end with NVDEC "
                "(libnvcuvid.so.1), or the vulkan back end with Vulkan Video");
  }
  const int cores = request.settings.threads > 0 ? request.settings.threads : os::allowed_cores();

  // All are sized before any takes memory.
  std::vector<std::vector<DecoderTeam>> teams(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i]->info().is_decoded()) continue;
    const Format& format = inputs[i]->info().format;
    const double share = pixels_of(inputs[i]) / pixels;
    if (DecoderTeam team = engines ? hardware_team(*engines, request.decoders, share,
                                                   static_cast<int>(inputs.size()), format)
                                   : DecoderTeam{0};
        team.decoders > 0) {
      team.make_sink = make_picture_store(device, engines);
      teams[i].push_back(std::move(team));
    }
    if (const DecoderTeam team = software_team(cores, request.decoders, share, format);
        team.decoders > 1 && worthwhile)
      teams[i].push_back(team);
  }
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i]->use_decoders(teams[i], request.settings.range.first == 0);
}

}  // namespace acuity

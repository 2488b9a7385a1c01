// acuity_bench_import SECONDS [flags of acuity]
// Scores frames that lie in Vulkan images, packed as a decoder's, with the flags' first built-in model.
// The ways of importing them take turns. Prints each one's median, least and most frames per second, and the
// median wall time of a ring of 4 as a share of its own.
#include <fmt/core.h>

#include <algorithm>

#include "bench.h"
#include "cli/command_line.h"
#include "import/vulkan_owner.h"
#include "libvmaf/picture_storage.h"

namespace acuity::bench {
namespace {

// What the caller waits for before it imports the next frame.
enum class Wait { nothing, copies, kernels };

struct Way {
  const char* name;
  unsigned ring_depth;
  Wait wait;
};

constexpr std::array kWays{Way{"ring of 4", 4, Wait::nothing}, Way{"ring of 1", 1, Wait::nothing},
                           Way{"waiting for each frame's copies", 4, Wait::copies},
                           Way{"waiting for each frame's kernels", 4, Wait::kernels}};

void check(int status) {
  if (status != 0) throw Error(ErrorKind::device, fmt::format("libvmaf returned {}", status));
}

// The reference, then the distorted picture, of each frame.
std::deque<test::OwnedImages> upload(test::VulkanOwner& owner, MatchedPair& inputs) {
  const Format format = inputs.format();
  const test::Packing packing{true, true,
                              format.chroma == Chroma::yuv420 && format.bits <= 10 &&
                                  owner.can_copy(test::multi_planar_format(format))};
  std::deque<test::OwnedImages> images;
  for (int frame = 0; frame < kDistinctFrames; ++frame) {
    const auto make = [&] {
      return libvmaf::make_host_picture(format, libvmaf::BlockCache::shared(), false);
    };
    const std::array pair{make(), make()};
    read_frame(inputs, pair[0]->planes(), pair[1]->planes());
    for (const libvmaf::SharedPicture& picture : pair)
      images.emplace_back(owner, picture->view(), format, packing);
  }
  return images;
}

double time_way(const Way& way, test::VulkanOwner& owner, const std::deque<test::OwnedImages>& images,
                const Request& request, double seconds) {
  VmafContext* vmaf = nullptr;
  VmafVulkanState* state = nullptr;
  const VmafVulkanSharing sharing = owner.sharing(way.ring_depth);
  check(vmaf_init(&vmaf, {.log_level = VMAF_LOG_LEVEL_ERROR}));
  check(vmaf_vulkan_state_init_shared(&state, owner.handles(), &sharing));
  check(vmaf_vulkan_import_state(vmaf, state));
  VmafModel* model = nullptr;
  check(vmaf_model_load(&model, nullptr, request.comparison.models.at(0).version.c_str()));
  check(vmaf_use_features_from_model(vmaf, model));

  std::vector<u64> timelines;
  timelines.reserve(images.size());
  for (const test::OwnedImages& image : images) timelines.push_back(image.timeline());
  const auto push = [&](int frame) {
    for (const int side : {0, 1}) {
      const int image = frame % kDistinctFrames * 2 + side;
      const u64 ready = timelines[image]++;
      const VmafVulkanFrame planes = images[image].frame(ready, ready + 1);
      check(vmaf_vulkan_import_frame(state, &planes, 1 - side, frame));
    }
    if (way.wait == Wait::copies) check(vmaf_vulkan_wait_compute(state));
    check(vmaf_vulkan_read_imported_pictures(vmaf, frame));
    // Through motion, the score of the frame before needs this frame's sums.
    if (way.wait == Wait::kernels && frame > 0) {
      double score = 0;
      check(vmaf_score_at_index(vmaf, model, &score, frame - 1));
    }
  };
  const double rate =
      time_frames(seconds, push, [&] { check(vmaf_read_pictures(vmaf, nullptr, nullptr, 0)); });
  vmaf_model_destroy(model);
  vmaf_close(vmaf);
  vmaf_vulkan_state_free(&state);
  return rate;
}

void run(std::span<const std::string> arguments) {
  if (arguments.empty())
    throw Error(ErrorKind::usage, "usage: acuity_bench_import SECONDS [flags of acuity]");
  const Request request = parse_command_line(arguments.subspan(1), false);
  MatchedPair inputs(request.comparison);
  test::VulkanOwner owner(false);
  const std::deque<test::OwnedImages> images = upload(owner, inputs);
  constexpr int kRounds = 7;
  std::array<std::array<double, kRounds>, kWays.size()> rates{};
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t way = 0; way < kWays.size(); ++way)
      rates[way][round] = time_way(kWays[way], owner, images, request, std::stod(arguments[0]));
  }
  for (std::size_t way = 0; way < kWays.size(); ++way) {
    std::ranges::sort(rates[way]);
    const double median = rates[way][kRounds / 2];
    fmt::print("{:.0f}\t{:.0f}\t{:.0f}\t{:.3f}\t{}\n", median, rates[way].front(), rates[way].back(),
               median / rates.front()[kRounds / 2], kWays[way].name);
  }
}

}  // namespace
}  // namespace acuity::bench

int main(int argc, char** argv) {
  try {
    acuity::bench::run(std::vector<std::string>(argv + 1, argv + argc));
  } catch (const std::exception& error) {
    fmt::print(stderr, "acuity_bench_import: {}\n", error.what());
    return 1;
  }
}

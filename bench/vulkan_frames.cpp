// Frames in Vulkan images, packed as a decoder's. VulkanOwner plays the application that has the device.
#include <algorithm>
#include <deque>

#include "import/vulkan_owner.h"
#include "library.h"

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

// The reference, then the distorted picture, of each frame.
std::deque<test::OwnedImages> upload_images(test::VulkanOwner& owner, const Work& work) {
  const test::Packing packing{true, true, owner.can_copy(test::multi_planar_format(work.format))};
  std::deque<test::OwnedImages> images;
  for (int index = 0; index < 2 * kDistinctFrames; ++index)
    images.emplace_back(owner, work.picture(index), work.format, packing);
  return images;
}

double time_way(const Way& way, test::VulkanOwner& owner, const std::deque<test::OwnedImages>& images,
                const Work& work, const Library& library) {
  VmafContext* vmaf = nullptr;
  VmafVulkanState* state = nullptr;
  const VmafVulkanSharing sharing = owner.sharing(way.ring_depth);
  VMAF_CALL(library, vmaf_init, &vmaf, VmafConfiguration{.log_level = VMAF_LOG_LEVEL_ERROR});
  VMAF_CALL(library, vmaf_vulkan_state_init_shared, &state, owner.handles(), &sharing);
  VMAF_CALL(library, vmaf_vulkan_import_state, vmaf, state);
  VmafModel* const model = request_work(library, vmaf, work);

  std::vector<u64> timelines;
  timelines.reserve(images.size());
  for (const test::OwnedImages& image : images) timelines.push_back(image.timeline());
  const auto push = [&](int frame) {
    for (const int side : {0, 1}) {
      const int image = frame % kDistinctFrames * 2 + side;
      const u64 ready = timelines[image]++;
      const VmafVulkanFrame planes = images[image].frame(ready, ready + 1);
      VMAF_CALL(library, vmaf_vulkan_import_frame, state, &planes, 1 - side, frame);
    }
    if (way.wait == Wait::copies) VMAF_CALL(library, vmaf_vulkan_wait_compute, state);
    VMAF_CALL(library, vmaf_vulkan_read_imported_pictures, vmaf, frame);
    // Through motion, the score of the frame before needs this frame's sums.
    if (way.wait == Wait::kernels && frame > 0) {
      double score = 0;
      VMAF_CALL(library, vmaf_score_at_index, vmaf, model, &score, frame - 1);
    }
  };
  const double rate = time_frames(work.seconds, push,
                                  [&] { VMAF_CALL(library, vmaf_read_pictures, vmaf, nullptr, nullptr, 0); });
  VMAF_CALL(library, vmaf_close, vmaf);
  library.find<decltype(vmaf_vulkan_state_free)>("vmaf_vulkan_state_free")(&state);
  return rate;
}

}  // namespace

double time_vulkan_frames(const Work& work, const std::string& library) {
  test::VulkanOwner owner(false);
  return time_way(kWays.front(), owner, upload_images(owner, work), work, Library(library));
}

// The ways take turns. A line has the median, least and most frames per second, and the median wall time of a
// ring of 4 as a share of the way's own.
void compare_vulkan_imports(const Work& work, const std::string& library) {
  test::VulkanOwner owner(false);
  const std::deque<test::OwnedImages> images = upload_images(owner, work);
  constexpr int kRounds = 7;
  std::array<std::array<double, kRounds>, kWays.size()> rates{};
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t way = 0; way < kWays.size(); ++way)
      rates[way][round] = time_way(kWays[way], owner, images, work, Library(library));
  }
  for (std::size_t way = 0; way < kWays.size(); ++way) {
    std::ranges::sort(rates[way]);
    const double median = rates[way][kRounds / 2];
    fmt::print("{:.0f}\t{:.0f}\t{:.0f}\t{:.3f}\t{}\n", median, rates[way].front(), rates[way].back(),
               median / rates.front()[kRounds / 2], kWays[way].name);
  }
}

}  // namespace acuity::bench

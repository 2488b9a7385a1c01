// Planes of other libraries, such as a crop of a tensor, may start anywhere and have any stride.
#include <gmock/gmock.h>

#include <cstring>
#include <deque>
#include <tuple>

#include "engine/engine.h"
#include "support/clips.h"
#include "support/emulated/device.h"

namespace acuity::test {
namespace {

// Bits, the offset and the padding of rows in samples, and whether the planes are interleaved with junk.
using Placement = std::tuple<int, int, int, bool>;

class ImportedPlanes : public testing::TestWithParam<Placement> {
 protected:
  // The buffer ends with the last sample's chunk, so that AddressSanitizer sees a read beyond it.
  ImportedPlane place(const Plane& plane, int partner) {
    const auto [bits, offset, padding, interleaved] = GetParam();
    const int bytes = bits > 8 ? 2 : 1;
    const int step = interleaved ? 2 : 1;
    const int stride = round_up(plane.width * step, 16) + padding;
    const int samples = offset + (plane.height - 1) * stride + plane.width * step;
    std::vector<std::byte> memory(round_up(samples * bytes, 16), std::byte{0x55});
    for (int y = 0; y < plane.height; ++y) {
      for (int x = 0; x < plane.width; ++x) {
        const int index = offset + y * stride + x * step + (interleaved ? partner : 0);
        std::memcpy(&memory[index * bytes], plane.row<std::byte>(y) + x * bytes, bytes);
      }
    }
    buffers_.push_back(gpu::upload(*device_, memory));
    return {buffers_.back()->address() + offset * bytes, stride * bytes, interleaved ? partner : -1};
  }

  ImportedPicture place(const Picture& picture) {
    return {place(picture[0], 1), place(picture[1], 0), place(picture[2], 1)};
  }

  std::shared_ptr<gpu::Device> device_ = emulated::make_device({});
  std::deque<std::unique_ptr<gpu::Buffer>> buffers_;
};

TEST_P(ImportedPlanes, GiveTheScoresOfHostPictures) {
  const Format format{.width = 37, .height = 10, .bits = std::get<0>(GetParam())};
  const Clip clip = make_clip(format, Pattern::noise, 1);
  const Settings settings{.features = {{"psnr"}}, .backend = Backend::cpu, .threads = 1};
  std::vector<double> expected;
  std::vector<double> actual;
  const auto into = [](std::vector<double>& row) {
    return [&row](const FrameScores& scores) { row.assign(scores.values.begin(), scores.values.end()); };
  };
  Scorer on_host(format, settings, into(expected));
  on_host.push(clip.reference[0].view(), clip.distorted[0].view());
  on_host.finish();

  Engine engine(format, settings, into(actual), device_);
  engine.push_imported(std::array{place(clip.reference[0].view()), place(clip.distorted[0].view())});
  engine.finish();
  ASSERT_EQ(expected.size(), 3U);
  EXPECT_EQ(actual, expected);
}

INSTANTIATE_TEST_SUITE_P(Anywhere, ImportedPlanes,
                         testing::Values(Placement{8, 0, 0, false}, Placement{8, 0, 0, true},
                                         Placement{8, 3, 0, false}, Placement{8, 0, 5, true},
                                         Placement{10, 0, 0, true}, Placement{10, 0, 3, false},
                                         Placement{10, 1, 0, true}));

}  // namespace
}  // namespace acuity::test

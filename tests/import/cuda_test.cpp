#include <thread>

#include "gpu/cuda/api.h"
#include "import/client.h"
#include "libvmaf/libvmaf_cuda.h"

namespace acuity::test {
namespace {

using gpu::cuda::api;

class CudaImport : public testing::Test {
 protected:
  void SetUp() override {
    if (!shared_device(Backend::cuda)) GTEST_SKIP() << "no cuda device";
    owner.emplace(0);
  }

  void attach(
      VmafContext* vmaf, const Format& format,
      VmafCudaPicturePreallocationMethod method = VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE) const {
    VmafCudaState* state = nullptr;
    ASSERT_EQ(vmaf_cuda_state_init(&state, {owner->handle()}), 0);
    ASSERT_EQ(vmaf_cuda_import_state(vmaf, state), 0);
    EXPECT_EQ(vmaf_cuda_import_state(Client({}), state), -EINVAL);
    ASSERT_EQ(vmaf_cuda_state_free(state), 0);
    ASSERT_EQ(vmaf_cuda_preallocate_pictures(vmaf, pool_of<VmafCudaPictureConfiguration>(format, method)), 0);
  }

  // On the default stream, without waiting.
  void submit_on_device(VmafContext* vmaf, const Clip& clip, int planes) const {
    submit_clip(vmaf, clip, vmaf_cuda_fetch_preallocated_picture,
                [&](const OwnedPicture& from, const VmafPicture& to) {
                  const gpu::cuda::Current current(*owner);
                  for (int plane = 0; plane < planes; ++plane) {
                    for (int y = 0; y < clip.format.plane_height(plane); ++y) {
                      ASSERT_EQ(api().cuMemcpyAsync(
                                    reinterpret_cast<CUdeviceptr>(to.data[plane]) + y * to.stride[plane],
                                    reinterpret_cast<CUdeviceptr>(from.view()[plane].row<u8>(y)),
                                    to.w[plane] * clip.format.sample_bytes(), CU_STREAM_LEGACY),
                                CUDA_SUCCESS);
                    }
                  }
                });
  }

  std::optional<gpu::cuda::Context> owner;
};

TEST_F(CudaImport, DevicePicturesGiveTheCpusBits) {
  const Features features{{"psnr"}, {"motion"}, {"vif"}, {"adm"}, {"float_motion"}};
  for (const Format& format : {Format{67, 45}, Format{300, 40, 16, Chroma::yuv444}}) {
    const Clip clip = make_clip(format, Pattern::natural, 25);
    for (const bool with_chroma : {false, true}) {
      const Client client(features);
      attach(client, format);
      if (with_chroma) {
        ASSERT_EQ(vmaf_cuda_enable_chroma(client), 0);
      }
      submit_on_device(client, clip, with_chroma ? 3 : 1);
      client.expect_scores(with_chroma ? score_features(clip, features) : score_luma(clip, features));
      client.expect_scored_on(Backend::cuda, {"float_motion"});
      double score = 0;
      EXPECT_EQ(vmaf_feature_score_at_index(client, "psnr_cb", &score, 0), with_chroma ? 0 : -EINVAL);
    }
  }
}

TEST_F(CudaImport, TheFeaturesOfV1GiveTheCpusBits) {
  const Clip clip = make_clip(kV1Format, Pattern::natural, 3);
  const Client client(kV1Features);
  attach(client, clip.format);
  ASSERT_EQ(vmaf_cuda_enable_chroma(client), 0);
  submit_on_device(client, clip, 3);
  client.expect_scores(score_features(clip, kV1Features));
  client.expect_scored_on(Backend::cuda);
}

TEST_F(CudaImport, HostPicturesGiveTheCpusBits) {
  const Clip clip = make_clip({67, 45, 10}, Pattern::natural, 25);
  for (const auto method :
       {VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST, VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED}) {
    for (const u64 mask : {0, 1}) {
      const Client client(kQuickFeatures, {.gpumask = mask});
      attach(client, clip.format, method);
      submit_clip(client, clip, vmaf_cuda_fetch_preallocated_picture, fill_on_host);
      client.expect_scores(score_features(clip, kQuickFeatures));
      client.expect_scored_on(mask == 0 ? Backend::cuda : Backend::cpu);
    }
  }
}

TEST_F(CudaImport, AChromaMetricRefusesLumaAloneAndPicturesOutliveTheirContext) {
  std::array<VmafPicture, 2> pair{};
  {
    const Client client({{"ciede"}});
    attach(client, {64, 48});
    for (VmafPicture& picture : pair) ASSERT_EQ(vmaf_cuda_fetch_preallocated_picture(client, &picture), 0);
    EXPECT_EQ(vmaf_read_pictures(client, &pair[0], &pair[1], 0), -EINVAL);
  }
  const Client other(kQuickFeatures);
  attach(other, {64, 48});
  EXPECT_EQ(vmaf_read_pictures(other, &pair[0], &pair[1], 0), -EINVAL);
  for (VmafPicture& picture : pair) EXPECT_EQ(vmaf_picture_unref(&picture), 0);
}

// Every tenth context is closed with its frames in flight.
TEST_F(CudaImport, EightContextsAtOnceGiveTheSameBitsAHundredTimes) {
  const Clip clip = make_clip({20, 16}, Pattern::noise, 3);
  const ClipScores expected = score_luma(clip, kQuickFeatures);
  std::array<std::jthread, 8> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < 111 && !HasFailure(); ++round) {
        const Client client(kQuickFeatures);
        attach(client, clip.format);
        submit_on_device(client, clip, 1);
        if (round % 10 != 9) client.expect_scores(expected);
      }
    });
  }
}

TEST(CudaInterface, NullArgumentsAndAMissingStateAreRefused) {
  const Client client({});
  VmafPicture picture{};
  for (const int status :
       {vmaf_cuda_state_init(nullptr, {}), vmaf_cuda_import_state(client, nullptr),
        vmaf_cuda_preallocate_pictures(nullptr, {}), vmaf_cuda_preallocate_pictures(client, {}),
        vmaf_cuda_fetch_preallocated_picture(client, nullptr),
        vmaf_cuda_fetch_preallocated_picture(client, &picture), vmaf_cuda_enable_chroma(nullptr)}) {
    EXPECT_EQ(status, -EINVAL);
  }
  VmafCudaState* state = nullptr;
  EXPECT_EQ(vmaf_cuda_state_init(&state, {}), shared_device(Backend::cuda) ? 0 : -EINVAL);
  EXPECT_EQ(vmaf_cuda_state_free(state), 0);
}

}  // namespace
}  // namespace acuity::test

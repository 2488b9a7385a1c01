// Contexts, pictures, and the way of frames through the C interface.
#include <cstdlib>
#include <filesystem>
#include <set>
#include <thread>

#include "libvmaf/client.h"
#include "support/environment.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::internal::CaptureStderr;
using testing::internal::GetCapturedStderr;

static_assert(sizeof(VmafConfiguration) == 32 && sizeof(VmafPictureConfiguration) == 20 &&
              sizeof(VmafPicture) == 96 && sizeof(VmafModelConfig) == 16 &&
              sizeof(VmafModelCollectionScore) == 40);

constexpr VmafPictureConfiguration kPoolOfOne{{65, 49, 10, VMAF_PIX_FMT_YUV420P}, 1};

TEST(Libvmaf, RefusesNullArguments) {
  if (!has_collection()) GTEST_SKIP() << "the model vmaf_b_v0.6.3 is missing";
  const Client client;
  VmafContext* const context = client.context;
  VmafModel* const model = client.model;
  VmafModel* main = nullptr;
  VmafModelCollection* members = nullptr;
  ASSERT_EQ(vmaf_model_collection_load(&main, &members, nullptr, "vmaf_b_v0.6.3"), 0);
  VmafFeatureDictionary* options = dictionary("debug", "true");
  VmafPicture picture;
  ASSERT_EQ(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV420P, 8, 64, 64), 0);
  ASSERT_EQ(vmaf_preallocate_pictures(context, kPoolOfOne), 0);
  ASSERT_EQ(vmaf_import_feature_score(context, "vmaf", 1, 0), 0);
  VmafModel* no_model = nullptr;
  VmafModelCollection* no_members = nullptr;
  double score = 0;
  VmafModelCollectionScore scores;
  constexpr VmafPoolingMethod kMean = VMAF_POOL_METHOD_MEAN;

  const std::vector results{
      vmaf_init(nullptr, {}),
      vmaf_close(nullptr),
      vmaf_use_features_from_model(nullptr, model),
      vmaf_use_features_from_model(context, nullptr),
      vmaf_use_features_from_model_collection(nullptr, members),
      vmaf_use_features_from_model_collection(context, nullptr),
      vmaf_use_feature(nullptr, "vif", options),
      vmaf_use_feature(context, nullptr, options),
      vmaf_import_feature_score(nullptr, "a", 1, 0),
      vmaf_import_feature_score(context, nullptr, 1, 0),
      vmaf_read_pictures(nullptr, nullptr, nullptr, 0),
      vmaf_read_pictures(context, &picture, nullptr, 0),
      vmaf_read_pictures(context, nullptr, &picture, 0),
      vmaf_feature_score_at_index(nullptr, "vmaf", &score, 0),
      vmaf_feature_score_at_index(context, nullptr, &score, 0),
      vmaf_feature_score_at_index(context, "vmaf", nullptr, 0),
      vmaf_score_at_index(nullptr, model, &score, 0),
      vmaf_score_at_index(context, nullptr, &score, 0),
      vmaf_score_at_index(context, model, nullptr, 0),
      vmaf_score_at_index_model_collection(nullptr, members, &scores, 0),
      vmaf_score_at_index_model_collection(context, nullptr, &scores, 0),
      vmaf_feature_score_pooled(nullptr, "vmaf", kMean, &score, 0, 0),
      vmaf_feature_score_pooled(context, nullptr, kMean, &score, 0, 0),
      vmaf_feature_score_pooled(context, "vmaf", kMean, nullptr, 0, 0),
      vmaf_score_pooled(nullptr, model, kMean, &score, 0, 0),
      vmaf_score_pooled(context, nullptr, kMean, &score, 0, 0),
      vmaf_score_pooled(context, model, kMean, nullptr, 0, 0),
      vmaf_score_pooled_model_collection(nullptr, members, kMean, &scores, 0, 0),
      vmaf_score_pooled_model_collection(context, nullptr, kMean, &scores, 0, 0),
      vmaf_preallocate_pictures(nullptr, kPoolOfOne),
      vmaf_fetch_preallocated_picture(nullptr, &picture),
      vmaf_fetch_preallocated_picture(context, nullptr),
      vmaf_write_output(nullptr, "/dev/null", VMAF_OUTPUT_FORMAT_XML),
      vmaf_write_output(context, nullptr, VMAF_OUTPUT_FORMAT_XML),
      vmaf_write_output_with_format(nullptr, "/dev/null", VMAF_OUTPUT_FORMAT_XML, nullptr),
      vmaf_picture_alloc(nullptr, VMAF_PIX_FMT_YUV420P, 8, 64, 64),
      vmaf_picture_unref(nullptr),
      vmaf_feature_dictionary_set(nullptr, "a", "b"),
      vmaf_feature_dictionary_set(&options, nullptr, "b"),
      vmaf_feature_dictionary_set(&options, "a", nullptr),
      vmaf_feature_dictionary_free(nullptr),
      vmaf_model_load(nullptr, nullptr, "vmaf_v0.6.1"),
      vmaf_model_load(&no_model, nullptr, nullptr),
      vmaf_model_load_from_path(&no_model, nullptr, nullptr),
      vmaf_model_collection_load(nullptr, &no_members, nullptr, "vmaf_b_v0.6.3"),
      vmaf_model_collection_load(&no_model, nullptr, nullptr, "vmaf_b_v0.6.3"),
      vmaf_model_collection_load_from_path(&no_model, &no_members, nullptr, nullptr),
      vmaf_model_feature_overload(nullptr, "vif", options),
      vmaf_model_feature_overload(model, nullptr, options),
      vmaf_model_feature_overload(model, "vif", nullptr),
      vmaf_model_collection_feature_overload(nullptr, &members, "vif", options),
      vmaf_model_collection_feature_overload(main, nullptr, "vif", options),
      vmaf_model_collection_feature_overload(main, &no_members, "vif", options),
  };
  EXPECT_THAT(results, Each(-EINVAL));

  EXPECT_EQ(vmaf_picture_unref(&picture), 0);
  EXPECT_EQ(vmaf_feature_dictionary_free(&options), 0);
  EXPECT_EQ(options, nullptr);
  EXPECT_EQ(vmaf_feature_dictionary_free(&options), 0);
  for (VmafModel* each : {main, no_model}) vmaf_model_destroy(each);
  for (VmafModelCollection* each : {members, no_members}) vmaf_model_collection_destroy(each);
}

TEST(Libvmaf, PicturesHaveLibvmafsLayoutAndStartAtZero) {
  const Client keeps_the_memory({}, nullptr);
  VmafPicture picture;
  ASSERT_EQ(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV420P, 8, 65, 65), 0);
  EXPECT_THAT(picture.w, ElementsAre(65, 32, 32));
  EXPECT_THAT(picture.stride, ElementsAre(96, 32, 32));
  char* const block = static_cast<char*>(picture.data[0]);
  EXPECT_THAT(picture.data, ElementsAre(block, block + 96 * 65, block + 96 * 65 + 32 * 32));
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % 32, 0);
  constexpr std::size_t kBytes = 96 * 65 + 2 * 32 * 32;
  std::memset(block, 7, kBytes);
  ASSERT_EQ(vmaf_picture_unref(&picture), 0);
  EXPECT_EQ(picture.data[0], nullptr);

  ASSERT_EQ(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV420P, 8, 65, 65), 0);
  ASSERT_EQ(picture.data[0], block) << "the memory is not reused";
  EXPECT_EQ(std::string(block, kBytes), std::string(kBytes, 0));
  ASSERT_EQ(vmaf_picture_unref(&picture), 0);

  ASSERT_EQ(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV400P, 12, 33, 2), 0);
  EXPECT_THAT(picture.stride, ElementsAre(128, 0, 0));
  EXPECT_EQ(picture.data[1], nullptr);
  ASSERT_EQ(vmaf_picture_unref(&picture), 0);

  EXPECT_THAT((std::vector{vmaf_picture_alloc(&picture, VMAF_PIX_FMT_UNKNOWN, 8, 8, 8),
                           vmaf_picture_alloc(&picture, static_cast<VmafPixelFormat>(5), 8, 8, 8),
                           vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV444P, 17, 8, 8),
                           vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV444P, 8, 0, 8),
                           vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV444P, 8, 8, ~0U)}),
              Each(-EINVAL));
}

TEST(Libvmaf, RefusesPicturesThatItDidNotHandOut) {
  const Client client({}, nullptr);
  VmafPicture good;
  VmafPicture other;
  ASSERT_EQ(vmaf_picture_alloc(&good, VMAF_PIX_FMT_YUV420P, 8, 64, 64), 0);
  ASSERT_EQ(vmaf_picture_alloc(&other, VMAF_PIX_FMT_YUV420P, 10, 64, 64), 0);
  EXPECT_EQ(vmaf_read_pictures(client.context, &good, &other, 0), -EINVAL) << "the depths differ";
  VmafPicture changed = other;
  changed.bpc = 8;
  VmafPicture made_up = good;
  made_up.ref = nullptr;
  EXPECT_EQ(vmaf_read_pictures(client.context, &good, &changed, 0), -EINVAL);
  EXPECT_EQ(vmaf_read_pictures(client.context, &good, &made_up, 0), -EINVAL);
  VmafPicture stale = other;
  ASSERT_EQ(vmaf_picture_unref(&other), 0);
  EXPECT_EQ(vmaf_picture_unref(&stale), -EINVAL);
  EXPECT_EQ(vmaf_read_pictures(client.context, &good, &good, 0), 0);
}

TEST(Libvmaf, ARefusedPairChangesNothing) {
  const Client client({.n_threads = 3});
  client.use_model();
  EXPECT_EQ(client.submit(0, make_clip({4, 4}, Pattern::noise, 1)), -EINVAL) << "too small";
  EXPECT_EQ(client.submit(1), -EINVAL) << "motion needs frame 0";
  for (unsigned index = 0; index < kFrames; ++index) {
    ASSERT_EQ(client.submit(index), 0);
    EXPECT_EQ(client.submit(index), -EINVAL);
    EXPECT_EQ(client.submit(index + 2), -EINVAL);
    for (const Format format : {Format{66, 49, 10}, Format{65, 49, 8}}) {
      EXPECT_EQ(client.submit(index + 1, make_clip(format, Pattern::noise, 1)), -EINVAL);
    }
  }
  EXPECT_EQ(vmaf_use_feature(client.context, "psnr", nullptr), -EINVAL);
  ASSERT_EQ(client.flush(), 0);
  EXPECT_EQ(client.flush(), -EINVAL);
  EXPECT_EQ(client.submit(kFrames), -EINVAL);
  for (unsigned index = 0; index < kFrames; ++index) {
    EXPECT_EQ(client.score(index), expected_scores().at(index, "vmaf"));
  }
}

TEST(Libvmaf, IndicesMaySkipWhereNoFeatureComparesFrames) {
  const Client client({.n_threads = 2}, nullptr);
  client.use("psnr");
  const std::vector<unsigned> indices{3, 4, 9, ~0U};
  for (const unsigned index : indices) ASSERT_EQ(client.submit(index), 0);
  EXPECT_EQ(client.submit(0), -EINVAL);
  for (const unsigned index : indices) {
    EXPECT_EQ(client.feature("psnr_y", index), expected_scores().at(index % kFrames, "psnr_y"));
  }
  EXPECT_EQ(client.feature("psnr_y", 5), std::nullopt);
}

TEST(Libvmaf, ScoresComeWhileFramesArrive) {
  for (const unsigned threads : {0, 4}) {
    const Client client({.n_threads = threads});
    client.use_model();
    for (unsigned index = 0; index < kFrames; ++index) {
      ASSERT_EQ(client.submit(index), 0);
      EXPECT_EQ(client.score(index), std::nullopt);
      if (index > 0) {
        EXPECT_EQ(client.score(index - 1), expected_scores().at(index - 1, "vmaf"));
      }
    }
    ASSERT_EQ(client.flush(), 0);
    EXPECT_EQ(client.score(kFrames - 1), expected_scores().at(kFrames - 1, "vmaf"));
  }

  const Client five_frames({.n_threads = 4}, nullptr);
  five_frames.use("motion", dictionary("motion_five_frame_window", "true"));
  for (unsigned index = 0; index < 5; ++index) ASSERT_EQ(five_frames.submit(index), 0);
  EXPECT_NE(five_frames.feature("integer_motion2_mffw", 2), std::nullopt);
  EXPECT_EQ(five_frames.feature("integer_motion2_mffw", 3), std::nullopt);
}

TEST(Libvmaf, APoolGrowsAndReusesItsPictures) {
  VmafPicture outlives;
  {
    const Client client;
    client.use_model();
    EXPECT_EQ(vmaf_fetch_preallocated_picture(client.context, &outlives), -EINVAL);
    EXPECT_EQ(vmaf_preallocate_pictures(client.context, {kPoolOfOne.pic_params, 0}), -EINVAL);
    ASSERT_EQ(vmaf_preallocate_pictures(client.context, kPoolOfOne), 0);
    std::set<void*> blocks;
    for (unsigned index = 0; index < kFrames; ++index) {
      VmafPicture pair[2];
      for (VmafPicture& picture : pair) {
        ASSERT_EQ(vmaf_fetch_preallocated_picture(client.context, &picture), 0);
        blocks.insert(picture.data[0]);
      }
      fill(pair[0], small_clip().reference[index]);
      fill(pair[1], small_clip().distorted[index]);
      ASSERT_EQ(vmaf_read_pictures(client.context, &pair[0], &pair[1], index), 0);
    }
    EXPECT_EQ(blocks.size(), 2);
    EXPECT_EQ(client.score(5), expected_scores().at(5, "vmaf"));
    ASSERT_EQ(vmaf_fetch_preallocated_picture(client.context, &outlives), 0);
  }
  fill(outlives, small_clip().reference[0]);
  EXPECT_EQ(vmaf_picture_unref(&outlives), 0);
}

// The sanitizers look for what a close leaves behind.
TEST(Libvmaf, ClosesWithFramesInFlight) {
  for (unsigned frames = 0; frames < kFrames; ++frames) {
    Client client({.n_threads = 4});
    client.use_model();
    vmaf_model_destroy(std::exchange(client.model, nullptr));
    for (unsigned index = 0; index < frames; ++index) ASSERT_EQ(client.submit(index), 0);
  }
}

TEST(Libvmaf, EightContextsAtOnceGiveTheSameBits) {
  const Clip clip = make_clip({40, 36}, Pattern::natural, 3);
  const ClipScores expected = score_clip(clip, {.models = {Model::builtin("vmaf_v0.6.1")}});
  const Client shared;
  const auto repeat = [&](unsigned number) {
    for (int round = 0; round < 100; ++round) {
      // Half of them without vector code.
      const Client client({.n_threads = number / 2, .cpumask = number % 2 == 0 ? 0 : ~0U}, nullptr);
      ASSERT_EQ(vmaf_use_features_from_model(client.context, shared.model), 0);
      client.submit_clip(clip);
      for (unsigned index = 0; index < expected.rows.size(); ++index) {
        double score = 0;
        ASSERT_EQ(vmaf_score_at_index(client.context, shared.model, &score, index), 0);
        std::vector<double> row;
        for (const std::string& name : expected.names)
          row.push_back(client.feature(name, index).value_or(-1));
        ASSERT_EQ(row, expected.rows[index]);
      }
    }
  };
  std::vector<std::jthread> threads;
  for (unsigned number = 0; number < 8; ++number) threads.emplace_back(repeat, number);
}

TEST(Libvmaf, AFailureInFlightIsReturnedLaterAndLogged) {
  const ScratchFolder folder;
  const Client client({.n_threads = 2}, nullptr);
  // A folder stands where the frame's heat map must go.
  std::filesystem::create_directory(folder.path("cambi_heatmap_scale_0_320x216_16b.gray"));
  client.use("cambi", dictionary("heatmaps_path", folder.path().c_str()));
  ASSERT_EQ(client.submit(0, make_clip({320, 216}, Pattern::ramp, 1)), 0);
  EXPECT_EQ(client.feature("cambi", 0), std::nullopt);
  EXPECT_EQ(client.flush(), -EIO);
  EXPECT_EQ(client.submit(1), -EIO);
  ASSERT_EQ(vmaf_write_output(client.context, folder.path("log").c_str(), VMAF_OUTPUT_FORMAT_JSON), 0);
  EXPECT_THAT(folder.read("log"), HasSubstr("\"complete\": false"));
}

std::ptrdiff_t running_threads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

TEST(Libvmaf, StartsQuietlyAndKeepsALogLevelForEachContext) {
  const std::ptrdiff_t threads_before = running_threads();
  CaptureStderr();
  const Client loud({.log_level = VMAF_LOG_LEVEL_INFO, .n_threads = 8});
  loud.use_model();
  const Client silent;
  EXPECT_LE(running_threads(), threads_before);
  EXPECT_EQ(loud.flush(), 0);
  EXPECT_EQ(vmaf_use_feature(silent.context, "psrn", nullptr), -EINVAL);
  EXPECT_EQ(GetCapturedStderr(), "");

  CaptureStderr();
  EXPECT_EQ(loud.score(3), std::nullopt);
  EXPECT_EQ(GetCapturedStderr(),
            "libvmaf ERROR vmaf_score_at_index: there is no score 'integer_adm2' at index 3\n");
}

class LibvmafEnvironment : public testing::Test {
 protected:
  void TearDown() override {
    for (const char* name : {"ACUITY_BACKEND", "ACUITY_DEVICE", "ACUITY_THREADS"}) unsetenv(name);
  }
};

TEST_F(LibvmafEnvironment, SetsTheThreads) {
  setenv("ACUITY_THREADS", "5", 1);
  const Client client;
  client.use_model();
  ASSERT_EQ(client.submit(0), 0);
  EXPECT_GE(running_threads(), 6);
}

TEST_F(LibvmafEnvironment, NamesAMalformedVariable) {
  for (const char* name : {"ACUITY_BACKEND", "ACUITY_DEVICE", "ACUITY_THREADS"}) {
    setenv(name, "-1", 1);
    VmafContext* context = nullptr;
    CaptureStderr();
    EXPECT_EQ(vmaf_init(&context, {.log_level = VMAF_LOG_LEVEL_ERROR}), -EINVAL);
    EXPECT_THAT(GetCapturedStderr(), HasSubstr(name));
    unsetenv(name);
  }
}

TEST_F(LibvmafEnvironment, AMissingDeviceIsAnError) {
  setenv("ACUITY_BACKEND", "vulkan", 1);
  setenv("ACUITY_DEVICE", "99", 1);
  const Client client;
  client.use_model();
  EXPECT_EQ(client.submit(0), -EIO);
}

TEST_F(LibvmafEnvironment, MovesAClientToVulkan) {
  if (!shared_device(Backend::vulkan)) GTEST_SKIP() << "no Vulkan device";
  setenv("ACUITY_BACKEND", "vulkan", 1);
  const Client client({}, nullptr);
  client.use("psnr");
  client.submit_clip();
  EXPECT_EQ(client.feature("psnr_cb", 7), expected_scores().at(7, "psnr_cb"));
  const ScratchFolder folder;
  ASSERT_EQ(vmaf_write_output(client.context, folder.path("log").c_str(), VMAF_OUTPUT_FORMAT_JSON), 0);
  EXPECT_THAT(folder.read("log"), HasSubstr("\"backend\": \"vulkan\""));
}

}  // namespace
}  // namespace acuity::test

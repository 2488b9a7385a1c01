#include <algorithm>
#include <atomic>
#include <future>
#include <latch>
#include <thread>

#include "gpu/vulkan/requirements.h"
#include "import/client.h"
#include "import/vulkan_owner.h"

namespace acuity::test {
namespace {

using namespace std::chrono_literals;

constexpr Format kFormat{37, 22};
constexpr Packing kNv12{.interleaved = true};

using State = std::unique_ptr<VmafVulkanState,
                              decltype([](VmafVulkanState* state) { vmaf_vulkan_state_free(&state); })>;

// Both pictures of each frame of a clip, in images.
struct ImageClip {
  ImageClip(VulkanOwner& owner, const Format& format, int frames, Packing packing = {})
      : clip(make_clip(format, Pattern::noise, frames)) {
    for (int frame = 0; frame < frames; ++frame) {
      reference.emplace_back(owner, clip.reference[frame].view(), format, packing);
      distorted.emplace_back(owner, clip.distorted[frame].view(), format, packing);
    }
  }

  void import(const State& state, unsigned frame) const {
    EXPECT_EQ(vmaf_vulkan_import_frame(state.get(), &reference[frame].frame(), 1, frame), 0);
    EXPECT_EQ(vmaf_vulkan_import_frame(state.get(), &distorted[frame].frame(), 0, frame), 0);
  }

  // The imports run ahead of the reads by the whole ring.
  void submit(const State& state, VmafContext* vmaf) const {
    const unsigned depth = vmaf_vulkan_state_max_outstanding_frames(state.get());
    for (unsigned frame = 0; frame < reference.size() + depth; ++frame) {
      if (frame >= depth) {
        ASSERT_EQ(vmaf_vulkan_read_imported_pictures(vmaf, frame - depth), 0);
      }
      if (frame < reference.size()) import(state, frame);
    }
  }

  Clip clip;
  std::deque<OwnedImages> reference;
  std::deque<OwnedImages> distorted;
};

class VulkanImport : public testing::Test {
 protected:
  void SetUp() override {
    if (!shared_device(Backend::vulkan)) GTEST_SKIP() << "no vulkan device";
    try {
      owner.emplace(true);
    } catch (const Error&) {
      owner.emplace(false);  // the validation layer is not installed
    }
  }
  void TearDown() override {
    if (owner) owner->check();
  }

  State borrow(const VmafVulkanSharing& sharing, VmafContext* vmaf = nullptr) {
    VmafVulkanState* state = nullptr;
    EXPECT_EQ(vmaf_vulkan_state_init_shared(&state, owner->handles(), &sharing), 0);
    if (vmaf != nullptr) {
      EXPECT_EQ(vmaf_vulkan_import_state(vmaf, state), 0);
    }
    return State(state);
  }

  void expect_cpu_scores(const ImageClip& images, const Features& features, unsigned depth = 0,
                         const std::vector<std::string>& on_cpu = {}) {
    SCOPED_TRACE(images.clip.description);
    const Client client(features);
    images.submit(borrow(owner->sharing(depth), client), client);
    client.expect_scores(score_features(images.clip, features));
    client.expect_scored_on(Backend::vulkan, on_cpu);
  }

  std::optional<VulkanOwner> owner;
};

TEST_F(VulkanImport, EachPackingGivesTheCpusBits) {
  constexpr Packing kP010{.interleaved = true, .high_bits = true};
  for (const auto& [format, packing] :
       std::initializer_list<std::pair<Format, Packing>>{{kFormat, {}},
                                                         {kFormat, kNv12},
                                                         {{37, 22, 10}, {}},
                                                         {{70, 19, 10}, kP010},
                                                         {{33, 17, 12, Chroma::yuv422}, {.high_bits = true}},
                                                         {{1100, 1000, 16, Chroma::yuv444}, kP010},
                                                         {{16, 16, 8, Chroma::grey}, {}}}) {
    expect_cpu_scores(ImageClip(*owner, format, format.height > 100 ? 1 : 2, packing), {{"psnr"}});
  }
}

TEST_F(VulkanImport, MultiPlanarImagesGiveTheCpusBits) {
  for (const Format& format : {Format{38, 22, 8}, Format{38, 22, 10}}) {
    if (!owner->can_copy(multi_planar_format(format))) GTEST_SKIP() << "no multi-planar formats";
    expect_cpu_scores(ImageClip(*owner, format, 3, {true, true, true}), kQuickFeatures);
  }
}

TEST_F(VulkanImport, TheFeaturesOfV1GiveTheCpusBits) {
  expect_cpu_scores(ImageClip(*owner, kV1Format, 2, {.interleaved = true, .high_bits = true}), kV1Features);
}

TEST_F(VulkanImport, TheRingWrapsAtEachDepth) {
  const ImageClip images(*owner, kFormat, 21, kNv12);
  for (const unsigned depth : {1, 3, 8}) expect_cpu_scores(images, kQuickFeatures, depth);
}

TEST_F(VulkanImport, AContextThatReadsLumaAloneTakesNoChromaFromOthers) {
  const ImageClip images(*owner, kFormat, 9, kNv12);
  const Features luma{{"motion"}};
  const Client first(luma);
  const State state = borrow(owner->sharing(2), first);
  images.submit(state, first);
  first.expect_scores(score_features(images.clip, luma));

  const Client second(luma);
  const Client third(kQuickFeatures);
  for (VmafContext* const vmaf : {+second, +third}) ASSERT_EQ(vmaf_vulkan_import_state(vmaf, state.get()), 0);
  images.submit(state, second);
  images.submit(state, third);
  third.expect_scores(score_features(images.clip, kQuickFeatures));
}

TEST_F(VulkanImport, MetricsWithoutKernelsGetTheirPlanesBack) {
  const ImageClip images(*owner, kFormat, 12, kNv12);
  expect_cpu_scores(images, {{"float_motion"}}, 0, {"float_motion"});
  expect_cpu_scores(images, {{"float_motion"}, {"psnr"}}, 0, {"float_motion"});
}

TEST_F(VulkanImport, TheDepthIsClampedAndReadable) {
  for (const auto& [wanted, depth] : {std::pair{0U, 4U}, {1U, 1U}, {8U, 8U}, {9U, 8U}})
    EXPECT_EQ(vmaf_vulkan_state_max_outstanding_frames(borrow(owner->sharing(wanted)).get()), depth);
}

TEST_F(VulkanImport, LumaAloneIsFreeAfterItsReadAndKeepsItsLayout) {
  // Format 0 stands for a decoder's image.
  for (const bool as_decoder : {false, true}) {
    const Clip clip = make_clip({38, 22, 10}, Pattern::noise, 6);
    const Packing packing{as_decoder, as_decoder,
                          as_decoder && owner->can_copy(multi_planar_format(clip.format))};
    std::array<OwnedImages, 2> pair{{{*owner, clip.distorted[0].view(), clip.format, packing},
                                     {*owner, clip.reference[0].view(), clip.format, packing}}};
    VmafVulkanState* external = nullptr;
    ASSERT_EQ(vmaf_vulkan_state_init_external(&external, owner->handles()), 0);
    const State state(external);
    const Client client(kQuickFeatures);
    ASSERT_EQ(vmaf_vulkan_import_state(client, external), 0);
    for (unsigned frame = 0; frame < 6; ++frame) {
      for (const int is_ref : {1, 0}) {
        pair[is_ref].overwrite((is_ref != 0 ? clip.reference : clip.distorted)[frame].view());
        ASSERT_EQ(vmaf_vulkan_import_image(external, pair[is_ref].frame().images[0].image,
                                           as_decoder ? 0 : pair[is_ref].first_format(), OwnedImages::kLayout,
                                           0, 0, 38, 22, 10, is_ref, frame),
                  0);
      }
      ASSERT_EQ(vmaf_vulkan_read_imported_pictures(client, frame), 0);
    }
    client.expect_scores(score_luma(clip, kQuickFeatures));
  }
}

TEST_F(VulkanImport, AFullRingBlocksUntilItsOldestImageIsReady) {
  ImageClip images(*owner, kFormat, 3);
  const State state = borrow(owner->sharing(2));
  const auto import = [&](unsigned frame) {
    const VmafVulkanFrame timed = images.reference[frame].frame(1, 2);
    return vmaf_vulkan_import_frame(state.get(), &timed, 1, frame);
  };
  // These return although no image is ready.
  ASSERT_EQ(import(0), 0);
  ASSERT_EQ(import(1), 0);
  std::future<int> third = std::async(std::launch::async, import, 2);
  EXPECT_EQ(third.wait_for(50ms), std::future_status::timeout);
  EXPECT_EQ(images.reference[0].timeline(), 0U);
  images.reference[0].signal(1);
  EXPECT_EQ(third.get(), 0);

  for (const int frame : {1, 2}) images.reference[frame].signal(1);
  EXPECT_EQ(vmaf_vulkan_wait_compute(state.get()), 0);
  for (const OwnedImages& freed : images.reference) EXPECT_EQ(freed.timeline(), 2U);
}

TEST_F(VulkanImport, TeardownWaitsForFramesInFlight) {
  for (const bool state_first : {false, true}) {
    ImageClip images(*owner, kFormat, 4);
    std::optional<Client> client(kQuickFeatures);
    State state = borrow(owner->sharing(4), *client);
    for (unsigned frame = 0; frame < 4; ++frame) {
      const VmafVulkanFrame reference = images.reference[frame].frame(frame == 3 ? 1 : 0, 2);
      const VmafVulkanFrame distorted = images.distorted[frame].frame(0, 2);
      ASSERT_EQ(vmaf_vulkan_import_frame(state.get(), &reference, 1, frame), 0);
      ASSERT_EQ(vmaf_vulkan_import_frame(state.get(), &distorted, 0, frame), 0);
      ASSERT_EQ(vmaf_vulkan_read_imported_pictures(*client, frame), 0);
    }
    const std::jthread late([&] {
      std::this_thread::sleep_for(20ms);
      images.reference[3].signal(1);
    });
    if (state_first) state.reset();
    client.reset();
    state.reset();
    EXPECT_EQ(images.reference[3].timeline(), 2U);
  }
}

TEST_F(VulkanImport, RefusalsLoseNothing) {
  const ImageClip images(*owner, kFormat, 3);
  const Client client(kQuickFeatures);
  const State state = borrow(owner->sharing(2), client);
  const auto read = [&](unsigned frame) { return vmaf_vulkan_read_imported_pictures(client, frame); };
  EXPECT_EQ(read(0), -EINVAL);  // never imported
  ASSERT_EQ(vmaf_vulkan_import_frame(state.get(), &images.reference[0].frame(), 1, 0), 0);
  EXPECT_EQ(read(0), -EINVAL);  // half of it
  for (const unsigned frame : {0, 1, 2}) images.import(state, frame);
  EXPECT_EQ(read(0), -EINVAL);  // replaced by frame 2
  EXPECT_EQ(read(1), -EINVAL);  // motion cannot start here
  images.import(state, 0);

  using Frame = VmafVulkanFrame;
  for (const auto spoil : std::initializer_list<void (*)(Frame&)>{
           [](Frame& f) { --f.w; }, [](Frame& f) { f.h = 0; }, [](Frame& f) { f.bpc = 10; },
           [](Frame& f) { f.pix_fmt = VMAF_PIX_FMT_YUV444P; }, [](Frame& f) { f.plane_count = 4; },
           [](Frame& f) { f.image_count = 2; }, [](Frame& f) { f.images[2].image = 0; },
           [](Frame& f) { f.images[1].layout = VK_IMAGE_LAYOUT_UNDEFINED; },
           [](Frame& f) { f.images[0].wait_value = 1; }}) {
    Frame frame = images.reference[0].frame(0, 1);
    spoil(frame);
    EXPECT_EQ(vmaf_vulkan_import_frame(state.get(), &frame, 1, 0), -EINVAL);
  }

  EXPECT_EQ(read(0), 0);
  EXPECT_EQ(read(0), -EINVAL);  // read already
  EXPECT_EQ(read(1), 0);
  images.import(state, 2);
  EXPECT_EQ(read(2), 0);
  client.expect_scores(score_features(images.clip, kQuickFeatures));
  images.import(state, 2);
  EXPECT_EQ(read(2), -EINVAL);  // after the flush
}

TEST_F(VulkanImport, AChromaMetricRefusesLumaAlone) {
  const ImageClip images(*owner, {37, 22, 8, Chroma::grey}, 1);
  const Client client({{"ciede"}});
  const State state = borrow(owner->sharing(0), client);
  images.import(state, 0);
  EXPECT_EQ(vmaf_vulkan_read_imported_pictures(client, 0), -EINVAL);
  for (const VkFormat wrong : {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R16_UNORM}) {
    EXPECT_EQ(vmaf_vulkan_import_image(state.get(), images.reference[0].frame().images[0].image, wrong,
                                       OwnedImages::kLayout, 0, 0, 37, 22, 8, 1, 0),
              -EINVAL);
  }
}

TEST_F(VulkanImport, ADeviceWithoutAFeatureIsRefused) {
  gpu::vulkan::Features features;
  VmafVulkanSharing sharing = owner->sharing(0);
  sharing.enabled_features = &features.core;
  for (const auto& [enabled, name] : features.required()) {
    VmafVulkanState* state = nullptr;
    EXPECT_EQ(vmaf_vulkan_state_init_shared(&state, owner->handles(), &sharing), -ENOTSUP) << name;
    *enabled = VK_TRUE;
  }
  EXPECT_NE(borrow(sharing), nullptr);
}

PFN_vkQueueSubmit real_submit = nullptr;

// A vkGetInstanceProcAddr that gives `kSubmit` in place of the real function.
template <PFN_vkQueueSubmit kSubmit>
auto finding_submit() {
  const PFN_vkGetInstanceProcAddr find = [](VkInstance instance, const char* name) {
    const PFN_vkVoidFunction real = gpu::vulkan::open_loader()(instance, name);
    if (std::string_view(name) != "vkQueueSubmit") return real;
    real_submit = reinterpret_cast<PFN_vkQueueSubmit>(real);
    return reinterpret_cast<PFN_vkVoidFunction>(kSubmit);
  };
  return reinterpret_cast<void (*)()>(find);
}

// Counts the library's submissions, and those among them that the owner has not allowed.
struct Watch {
  static inline std::atomic<bool> allowed = false;
  static inline std::atomic<int> submissions = 0;
  static inline std::atomic<int> trespasses = 0;

  static VkResult VKAPI_CALL submit(VkQueue queue, u32 count, const VkSubmitInfo* work, VkFence fence) {
    ++submissions;
    const VkResult result = real_submit(queue, count, work, fence);
    if (!allowed) ++trespasses;
    return result;
  }
};

TEST_F(VulkanImport, TheQueueIsUsedOnlyUnderItsLockOrElseDuringCalls) {
  const ImageClip images(*owner, kFormat, 12);
  static std::mutex owners_lock;
  for (const bool has_lock : {false, true}) {
    VmafVulkanSharing sharing{.get_instance_proc_addr = finding_submit<Watch::submit>()};
    if (has_lock) {
      sharing.lock_queue = [](void*, unsigned) { owners_lock.lock(), Watch::allowed = true; };
      sharing.unlock_queue = [](void*, unsigned) { Watch::allowed = false, owners_lock.unlock(); };
    }
    const auto in_call = [has_lock](bool inside) {
      if (!has_lock) Watch::allowed = inside;
    };
    Watch::submissions = 0;
    const Client client(kQuickFeatures);
    in_call(true);  // borrowing runs the self-test
    const State state = borrow(sharing, client);
    in_call(false);
    for (unsigned frame = 0; frame < 12; ++frame) {
      in_call(true);
      images.import(state, frame);
      ASSERT_EQ(vmaf_vulkan_read_imported_pictures(client, frame), 0);
      in_call(false);
      std::this_thread::sleep_for(3ms);  // in which the workers would like to submit
    }
    in_call(true);
    client.expect_scores(score_features(images.clip, kQuickFeatures));
    EXPECT_GE(Watch::submissions, 4 * 12);
  }
  EXPECT_EQ(Watch::trespasses, 0);
}

// Lends one real queue under the handles 1, 2, 3 and so on, and notes the commands that are sent to each.
struct ManyQueues {
  using Point = std::pair<VkSemaphore, u64>;
  struct Submission {
    std::uintptr_t queue;
    std::vector<Point> awaited;
    std::vector<Point> signalled;
  };
  static inline VkQueue real_queue = VK_NULL_HANDLE;
  static inline std::mutex mutex;
  static inline std::vector<Submission> submissions;

  static VkResult VKAPI_CALL submit(VkQueue queue, u32 count, const VkSubmitInfo* work, VkFence fence) {
    const std::scoped_lock lock(mutex);
    if (const auto* values = static_cast<const VkTimelineSemaphoreSubmitInfo*>(work->pNext)) {
      Submission& noted = submissions.emplace_back(Submission{reinterpret_cast<std::uintptr_t>(queue)});
      for (u32 i = 0; i < work->waitSemaphoreCount; ++i)
        noted.awaited.emplace_back(work->pWaitSemaphores[i], values->pWaitSemaphoreValues[i]);
      for (u32 i = 0; i < work->signalSemaphoreCount; ++i)
        noted.signalled.emplace_back(work->pSignalSemaphores[i], values->pSignalSemaphoreValues[i]);
    }
    return real_submit(real_queue, count, work, fence);
  }
};

TEST_F(VulkanImport, WithFiveQueuesASlotsCopiesAndReadsAwaitEachOtherOnTwoOfTheirOwn) {
  constexpr unsigned kFrames = 6;
  const ImageClip images(*owner, kFormat, kFrames);
  const std::array<std::uintptr_t, 4> more_queues{2, 3, 4, 5};
  const VmafVulkanSharing sharing{.get_instance_proc_addr = finding_submit<ManyQueues::submit>(),
                                  .more_queues = more_queues.data(),
                                  .more_queue_count = more_queues.size(),
                                  .max_outstanding_frames = 1};
  VmafVulkanExternalHandles handles = owner->handles();
  ManyQueues::real_queue = reinterpret_cast<VkQueue>(std::exchange(handles.queue, 1));
  VmafVulkanState* borrowed = nullptr;
  ASSERT_EQ(vmaf_vulkan_state_init_shared(&borrowed, handles, &sharing), 0);
  const State state(borrowed);
  const Client client(kQuickFeatures);
  ASSERT_EQ(vmaf_vulkan_import_state(client, borrowed), 0);
  ManyQueues::submissions.clear();
  images.submit(state, client);
  client.expect_scores(score_features(images.clip, kQuickFeatures));

  std::vector<ManyQueues::Submission> turns = ManyQueues::submissions;
  std::erase_if(turns, [](const auto& submission) { return submission.queue > 2; });
  ASSERT_EQ(turns.size(), 3 * kFrames);
  for (std::size_t i = 1; i < turns.size(); ++i) {
    EXPECT_EQ(turns[i].queue, i % 3 == 2 ? 2U : 1U);
    EXPECT_NE(std::ranges::find_first_of(turns[i].awaited, turns[i - 1].signalled), turns[i].awaited.end())
        << i;
  }
}

// A device whose waits time out, at once, from when it is told to hang. It counts what is then freed.
struct Hanging {
  static inline std::atomic<bool> hangs = false;
  static inline std::atomic<int> freed_meanwhile = 0;

  template <class Function>
  static inline Function real = nullptr;

  template <class... Arguments>
  static VkResult VKAPI_CALL wait(Arguments... arguments) {
    return hangs ? VK_TIMEOUT : real<VkResult(VKAPI_PTR*)(Arguments...)>(arguments...);
  }
  static void VKAPI_CALL free_memory(VkDevice device, VkDeviceMemory memory,
                                     const VkAllocationCallbacks* allocator) {
    if (hangs) ++freed_meanwhile;
    real<PFN_vkFreeMemory>(device, memory, allocator);
  }

  static PFN_vkVoidFunction VKAPI_CALL find(VkInstance instance, const char* name) {
    PFN_vkVoidFunction found = gpu::vulkan::open_loader()(instance, name);
    const auto replace = [&]<class Function>(std::string_view replaced, Function stand_in) {
      if (name == replaced)
        real<Function> =
            reinterpret_cast<Function>(std::exchange(found, reinterpret_cast<PFN_vkVoidFunction>(stand_in)));
    };
    replace("vkWaitSemaphores", PFN_vkWaitSemaphores{wait});
    replace("vkWaitForFences", PFN_vkWaitForFences{wait});
    replace("vkFreeMemory", PFN_vkFreeMemory{free_memory});
    return found;
  }
};

using VulkanImportDeathTest = VulkanImport;

// In a process of its own, since the objects of a hung device are never destroyed.
TEST_F(VulkanImportDeathTest, AHungDeviceEndsTheClipAndKeepsItsScores) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto score_until_it_hangs = [&] {
    const ImageClip images(*owner, kFormat, 2);
    {
      VmafVulkanSharing sharing = owner->sharing(0);
      sharing.get_instance_proc_addr = reinterpret_cast<void (*)()>(Hanging::find);
      const Client client({{"psnr"}}, {.log_level = VMAF_LOG_LEVEL_ERROR});
      const State state = borrow(sharing, client);
      double score = 0;
      images.import(state, 0);
      EXPECT_EQ(vmaf_vulkan_read_imported_pictures(client, 0), 0);
      EXPECT_EQ(vmaf_feature_score_at_index(client, "psnr_y", &score, 0), 0);
      images.import(state, 1);
      Hanging::hangs = true;
      EXPECT_TRUE(vmaf_vulkan_read_imported_pictures(client, 1) != 0 ||
                  vmaf_read_pictures(client, nullptr, nullptr, 0) != 0);
      EXPECT_EQ(vmaf_feature_score_at_index(client, "psnr_y", &score, 0), 0);
    }
    std::_Exit(HasFailure() ? 1 : Hanging::freed_meanwhile > 0 ? 2 : 0);
  };
  EXPECT_EXIT(score_until_it_hangs(), testing::ExitedWithCode(0), "did not finish its work in time");
}

// Each context keeps its state, so that lavapipe compiles the kernels only eight times.
TEST_F(VulkanImport, EightContextsAtOnceGiveTheSameBitsAHundredTimes) {
  const ImageClip first(*owner, {20, 16}, 3, kNv12);
  const ClipScores expected = score_features(first.clip, kQuickFeatures);
  constexpr unsigned kContexts = 8;
  std::latch finished(kContexts);
  std::vector<std::jthread> threads;
  for (unsigned depth = 1; depth <= kContexts; ++depth) {
    threads.emplace_back([&, depth] {
      const ImageClip images(*owner, first.clip.format, 3, kNv12);
      const State state = borrow(owner->sharing(depth));
      for (int round = 0; round < 100 && !HasFailure(); ++round) {
        const Client client(kQuickFeatures);
        EXPECT_EQ(vmaf_vulkan_import_state(client, state.get()), 0);
        images.submit(state, client);
        client.expect_scores(expected);
      }
      finished.arrive_and_wait();  // so that the states are also freed at once
    });
  }
}

TEST_F(VulkanImport, AStateOfItsOwnScoresHostPictures) {
  VmafVulkanState* own = nullptr;
  EXPECT_EQ(vmaf_vulkan_state_init(&own, {.device_index = vmaf_vulkan_list_devices()}), -EINVAL);
  ASSERT_EQ(vmaf_vulkan_state_init(&own, {.device_index = -1, .max_outstanding_frames = 2}), 0);
  const State state(own);
  EXPECT_EQ(vmaf_vulkan_state_max_outstanding_frames(own), 2U);
  const ImageClip images(*owner, kFormat, 4);
  EXPECT_EQ(vmaf_vulkan_import_frame(own, &images.reference[0].frame(), 1, 0), -EINVAL);

  const Client client(kQuickFeatures);
  const auto pool =
      pool_of<VmafVulkanPictureConfiguration>(kFormat, VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_DEVICE);
  VmafPicture picture{};
  EXPECT_EQ(vmaf_vulkan_preallocate_pictures(client, pool), -EINVAL);
  ASSERT_EQ(vmaf_vulkan_import_state(client, own), 0);
  EXPECT_EQ(vmaf_vulkan_picture_fetch(client, &picture), -EINVAL);
  ASSERT_EQ(vmaf_vulkan_preallocate_pictures(client, pool), 0);
  EXPECT_EQ(vmaf_vulkan_preallocate_pictures(client, pool), -EBUSY);
  submit_clip(client, images.clip, vmaf_vulkan_picture_fetch, fill_on_host);
  client.expect_scores(score_features(images.clip, kQuickFeatures));

  // Their memory is reused, and nothing has wiped it yet.
  ASSERT_EQ(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV420P, 8, kFormat.width, kFormat.height), 0);
  EXPECT_EQ(std::string(static_cast<char*>(picture.data[0]), kFormat.width), std::string(kFormat.width, 0));
  EXPECT_EQ(vmaf_picture_unref(&picture), 0);
}

TEST_F(VulkanImport, NullArgumentsAreRefused) {
  const Client client({});
  const State state = borrow(owner->sharing(0));
  VmafVulkanState* none = nullptr;
  const VmafVulkanFrame frame{};
  VmafVulkanSharing half_a_lock = owner->sharing(0);
  half_a_lock.unlock_queue = nullptr;
  for (const int status :
       {vmaf_vulkan_state_init(nullptr, {}), vmaf_vulkan_state_init_external(nullptr, owner->handles()),
        vmaf_vulkan_state_init_external(&none, {}),
        vmaf_vulkan_state_init_shared(&none, owner->handles(), nullptr),
        vmaf_vulkan_state_init_shared(&none, owner->handles(), &half_a_lock),
        vmaf_vulkan_import_state(nullptr, state.get()), vmaf_vulkan_import_state(client, nullptr),
        vmaf_vulkan_preallocate_pictures(nullptr, {}), vmaf_vulkan_picture_fetch(client, nullptr),
        vmaf_vulkan_import_image(nullptr, 1, 0, 1, 0, 0, 8, 8, 8, 0, 0),
        vmaf_vulkan_import_image(state.get(), 0, 0, 1, 0, 0, 8, 8, 8, 0, 0),
        vmaf_vulkan_import_frame(nullptr, &frame, 0, 0), vmaf_vulkan_import_frame(state.get(), nullptr, 0, 0),
        vmaf_vulkan_wait_compute(nullptr), vmaf_vulkan_read_imported_pictures(nullptr, 0),
        vmaf_vulkan_read_imported_pictures(client, 0)}) {
    EXPECT_EQ(status, -EINVAL);
  }
  EXPECT_EQ(vmaf_vulkan_wait_compute(state.get()), 0);
  EXPECT_EQ(vmaf_vulkan_state_max_outstanding_frames(nullptr), 0U);
  vmaf_vulkan_state_free(nullptr);
  vmaf_vulkan_state_free(&none);
}

}  // namespace
}  // namespace acuity::test

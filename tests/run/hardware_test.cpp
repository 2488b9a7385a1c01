// Runs whose decoded frames stay on the device: NVDEC's where there is one, and those of an emulated
// device and of lavapipe, which take a software decoder's frames for their own.
#include "cli/summary.h"
#include "gpu/video_engines.h"
#include "support/emulated/device.h"
#include "support/footage.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

using Kind = DecoderUse::Kind;

class DecodingDevice final : public gpu::Device, public gpu::VideoEngines {
 public:
  explicit DecodingDevice(std::shared_ptr<gpu::Device> inner = emulated::make_device({}))
      : inner_(std::move(inner)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return inner_->info(); }
  std::unique_ptr<gpu::Buffer> allocate(std::size_t bytes, gpu::Place place) override {
    return inner_->allocate(bytes, place);
  }
  std::unique_ptr<gpu::Program> make_program(gpu::Queue queue) override {
    return inner_->make_program(queue);
  }
  std::shared_ptr<VideoEngines> open_video_engines() override { return {std::shared_ptr<void>(), this}; }

  [[nodiscard]] int count() const override { return 5; }
  [[nodiscard]] std::size_t free_bytes() const override { return memory; }
  Port open_port() override {
    if (ports-- <= 0) throw Error(ErrorKind::device, "out of memory");
    return {.program = make_program(gpu::Queue::device_copy),
            .decoded_cleanly = [](void*, int) { return true; }};
  }

  std::size_t memory = 1 << 30;
  std::atomic<int> ports = 1000;

 private:
  std::shared_ptr<gpu::Device> inner_;
};

class Hardware : public Footage, public testing::WithParamInterface<std::string> {
 protected:
  Hardware() { format = is_real() ? Format{288, 192} : Format{96, 64}; }  // NVDEC takes no small pictures

  void SetUp() override {
    if (is_real()) {
      device = shared_device(Backend::cuda);
      if (!device || !device->open_video_engines()) GTEST_SKIP() << "there is no NVDEC";
    } else if (GetParam() == "lavapipe") {
      const std::shared_ptr<gpu::Device> vulkan = shared_device(Backend::vulkan);
      if (!vulkan || !vulkan->info().software) GTEST_SKIP() << "there is no lavapipe";
      device = std::make_shared<DecodingDevice>(vulkan);
    }
    Footage::SetUp();
    if (IsSkipped()) return;
    request.models.clear();
    request.settings.features = {{"psnr"}, {"motion"}};
    ffmpeg(fmt::format(
        "-f lavfi -i testsrc2=s={}x{}:r=30:d=2.4 -c:v libx264 -preset superfast -crf 12 -g 12 ref.mp4",
        format.width, format.height));
  }
  static bool is_real() { return GetParam() == "NVDEC"; }

  // Holds the scores and the findings to the CPU's, and returns what decoded the reference and each encode.
  std::vector<Kind> expect_same(const std::vector<std::string>& encodes,
                                const std::string& reference = "ref.mp4") {
    choose(encodes, reference);
    ComparisonRequest on_device = request;
    on_device.gpu = device;
    on_device.decode = Decode::hardware;
    const std::vector<RunResult> expected = compare(request).results;
    results = compare(on_device).results;
    std::vector<Kind> kinds{results[0].description->reference.decoding->kind};
    for (std::size_t i = 0; i < encodes.size(); ++i) {
      EXPECT_THAT(rows_of(expected[i]), testing::SizeIs(testing::Gt(20))) << encodes[i];
      EXPECT_EQ(rows_of(results[i]), rows_of(expected[i])) << encodes[i];
      EXPECT_EQ(results[i].warnings, expected[i].warnings) << encodes[i];
      EXPECT_EQ(results[i].failure.has_value(), expected[i].failure.has_value()) << encodes[i];
      EXPECT_EQ(results[i].digests, expected[i].digests) << encodes[i];
      kinds.push_back(results[i].description->distorted.decoding->kind);
    }
    return kinds;
  }

  std::shared_ptr<gpu::Device> device = std::make_shared<DecodingDevice>();
  std::vector<RunResult> results;
};

TEST_P(Hardware, ALadderIsScaledCroppedAndPairedOnTheDevice) {
  encode("small.ts", "-g 12 -vf scale=iw*3/4:-2", "ref.mp4");
  encode("bars.mkv", "-g 12 -vf pad=iw:ih*3/2:0:ih/4", "ref.mp4");
  encode("full.mp4", "-g 12 -vf scale=out_range=pc -color_range pc", "ref.mp4");
  encode("drop.mp4", "-g 12 -vf \"select='not(between(n,50,52))',setpts=N/30/TB\"", "ref.mp4");
  EXPECT_THAT(expect_same({"small.ts", "bars.mkv", "full.mp4", "drop.mp4"}), testing::Each(Kind::hardware));
  EXPECT_THAT(results[3].description->pairing.faults, testing::SizeIs(1));
}

TEST_P(Hardware, AMasterIsDecodedInSoftwareBesideDeeperEncodes) {
  ffmpeg(
      "-i ref.mp4 -c:v ffv1 master.mkv -c:v libvpx-vp9 -deadline realtime -cpu-used 8 -g 12 vp9.webm "
      "-pix_fmt yuv420p10le -c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=12 hevc.mp4");
  EXPECT_THAT(expect_same({"vp9.webm", "hevc.mp4"}, "master.mkv"),
              testing::ElementsAre(Kind::software, Kind::software, Kind::hardware));
  EXPECT_THAT(summarise(results[1], {}, {.details = true}),
              testing::HasSubstr("decoded the reference in software, and the encode in hardware"));
}

TEST_P(Hardware, ADecoderGoesOnFromOneIdrPictureOfHevcToAnother) {
  ffmpeg(
      "-stream_loop 1 -i ref.mp4 -c:v libx265 -preset ultrafast "
      "-x265-params log-level=none:keyint=12:open-gop=0 closed.mp4");
  request.decoders = 2;
  EXPECT_THAT(expect_same({"closed.mp4"}, "closed.mp4"), testing::Each(Kind::hardware));
}

TEST_P(Hardware, WhatHasNoKernelGoesThroughTheHost) {
  request.matching.scaler = "spline";
  EXPECT_THAT(expect_same({encode("small.mp4", "-g 12 -vf scale=iw*3/4:-2", "ref.mp4")}),
              testing::Each(Kind::hardware));
  request.settings.range = {40, 70};
  EXPECT_THAT(expect_same({"small.mp4"}), testing::Each(Kind::hardware));
  EXPECT_THAT(results[0].digests, testing::SizeIs(30));
}

TEST_P(Hardware, SoftwareTakesOverAtAChangeOfSizeAndAtDamage) {
  request.open.decoder_threads = 1;
  encode("head.ts", "-g 12 -frames:v 60", "ref.mp4");
  encode("tail.ts", "-g 12 -vf trim=start_frame=60,scale=iw*3/4:-2", "ref.mp4");
  folder.write("resized.ts", folder.read("head.ts") + folder.read("tail.ts"));
  spoil("ref.mp4", 60, "spoilt.mp4");
  EXPECT_THAT(expect_same({"resized.ts", "spoilt.mp4"}),
              testing::ElementsAre(Kind::hardware, Kind::both, Kind::both));
  EXPECT_THAT(results[1].failure, testing::Optional(testing::HasSubstr("is damaged after frame")));
}

INSTANTIATE_TEST_SUITE_P(Decoding, Hardware, testing::Values("emulated", "lavapipe", "NVDEC"),
                         [](const auto& kind) { return kind.param; });

using LackingHardware = Footage;

TEST_F(LackingHardware, SoftwareDecodesWhereTheDeviceHasTooLittleMemory) {
  request.models.clear();
  request.settings.features = {{"psnr"}};
  request.frame_limit = 5;
  const Rows expected = rows_of(score(encode("a.mp4")));
  const auto device = std::make_shared<DecodingDevice>();
  request.gpu = device;
  request.decode = Decode::hardware;
  for (const bool foreseen : {true, false}) {
    device->memory = foreseen ? 1 << 20 : 1 << 30;
    device->ports = 0;
    const RunResult result = score("a.mp4");
    EXPECT_EQ(rows_of(result), expected);
    EXPECT_EQ(result.description->distorted.decoding->kind, Kind::software);
    EXPECT_EQ(device->ports == 0, foreseen);
  }
}

TEST_F(LackingHardware, AskingForItIsAnError) {
  EXPECT_THAT(shell("acuity --backend cpu --decode hardware ref " + encode("a.mp4")).err,
              testing::HasSubstr("--decode hardware needs all metrics on one GPU"));
  if (const auto vulkan = shared_device(Backend::vulkan); vulkan && vulkan->info().software) {
    EXPECT_THAT(shell("acuity --backend vulkan --decode hardware -n --feature psnr ref a.mp4").err,
                testing::HasSubstr("with Vulkan Video"));
  }
  EXPECT_EQ(shell("acuity --decoders 2 ref a.mp4 -o a.json").code, 0);
  EXPECT_THAT(folder.read("a.json"), testing::HasSubstr("\"decoder\": \"software\""));
}

}  // namespace
}  // namespace acuity::test

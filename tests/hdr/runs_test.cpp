// HDR-VMAF as users of the command meet it. Most tests take a model that scores small pictures.
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "hdr/pictures.h"
#include "model/builtin.h"
#include "support/shell.h"

namespace acuity::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// One frame of smooth shapes in every plane, the same at any size.
std::string hdr_frame(int width, int height, int quantum = 1) {
  std::string bytes;
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    const int shift = plane == 0 ? 0 : 1;
    const int columns = divide_up(width, 1 << shift);
    const int rows = divide_up(height, 1 << shift);
    for (int i = 0; i < columns * rows; ++i) {
      const int row = i / columns;
      const double wave =
          std::sin((9 + plane) * (i % columns + 0.5) / columns) * std::cos((7 - plane) * (row + 0.5) / rows);
      const int code =
          (static_cast<int>(512 + (plane == 0 ? 300 : 50) * wave) + quantum / 2) / quantum * quantum;
      bytes += {static_cast<char>(code % 256), static_cast<char>(code / 256)};
    }
  }
  return bytes;
}

class HdrRuns : public testing::Test {
 protected:
  HdrRuns() {
    folder.write("model.json", hdr_model_json());
    write_y4m("ref.y4m", 96, 54, 1);
    write_y4m("dis.y4m", 96, 54, 16);
    write_y4m("small.y4m", 64, 36, 16);
  }

  void write_y4m(const std::string& name, int width, int height, int quantum) const {
    folder.write(name, fmt::format("YUV4MPEG2 W{} H{} F30:1 C420p10\nFRAME\n", width, height) +
                           hdr_frame(width, height, quantum));
  }

  // $REF and $DIST state HDR10, and $TOY names the small model.
  Outcome run(const std::string& script) const {
    return run_shell(folder, R"(
      colour() { echo --color_range_$1 limited --color_primaries_$1 bt2020 --color_trc_$1 ${2:-pq} --color_matrix_$1 bt2020nc; }
      REF=$(colour ref) DIST=$(colour dist) TOY='-m path=model.json'
      )" + script + " --backend cpu");
  }

  Json log_of(const std::string& script) const {
    const Outcome outcome = run(script + " --json --precision max -o log.json");
    EXPECT_EQ(outcome.code, 0) << script << '\n' << outcome.err;
    return outcome.code == 0 ? Json::parse(folder.read("log.json")) : Json();
  }
  Json scores_of(const std::string& script) const { return log_of(script)["frames"][0]["metrics"]; }

  bool has_ffmpeg() const { return ACUITY_HAS_LIBAV && run_shell(folder, "ffmpeg -version").code == 0; }
  void tag(const std::string& name, const std::string& transfer = "smpte2084") const {
    ASSERT_EQ(
        run_shell(folder, fmt::format("ffmpeg -y -i {0}.y4m -vf setparams=range=tv:color_primaries=bt2020:"
                                      "colorspace=bt2020nc:color_trc={1} -c:v ffv1 {0}.mkv",
                                      name, transfer))
            .code,
        0);
  }

  ScratchFolder folder;
};

TEST_F(HdrRuns, UnknownColourIsRefusedWithTheFlags) {
  const Outcome none = run("acuity ref.y4m dis.y4m $TOY");
  EXPECT_NE(none.code, 0);
  EXPECT_THAT(none.err, AllOf(HasSubstr("--color_primaries_ref, --color_trc_ref and --color_matrix_ref"),
                              HasSubstr("--color_trc_dist")));
  const Outcome one = run("acuity ref.y4m dis.y4m $TOY $REF --color_trc_dist pq");
  EXPECT_NE(one.code, 0);
  EXPECT_THAT(one.err,
              AllOf(HasSubstr("--color_primaries_dist and --color_matrix_dist"), Not(HasSubstr("_ref"))));
}

TEST_F(HdrRuns, AsVmafTheFlagsFollowLibvmaf) {
  EXPECT_EQ(run("vmaf -r ref.y4m -d dis.y4m $TOY $REF --color_trc_dist pq").code, 1);
  EXPECT_EQ(run("vmaf -r ref.y4m -d dis.y4m $TOY $REF $DIST --color_primaries_dist smpte432").code, 1);
  EXPECT_EQ(run("acuity ref.y4m dis.y4m $TOY $REF $DIST --color_primaries_dist smpte432").code, 0);
  write_y4m("square.y4m", 54, 54, 1);
  EXPECT_THAT(run("vmaf -r ref.y4m -d square.y4m $TOY $REF $DIST").err, HasSubstr("shapes do not match"));
}

TEST_F(HdrRuns, OtherMetricsSeeThePicturesAsTheyWere) {
  for (const std::string encode : {"dis.y4m", "small.y4m"}) {
    if (encode == "small.y4m" && !ACUITY_HAS_LIBAV) continue;
    const std::string pair = "acuity ref.y4m " + encode + " $REF $DIST";
    const Json both = scores_of(pair + " $TOY --feature psnr");
    EXPECT_EQ(both["psnr_cb"], scores_of(pair + " -n --feature psnr")["psnr_cb"]);
    EXPECT_EQ(both["vmaf"], scores_of(pair + " $TOY")["vmaf"]);
    EXPECT_EQ(both["vmaf"], both["psnr_y_ictcp"]);
    EXPECT_NE(both["vmaf"], both["psnr_y"]);
  }
  const Json as_vmaf = scores_of("vmaf -r ref.y4m -d dis.y4m $REF $DIST $TOY --feature psnr");
  EXPECT_EQ(as_vmaf["psnr_y"], scores_of("acuity ref.y4m dis.y4m $REF $DIST $TOY")["vmaf"]);
}

TEST_F(HdrRuns, EachRawInputHasItsOwnSize) {
  folder.write("ref.yuv", hdr_frame(96, 54));
  folder.write("small.yuv", hdr_frame(64, 36, 16));
  const std::string raw = "acuity ref.yuv small.yuv -p 420 -b 10 $REF $DIST $TOY ";
  const Json expected = scores_of("acuity ref.y4m small.y4m $REF $DIST $TOY");
  EXPECT_EQ(scores_of(raw + "-w 96 -h 54 --width_dist 64 --height_dist 36"), expected);
  EXPECT_EQ(scores_of(raw + "--width_ref 96 --height_ref 54 --width_dist 64 --height_dist 36"), expected);
  EXPECT_THAT(run(raw + "--width_ref 96 --height_ref 54 --width_dist 64").err, HasSubstr("--height_dist"));
}

TEST_F(HdrRuns, EncodesOfALadderScoreAsAlone) {
  ASSERT_EQ(run("acuity ref.y4m dis.y4m small.y4m $REF $DIST $TOY --precision max -o {name}.json").code, 0);
  for (const std::string name : {"dis", "small"}) {
    EXPECT_EQ(Json::parse(folder.read(name + ".json"))["frames"][0]["metrics"],
              scores_of("acuity ref.y4m " + name + ".y4m $REF $DIST $TOY"));
  }
}

// The frames of a file are converted where they lie, which may be at odd addresses. Those of a pipe are
// copied.
TEST_F(HdrRuns, FilesScoreAsPipesDo) {
  const auto write = [this](const std::string& name, int width, int height, const std::string& tail) {
    std::string bytes = fmt::format("YUV4MPEG2 W{} H{} F30:1 C420p10 X{}\n", width, height, tail);
    for (const int quantum : {1, 32, 4, 16})
      bytes += "FRAME\n" + hdr_frame(width, height, quantum * width / 32);
    folder.write(name, bytes);
  };
  for (const char* const tail : {"a", "ab"}) {
    write("ref.y4m", 96, 54, tail);
    for (const auto& [width, height] : {std::pair{64, 36}, {192, 108}}) {
      write("dis.y4m", width, height, tail);
      const std::string flags = " $TOY $REF $DIST --align off";
      const Json mapped = log_of("acuity ref.y4m dis.y4m" + flags)["frames"];
      ASSERT_EQ(mapped.size(), 4);
      EXPECT_EQ(log_of("cat ref.y4m | acuity - dis.y4m" + flags)["frames"], mapped);
      EXPECT_EQ(log_of("cat dis.y4m | acuity ref.y4m - --threads 1" + flags)["frames"], mapped);
    }
  }
}

TEST_F(HdrRuns, AnOddSizeIsScoredByAcuityAlone) {
  if (!ACUITY_HAS_LIBAV) GTEST_SKIP() << "no libav module";
  write_y4m("odd.y4m", 95, 53, 16);
  EXPECT_GT(scores_of("acuity ref.y4m odd.y4m $REF $DIST $TOY")["vmaf"], 40);
  EXPECT_THAT(run("vmaf -r odd.y4m -d odd.y4m $REF $DIST $TOY").err, HasSubstr("even size"));
}

TEST_F(HdrRuns, TagsStandForFlagsAndTheReportIsToneMapped) {
  if (!has_ffmpeg()) GTEST_SKIP() << "no ffmpeg";
  for (const char* name : {"ref", "small"}) tag(name, "arib-std-b67");
  const Json log = log_of("acuity ref.mkv small.mkv $TOY --report hdr.html");
  EXPECT_EQ(log["frames"],
            log_of("acuity ref.y4m small.y4m $TOY $(colour ref hlg) $(colour dist hlg)")["frames"]);
  EXPECT_THAT(log["acuity"]["conversions"].dump(), AllOf(HasSubstr("1000 cd/m^2"), HasSubstr("ICtCp")));
  EXPECT_THAT(folder.read("hdr.html"), HasSubstr(R"("toneMapped":true)"));
}

TEST_F(HdrRuns, TheDefaultModelFollowsTheTransfer) {
  if (model::find_builtin(kDefaultHdrModel).json.empty() || model::find_builtin(kDefaultModel).json.empty())
    GTEST_SKIP() << "the build lacks a model";
  // A square is the smallest picture on the display.
  write_y4m("square.y4m", 64, 64, 1);
  const auto models_of = [this](const std::string& script) {
    return log_of(script)["acuity"]["models"].dump();
  };
  EXPECT_THAT(models_of("vmaf -r square.y4m -d square.y4m $REF $DIST"), HasSubstr("hdr_vmaf_v1.1.8_3d0h"));
  EXPECT_THAT(models_of("vmaf -r square.y4m -d square.y4m $REF"), HasSubstr("vmaf_v0.6.1"));
  EXPECT_THAT(models_of("acuity square.y4m square.y4m $REF $DIST -m version=vmaf_v0.6.1"),
              HasSubstr("vmaf_v0.6.1"));
  EXPECT_THAT(run("acuity square.y4m square.y4m --color_trc_ref pq").err,
              HasSubstr("HDR-VMAF would also need --color_primaries_ref and --color_matrix_ref"));
  const Json untagged = log_of("acuity square.y4m square.y4m $(colour dist hlg)")["acuity"];
  EXPECT_THAT(untagged["models"].dump(), HasSubstr("hdr_vmaf_v1.1.8_3d0h"));
  EXPECT_THAT(untagged["warnings"].dump(), HasSubstr("is taken to have the primaries, trc and matrix of"));
}

// Without approximate gamma, zscale applies BT.2100's OOTF. Our three tables have steps of 2^-11 of the light
// at most, which is up to 4 codes of I, and 3.3 and 4.4 times twice that in Ct and Cp.
TEST_F(HdrRuns, HlgAgreesWithZscale) {
  if (run_shell(folder, "ffmpeg -filters | grep -w zscale").code != 0) GTEST_SKIP() << "no zscale";
  const std::string frame = hdr_frame(96, 54);
  folder.write("hlg.yuv", frame);
  ASSERT_EQ(
      run_shell(
          folder,
          "ffmpeg -f rawvideo -s 96x54 -pix_fmt yuv420p10le -i hlg.yuv -vf zscale=f=bilinear:agamma=0:"
          "rin=tv:pin=2020:tin=arib-std-b67:min=2020_ncl:cin=left:r=tv:p=2020:t=smpte2084:m=ictcp:c=left,"
          "format=yuv420p16le -filter_threads 1 -f rawvideo ictcp.yuv")
          .code,
      0);
  ConversionTrial trial({{96, 54, 10}, kHlg10}, {96, 54, 16});
  std::size_t next = 0;
  const auto word_of = [](const std::string& bytes, std::size_t index) {
    return static_cast<u8>(bytes[2 * index]) + 256 * static_cast<u8>(bytes[2 * index + 1]);
  };
  paint_codes(trial.source(), 10, [&](int, int, int) { return word_of(frame, next++); });
  const std::vector<u16> ours = trial.on_cpu(SimdLevel::reference);
  const std::string theirs = folder.read("ictcp.yuv");
  ASSERT_EQ(theirs.size(), 2 * ours.size());
  for (std::size_t i = 0; i < ours.size(); ++i)
    ASSERT_NEAR(ours[i], word_of(theirs, i), i < 96 * 54 ? 5 : 32) << i;
}

}  // namespace
}  // namespace acuity::test

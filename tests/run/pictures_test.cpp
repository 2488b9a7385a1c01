// Encodes that describe the reference's pictures in another way, and those that show other pictures.
#include "run/corrections.h"

namespace acuity::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Pictures : public Corrections {
 protected:
  void SetUp() override {
    Corrections::SetUp();
    if (IsSkipped()) return;
    // Colours within the gamut of every matrix, on a picture that pans and so has no part to spare.
    ffmpeg(
        "-i ref -f lavfi -i testsrc2=s=256x160:r=30 -lavfi blend=all_mode=normal:all_opacity=0.6,hue=s=0.8 "
        "-frames:v 30 -f yuv4mpegpipe source");
    encode("clean.mp4", "", "source");
  }

  std::string filtered(const std::string& name, const std::string& filter,
                       const std::string& from = "source") const {
    ffmpeg(fmt::format("-i {} -vf '{}' -fps_mode passthrough -strict -1 -f yuv4mpegpipe {}", from, filter,
                       name));
    return name;
  }
};

TEST_F(Pictures, BarsAndPaddingAreLeftOut) {
  const Rows clean = rows_as_is("clean.mp4", "source");
  for (const auto& [filter, code] :
       std::map<std::string, std::string>{{"pad=256:200:0:20", "bars"},
                                          {"pad=330:160:50:0", "bars"},
                                          {"pad=256:162:0:0", "padding"},
                                          {"pad=256:168:0:0,fillborders=bottom=8:mode=smear", "padding"}}) {
    const RunResult in_encode = score(altered("framed.mp4", "-vf " + filter), "source");
    EXPECT_EQ(rows_of(in_encode), clean) << filter;
    EXPECT_THAT(findings_in(in_encode), ElementsAre(code + " 0:30")) << filter;
    EXPECT_THAT(in_encode.warnings, IsEmpty());
    EXPECT_EQ(rows_of(score("clean.mp4", filtered("framed", filter))), clean) << filter;
  }
}

TEST_F(Pictures, ACropIsComparedUnscaled) {
  for (const std::string crop : {"crop=256:152:0:0", "crop=248:152:4:6"}) {
    altered("cut.mp4", "-vf " + crop);
    EXPECT_EQ(rows_of(score("cut.mp4", "source")), rows_as_is("cut.mp4", filtered("cut", crop))) << crop;
  }
  EXPECT_THAT(findings_in(score(altered("cut.mp4", "-vf crop=160:160"), "source")),
              ElementsAre("shifted 0:30"));
}

TEST_F(Pictures, BarsAreFoundInAScaledEncodeThatStartsLate) {
  filtered("boxed", "pad=256:216:0:28");
  const RunResult result =
      score(encode("small.mp4", "-vf trim=start_frame=4,setpts=N/30/TB,scale=192:120", "source"), "boxed");
  EXPECT_THAT(findings_in(result), ElementsAre("bars 0:30", "late 0:4"));
  EXPECT_EQ(rows_of(result).at(20), rows_as_is("small.mp4", filtered("late", "trim=start_frame=4")).at(16));
}

TEST_F(Pictures, APictureThatFillsBothShapesIsScaled) {
  for (const std::string size : {"160x160", "256x152", "128x80"}) {
    const RunResult result = score(encode("other.mp4", "-vf setsar=1 -s " + size, "source"), "source");
    EXPECT_EQ(rows_of(result), rows_as_is("other.mp4", "source")) << size;
    EXPECT_THAT(findings_in(result), IsEmpty()) << size;
  }
}

TEST_F(Pictures, StatedCropsAreTaken) {
  const Rows clean = rows_as_is("clean.mp4", "source");
  request.pairing = {.inspect = false, .align = Align::off, .encode = {Area{10, 20, 256, 160}}};
  EXPECT_EQ(rows_of(score(altered("framed.mp4", "-vf pad=300:200:10:20"), "source")), clean);
  EXPECT_THAT(score("clean.mp4", "source").failure,
              testing::Optional(HasSubstr("256:160:10:20 does not fit")));
}

TEST_F(Pictures, ALostRotationTagIsRestored) {
  for (const auto& [degrees, upright] :
       std::map<int, std::string>{{90, "transpose=cclock"}, {180, "hflip,vflip"}}) {
    ffmpeg(fmt::format("-i {} -c copy -metadata:s:v rotate={} tagged.mp4",
                       altered("stored.mp4", "", "source"), degrees));
    const RunResult result = score("clean.mp4", "tagged.mp4");
    EXPECT_EQ(rows_of(result), rows_as_is(filtered("b", upright, "clean.mp4"), filtered("a", upright)))
        << degrees;
    EXPECT_THAT(findings_in(result), ElementsAre("rotation 0:30"));
  }
  for (const char* turn : {"-vf transpose=clock", "-vf transpose=cclock"})
    EXPECT_EQ(rows_of(score(altered("turned.mp4", turn), "source")), rows_as_is("clean.mp4", "source"))
        << turn;
}

TEST_F(Pictures, TheRangeIsThatOfTheSamples) {
  const Rows clean = rows_as_is("clean.mp4", "source");
  const RunResult only_tagged =
      score(altered("tagged.mp4", "-vf setparams=range=pc -color_range pc"), "source");
  EXPECT_EQ(rows_of(only_tagged), clean);
  EXPECT_THAT(findings_in(only_tagged), ElementsAre("range 0:30"));

  filtered("full", "scale=out_range=pc", "clean.mp4");
  filtered("untagged", "setparams=range=unknown", "full");
  ASSERT_THAT(folder.read("untagged").substr(0, 100), testing::Not(HasSubstr("FULL")));
  const RunResult lost = score("untagged", "source");
  EXPECT_EQ(rows_of(lost), rows_as_is("full", "source"));
  EXPECT_THAT(findings_in(lost), ElementsAre("range 0:30"));
  EXPECT_EQ(rows_of(score("source", "untagged")), rows_as_is("source", "full"));
  EXPECT_EQ(rows_of(score("untagged", "full")), rows_as_is("full", "full"));

  request.pairing.encode.colour.range = Range::limited;
  EXPECT_THAT(findings_in(score("untagged", "source")), ElementsAre("levels 0:30"));
}

TEST_F(Pictures, TheMatrixIsThatOfTheSamples) {
  altered("hd.mp4", "-colorspace bt709", "source");
  EXPECT_EQ(rows_of(score(altered("tagged.mp4", "-colorspace smpte170m"), "hd.mp4")),
            rows_as_is("clean.mp4", "source"));
  // There and back costs two roundings, some 50 dB.
  for (const std::string tag : {"smpte170m", "unknown"}) {
    const RunResult result = score(
        altered("sd.mp4",
                fmt::format("-vf colormatrix=bt709:bt601,setparams=colorspace={0} -colorspace {0}", tag),
                "source"),
        "hd.mp4");
    EXPECT_THAT(findings_in(result), ElementsAre("matrix 0:30")) << tag;
    for (const std::size_t plane : {0, 1, 2}) EXPECT_GT(mean_of(result, plane), 47) << tag;
    EXPECT_LT(rows_as_is("sd.mp4", "hd.mp4").at(0).at(0), 38);
  }
}

TEST_F(Pictures, RgbTakesTheMatrixThatFits) {
  ffmpeg("-i source -c:v ffv1 -pix_fmt bgr0 rgb.mkv");
  for (const std::string matrix : {"bt709", "bt601"}) {
    filtered("yuv",
             "scale=out_color_matrix=" + matrix + ":flags=bicubic+accurate_rnd+bitexact,format=yuv420p",
             "rgb.mkv");
    EXPECT_EQ(mean_of(score("yuv", "rgb.mkv"), 0), 60) << matrix;
  }
}

TEST_F(Pictures, FramesThatAreOnlyTaggedAsFieldsStayWhole) {
  const RunResult result = score("clean.mp4", filtered("tagged", "setfield=tff"));
  EXPECT_EQ(rows_of(result), rows_as_is("clean.mp4", "source"));
  EXPECT_THAT(findings_in(result), testing::IsEmpty());
}

TEST_F(Pictures, FieldsBecomeFramesAsInTheEncode) {
  ffmpeg("-i source -vf interlace=lowpass=0 -f yuv4mpegpipe fields");
  std::vector<std::string> ladder;
  for (const std::string filter : {"yadif", "bwdif", "yadif=1", "bwdif=1"}) {
    ladder.push_back(encode(filter + ".mp4", "-crf 15 -vf " + filter, "fields"));
    const RunResult result = score(ladder.back(), "fields");
    EXPECT_EQ(rows_of(result), rows_as_is(ladder.back(), filtered("frames", filter, "fields"))) << filter;
    EXPECT_THAT(findings_in(result), ElementsAre(testing::StartsWith("fields"))) << filter;
  }
  ladder.push_back(encode("woven.mp4", "-vf setfield=prog", "fields"));
  EXPECT_EQ(rows_of(score("woven.mp4", "fields")), rows_as_is("woven.mp4", "fields"));
  choose(ladder, "fields");
  const std::vector<RunResult> together = compare(request).results;
  for (std::size_t i = 0; i < ladder.size(); ++i)
    EXPECT_EQ(rows_of(together[i]), rows_of(score(ladder[i], "fields"))) << ladder[i];
  EXPECT_EQ(shell("cat fields | acuity -q - yadif.mp4").out, shell("acuity -q fields yadif.mp4").out);
}

TEST_F(Pictures, TelecineIsUndone) {
  filtered("film", "settb=1/24,setpts=N,fps=24");
  const RunResult result = score(encode("film.mp4", "", "film"), filtered("video", "telecine", "film"));
  EXPECT_THAT(findings_in(result), testing::Contains(testing::StartsWith("fields")));
  EXPECT_EQ(without(rows_of(result), 27, 30), without(rows_as_is("film.mp4", "film"), 27, 30));
}

TEST_F(Pictures, HdrAgainstSdrIsRefused) {
  altered("hdr.mp4", "-color_trc smpte2084 -vf lutyuv=y=val/2+16", "source");
  for (const std::string& sdr : {altered("sdr.mp4", "-color_trc bt709"), std::string("clean.mp4")}) {
    EXPECT_THAT(score(sdr, "hdr.mp4").failure,
                testing::Optional(testing::AllOf(HasSubstr("HDR (pq)"), HasSubstr("--color_trc_dist"))));
  }
  EXPECT_EQ(score(filtered("lost_tag", "null", "hdr.mp4"), "hdr.mp4").failure, std::nullopt);
}

TEST_F(Pictures, DefectsAreScoredAsTheyAreAndNamed) {
  for (const auto& [filter, code] :
       std::map<std::string, std::string>{{"crop=256:158:0:0,pad=256:160:0:2", "shifted"},
                                          {"crop=254:160:2:0,pad=256:160:0:0", "shifted"},
                                          {"lutyuv=y=val+10", "levels"},
                                          {"eq=contrast=0.7", "levels"},
                                          {"swapuv", "swapped_chroma"},
                                          {"hflip,vflip,negate", "unrelated"}}) {
    const RunResult result = score(altered("bad.mp4", "-vf " + filter), "source");
    EXPECT_THAT(findings_in(result), ElementsAre(code + " 0:30")) << filter;
    EXPECT_EQ(rows_of(result), rows_as_is("bad.mp4", "source")) << filter;
    EXPECT_THAT(result.warnings, testing::SizeIs(1)) << filter;
  }
}

}  // namespace
}  // namespace acuity::test

#include "decoding/decoding.h"

namespace acuity::test {
namespace {

struct FieldFilter {
  Deinterlace mode;
  const char* filters;
  double rate;
};

constexpr std::array<FieldFilter, 5> kFieldFilters{{{Deinterlace::yadif, "yadif", 30},
                                                    {Deinterlace::yadif_field, "yadif=send_field", 60},
                                                    {Deinterlace::bwdif, "bwdif=send_frame", 30},
                                                    {Deinterlace::bwdif_field, "bwdif=send_field", 60},
                                                    {Deinterlace::telecine, "fieldmatch,decimate", 24}}};

using Deinterlacing = Decoding;

// Noise over the whole range of samples, at a width that fills no vector, is the worst for SIMD code.
TEST_F(Deinterlacing, GivesTheBitsOfFfmpegsPlainCode) {
  for (const auto& [pixels, bits, order] : {std::tuple("yuv420p", 8, "tff"),
                                            {"yuv422p10le", 10, "bff"},
                                            {"yuv444p12le", 12, "tff"},
                                            {"yuv420p14le", 14, "tff"},
                                            {"yuv420p16le", 16, "prog"}}) {
    const std::string noise = fmt::format("clip(random(0)*3-1,0,1)*{}", (1 << bits) - 1);
    ffmpeg(fmt::format(
        "-i ref -frames:v 10 -vf \"scale=70:38,format={0},geq='{1}':'{1}',setfield={2}\" {3} fields", pixels,
        noise, order, kY4m));
    std::string outputs;
    for (const FieldFilter& filter : kFieldFilters)
      outputs += fmt::format(" -vf {0} {1} {0}", filter.filters, kY4m);
    ffmpeg("-cpuflags 0 -filter_threads 1 -i fields" + outputs);
    for (const FieldFilter& filter : kFieldFilters) {
      if (filter.mode == Deinterlace::telecine && bits > 8) continue;  // there FFmpeg drops the depth
      const Reading reading = read("fields", 0, filter.mode);
      ASSERT_EQ(reading.failure, "");
      EXPECT_EQ(reading.pictures, pictures(filter.filters)) << filter.filters << " on " << pixels;
      EXPECT_EQ(reading.info.expected_frames, reading.pictures.size());
      EXPECT_EQ(reading.info.rate.value_or(Fraction{}).value(), filter.rate);
      EXPECT_TRUE(reading.info.is_decoded() && !reading.info.interlaced);
      for (int i = 0; i < std::ssize(reading.times); ++i)
        EXPECT_NEAR(reading.times[i], i / filter.rate, 1e-9);
    }
  }
}

// Threads could meet only where rows follow each other without padding, and then not in every frame.
TEST_F(Deinterlacing, DeepRowsWithoutPaddingDoNotDependOnThreads) {
  ffmpeg(
      fmt::format("-stream_loop 4 -i ref -vf "
                  "scale=320:240,noise=alls=40:allf=t,format=yuv420p10le,setfield=tff {} fields",
                  kY4m));
  for (const FieldFilter& filter : std::span(kFieldFilters).first(2)) {
    ffmpeg(fmt::format("-cpuflags 0 -filter_threads 1 -i fields -vf {0} {1} {0}", filter.filters, kY4m));
    EXPECT_EQ(read("fields", 0, filter.mode).pictures, pictures(filter.filters)) << filter.filters;
  }
}

TEST_F(Deinterlacing, TelecineGivesBackTheFilmAtAnyDepthAndInGrey) {
  for (const char* const pixels : {"yuv420p", "yuv422p10le", "gray10le"}) {
    ffmpeg(fmt::format("-r 24 -i ref -frames:v 24 -vf scale=192:128,format={} {} film", pixels, kY4m));
    ffmpeg(fmt::format("-i film -vf telecine,setfield=tff {} video", kY4m));
    EXPECT_EQ(read("video", 0, Deinterlace::telecine).pictures, pictures("film")) << pixels;
  }
}

TEST_F(Deinterlacing, TakesTheFieldOrderOfDecodedFramesAndFollowsAChangeOfSize) {
  encode("a.ts", "-frames:v 10 -vf setfield=bff -flags +ildct");
  encode("b.ts", "-frames:v 10 -s 64x48");
  ffmpeg(fmt::format("-i a.ts -vf yadif=send_field:parity=bff {} right", kY4m));
  EXPECT_TRUE(read("a.ts").info.bottom_field_first);
  folder.write("joined", folder.read("a.ts") + folder.read("b.ts"));
  const std::unique_ptr<Source> source = find_libav()->deinterlace(open("joined"), Deinterlace::yadif_field);
  Reading reading;
  drain(*source, reading);
  EXPECT_THAT(reading.pictures, SizeIs(40));
  EXPECT_EQ(part(reading.pictures, 0, 20), pictures("right"));
  EXPECT_THAT(source->info().changes, ElementsAre(HasSubstr("64x48")));
}

TEST_F(Deinterlacing, DamagePassesThrough) {
  const std::string bytes = folder.read("ref");
  folder.write("cut", bytes.substr(0, bytes.size() / 2));
  const Reading reading = read("cut", 0, Deinterlace::bwdif);
  EXPECT_THAT(reading.failure, HasSubstr("is truncated"));
  EXPECT_EQ(reading.pictures, part(read("ref", 0, Deinterlace::bwdif).pictures, 0, 28));
}

}  // namespace
}  // namespace acuity::test

// Reads inputs of the test's folder as a run does, and compares their pictures with those of FFmpeg's
// command.
#pragma once

#include "acuity/error.h"
#include "input/libav_module.h"
#include "input/open_source.h"
#include "input/picture_buffer.h"
#include "support/footage.h"

namespace acuity::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

// What a source gave until it ended or failed.
struct Reading {
  SourceInfo info;
  std::vector<std::size_t> pictures;  // a hash of each
  std::vector<double> times;
  std::string failure;
};

class Decoding : public Footage {
 protected:
  Decoding() { format = {96, 64}; }

  [[nodiscard]] std::unique_ptr<Source> open(const std::string& name) const {
    const std::string path = scheme_of(name).empty() ? folder.path(name) : name;
    return UnreadInput(path, options, nullptr).open([](const std::string&) {});
  }

  // In the source's own planar format.
  static void drain(Source& source, Reading& reading) {
    reading.info = source.info();
    PictureTarget target{
        .format = reading.info.format, .colour = reading.info.colour, .reading = reading_of(reading.info)};
    if (target.format.chroma == Chroma::grey) target.format.chroma = Chroma::yuv420;
    const std::unique_ptr<Converter> converter = make_converter(reading.info, target);
    PictureBuffer buffer(target.format);
    while (const Frame frame = source.next()) {
      converter->convert(frame, buffer.writable());
      std::string bytes;
      for (const Plane& plane : buffer.view()) bytes.append(plane.row<char>(0), plane.stride * plane.height);
      reading.pictures.push_back(std::hash<std::string>()(bytes));
      reading.times.push_back(frame.time);
      reading.info = source.info();
    }
  }

  Reading read(const std::string& name, std::int64_t skipped = 0, Deinterlace mode = Deinterlace::off,
               const std::vector<DecoderTeam>& teams = {}) const {
    Reading reading;
    try {
      const std::unique_ptr<Source> source = find_libav()->deinterlace(open(name), mode);
      source->use_decoders(teams, true);
      source->skip(skipped);
      drain(*source, reading);
    } catch (const Error& error) {
      reading.failure = error.what();
    }
    return reading;
  }

  // Of an input that must be sound.
  std::vector<std::size_t> pictures(const std::string& name) const {
    const Reading reading = read(name);
    EXPECT_EQ(reading.failure, "") << name;
    EXPECT_THAT(reading.pictures, Not(IsEmpty())) << name;
    return reading.pictures;
  }

  // Files whose chroma quantiser changes at frame 84, which only that frame's parameter sets tell. A decoder
  // that misses them gives other pictures, and no error.
  std::vector<std::string> make_joined_streams() const {
    const std::string x264 = fmt::format("{} -chromaoffset ", kPlainH264);
    const std::string x265 =
        " -c:v libx265 -preset ultrafast -x265-params "
        "log-level=none:keyint=12:scenecut=0:open-gop=0:pools=none:bframes=0:cbqpoffs=";
    ffmpeg(fmt::format(
        "-f lavfi -i testsrc2=s=96x64:r=30:d=7 "
        "{0}0 -frames:v 84 a.h264 {0}6 -frames:v 12 b.h264 {0}6 -bsf:v filter_units=remove_types=6-8 c.h264 "
        "{1}0 -frames:v 84 a.hevc {1}6 -frames:v 12 b.hevc {1}6 -bsf:v filter_units=remove_types=32-34 "
        "c.hevc "
        "{0}0 -frames:v 84 a.flv {0}6 -output_ts_offset 2.8 b.flv",
        x264, x265));
    // In FLV, as in an MP4 file with two sample descriptions, the container tells them.
    constexpr std::size_t kFlvHeaderBytes = 13;
    folder.write("joined.flv", folder.read("a.flv") + folder.read("b.flv").substr(kFlvHeaderBytes));
    std::vector<std::string> names{"joined.flv"};
    for (const std::string codec : {"h264", "hevc"}) {
      folder.write("all." + codec,
                   folder.read("a." + codec) + folder.read("b." + codec) + folder.read("c." + codec));
      ffmpeg(fmt::format("-r 30 -i all.{0} -c copy {0}.mp4", codec));
      ffmpeg(fmt::format("-i {0}.mp4 -c copy {0}.mkv", codec));
      names.insert(names.end(), {codec + ".mp4", codec + ".mkv"});
    }
    return names;
  }

  template <class Item>
  static std::vector<Item> part(const std::vector<Item>& items, std::size_t first,
                                std::size_t end = SIZE_MAX) {
    return {items.begin() + std::min(first, items.size()), items.begin() + std::min(end, items.size())};
  }

  // Output options. Each has a key frame every 12 frames.
  static constexpr const char* kOpenH264 =
      " -c:v libx264 -threads 1 -preset superfast -x264opts "
      "keyint=12:open-gop=1:scenecut=0:bframes=3:b-adapt=0 ";
  static constexpr const char* kPlainH264 =
      " -c:v libx264 -threads 1 -preset superfast -g 12 -bf 0 -sc_threshold 0 ";
  static constexpr const char* kHevc =
      " -c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=12:pools=none:frame-threads=1 ";
  static constexpr const char* kVp9 = " -c:v libvpx-vp9 -deadline realtime -cpu-used 8 -g 12 -keyint_min 12 ";
  static constexpr const char* kY4m = " -fps_mode passthrough -strict -1 -f yuv4mpegpipe ";

  OpenOptions options{.decoder_threads = 3};
};

}  // namespace acuity::test

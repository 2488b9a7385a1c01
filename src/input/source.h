// A clip that gives its frames in order, whatever kind of file holds it.
#pragma once

#include <functional>
#include <limits>
#include <memory>

#include "core/picture_lender.h"
#include "input/device_picture.h"
#include "input/input_file.h"
#include "input/source_info.h"

namespace acuity {

// Fills the planes that have data, and passes over the others. Chroma of an odd size may be rounded either
// way.
using PictureLoader = std::function<void(const WritablePicture&)>;
// Rows of luma. They may be put into `scratch`, which has room for them packed.
using RowReader = std::function<Plane(int first, int count, std::byte* scratch)>;
using WarningSink = std::function<void(const std::string&)>;

// Any thread may use a frame, any number of times, while its source lives. A Converter reads both kinds.
struct Frame {
  PictureLoader load;                              // of raw and Y4M; throws ErrorKind::broken_input
  RowReader luma_rows;                             // likewise
  PictureLender lend;                              // likewise, but not of a pipe
  std::shared_ptr<const void> decoded;             // otherwise an AVFrame
  std::shared_ptr<const DevicePicture> on_device;  // its samples, if the AVFrame has none
  double time = 0;                                 // in seconds, rising; meaningful if the source has a rate

  explicit operator bool() const { return load || decoded; }
};

using SinkMaker = std::function<std::unique_ptr<SurfaceSink>()>;

// Decoders that share one input.
struct DecoderTeam {
  int decoders = 1;      // at most
  int frames_ahead = 0;  // that they may hold together
  int threads = 1;       // that software decoders share
  SinkMaker make_sink;   // for hardware decoders
};

class Source {
 public:
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] const SourceInfo& info() const { return info_; }

  // An empty frame at the end of the clip. Throws ErrorKind::broken_input where the clip breaks off.
  [[nodiscard]] virtual Frame next() = 0;

  // Passes over frames, by seeking where that gives the same pictures. Returns how many there were.
  virtual std::int64_t skip(std::int64_t count) {
    std::int64_t skipped = 0;
    while (skipped < count && next()) ++skipped;
    return skipped;
  }

  // The exact length of a clip of which nothing has been read. No frames can be read afterwards.
  [[nodiscard]] virtual std::int64_t count_frames() { return skip(std::numeric_limits<std::int64_t>::max()); }

  // For later frames. Each team takes over where the one before gives up, and then one software decoder. No
  // frame depends on which it was. Unless a seek comes next, the first may start `at_once`.
  virtual void use_decoders(const std::vector<DecoderTeam>& /*teams*/, bool /*at_once*/) {}

 protected:
  explicit Source(SourceInfo info) : info_(std::move(info)) {}
  [[nodiscard]] SourceInfo& changing_info() { return info_; }

 private:
  SourceInfo info_;
};

// libavfilter's ways from fields to frames. Those that end in `field` give a frame for each field.
enum class Deinterlace { off, yadif, yadif_field, bwdif, bwdif_field, telecine };
inline constexpr std::array<std::string_view, 6> kDeinterlaceNames{"off",   "yadif",       "yadif_field",
                                                                   "bwdif", "bwdif_field", "telecine"};

struct OpenOptions {
  std::optional<Format> raw_format;           // of an input that its content shows to be nothing else
  std::vector<std::string> protocols;         // FFmpeg's, such as "https", beyond local files and pipes
  int decoder_threads = 0;                    // for each input; 0 follows the cores
  std::optional<int> stream;                  // among the video streams, from 0; by default the main one
  const std::atomic<bool>* cancel = nullptr;  // ends every wait, once it is set
};

}  // namespace acuity

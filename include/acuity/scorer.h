// Scores a clip: frames go in, and their scores come out in order.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "acuity/colour.h"
#include "acuity/device.h"
#include "acuity/error.h"
#include "acuity/features.h"
#include "acuity/model.h"
#include "acuity/picture.h"

namespace acuity {

// Frame numbers, `end` excluded.
struct FrameRange {
  std::int64_t first = 0;
  std::int64_t end = std::numeric_limits<std::int64_t>::max();
};

// What the inputs have beyond the pushed format, for the metrics that read it.
struct SourceTraits {
  double frame_rate = 0;  // the reference's; 0 if it has none
  // Chroma of an odd size is pushed rounded up, as files and decoders have it. Otherwise it may be rounded
  // down, and no metric reads the last column or row.
  bool whole_chroma = false;
  bool grey = false;  // the chroma that is pushed is neutral, and stands for none

  // If not 0, loaders also fill FrameBuffers::rgb, with samples of this depth.
  int rgb_bits = 0;
  bool reference_has_alpha = false;
  bool encode_has_alpha = false;

  bool compressed = false;          // decoders set the pace, so a GPU needs fewer frames in flight
  bool wants_video_queues = false;  // a Vulkan device is opened with those of its decoders

  [[nodiscard]] constexpr bool has_alpha() const { return reference_has_alpha || encode_has_alpha; }
  // Planes of R, G and B in full range. With alpha, each has the picture's opacity below its own rows.
  [[nodiscard]] constexpr Format rgb_format(const Format& pushed) const {
    return {pushed.width, (has_alpha() ? 2 : 1) * pushed.height, rgb_bits, Chroma::yuv444};
  }

  bool operator==(const SourceTraits&) const = default;
};

struct Settings {
  std::vector<Model> models;  // none by default
  std::vector<FeatureRequest> features;
  bool predict = true;           // false: the models' features, without their scores
  bool lenient_options = false;  // an unknown option of a feature or overload warns instead of failing

  Backend backend = Backend::automatic;
  std::optional<int> device;   // index within the back end
  int threads = 0;             // 0: all allowed cores; 1: on the CPU, the calling thread alone
  std::uint32_t cpu_mask = 0;  // libvmaf's: a set bit turns an instruction set off

  int subsample = 1;  // report the frames whose number is a multiple of this
  int encodes = 1;    // distorted pictures for each reference picture
  FrameRange range;   // the frames to report; see Scorer::frames_needed()

  // Lets Backend::automatic stay on the CPU where that would finish before a GPU has started.
  std::optional<std::int64_t> expected_frames;

  // Of the pictures as they are pushed, for HDR models and for metrics that depend on it.
  Colour reference_colour;
  std::vector<Colour> encode_colours;  // one for each encode; empty if all have the reference's
  SourceTraits source;

  // As in libvmaf: beside an HDR model every feature measures ICtCp, and SDR models are refused.
  bool convert_all = false;
};

struct Column {
  std::string name;  // in logs: "integer_adm2"
  std::string key;   // in model files and libvmaf's API: "VMAF_integer_feature_adm2_score"
};

struct FrameScores {
  std::int64_t frame = 0;
  int encode = 0;
  std::span<const double> values;  // one for each column; valid during the call
};

struct Aggregate {
  std::string name;
  double value = 0;
};

// Where the pictures of one frame go. A plane that no metric reads has no data, and need not be read.
struct FrameBuffers {
  WritablePicture reference;
  std::span<const WritablePicture> distorted;  // one for each encode
  // Empty for a Scorer. Where an HDR model takes pictures of several formats, the reference and each encode
  // again in one format, for other metrics.
  std::span<const WritablePicture> matched;
  // The reference and then each encode, as SourceTraits::rgb_format() says. Empty unless a metric reads them.
  std::span<const WritablePicture> rgb;
};

using FrameLoader = std::function<void(const FrameBuffers&)>;
using ScoreSink = std::function<void(const FrameScores&)>;

class Engine;

// Use a scorer from one thread at a time. The sink is called on that thread, inside push(), wait_for() and
// finish().
//
// If loading or measuring a frame fails, the clip ends before that frame: the sink gets all earlier
// frames, and the error is thrown once, by that push() or by a later one of these calls.
class Scorer {
 public:
  // Checks the settings against the format and opens the device, or throws Error.
  Scorer(const Format& format, Settings settings, ScoreSink sink);
  Scorer(Scorer&&) noexcept;
  Scorer& operator=(Scorer&&) noexcept;
  // Drops the frames in flight.
  ~Scorer();

  // In the order of libvmaf's logs.
  [[nodiscard]] const std::vector<Column>& columns() const;
  [[nodiscard]] const DeviceInfo& device() const;
  // In a GPU run, the metrics that have no kernels and run on the CPU.
  [[nodiscard]] const std::vector<std::string>& metrics_on_cpu() const;
  // Requests that were accepted but had no effect, and devices that `automatic` passed over.
  [[nodiscard]] const std::vector<std::string>& warnings() const;
  // The frames to push: Settings::range, and the neighbours that temporal metrics read. The clip may
  // end earlier.
  [[nodiscard]] FrameRange frames_needed() const;

  // Each push() adds the next frame, and blocks while the ring of frames in flight is full.
  // These two copy the pictures.
  void push(const Picture& reference, const Picture& distorted);
  void push(const Picture& reference, std::span<const Picture> distorted);
  // Calls `load` before it returns: for pipes and decoders.
  void push(const FrameLoader& load);
  // Calls `load` later on a worker thread, beside the loaders of other frames: for files and memory.
  // What it refers to must outlive finish() or the scorer.
  void push_deferred(FrameLoader load);

  // How many later frames must be pushed before a frame's scores can be final: 0 to 2.
  [[nodiscard]] int lag() const;
  // Delivers the scores up to `frame`, while later frames stay in flight. Returns at once, and delivers
  // nothing, unless lag() frames were pushed after it.
  void wait_for(std::int64_t frame);

  // Ends the clip and delivers the remaining scores. Further calls do nothing.
  void finish();

  // Whole-clip values such as apsnr_y, over the frames of the range so far.
  [[nodiscard]] std::vector<Aggregate> aggregates(int encode = 0) const;

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace acuity

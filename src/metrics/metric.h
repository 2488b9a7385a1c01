// What a metric gives the engine. A metric reduces each frame to 64-bit sums, on the CPU or on a device,
// and one host function turns sums into scores. That is why every back end gives the same bits.
#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "acuity/picture.h"
#include "acuity/scorer.h"
#include "core/numbers.h"
#include "core/options.h"
#include "gpu/plan.h"
#include "metrics/better.h"
#include "metrics/grid.h"
#include "metrics/simd/level.h"

namespace acuity {

using PlaneSet = std::bitset<kMaxPlanes>;
inline constexpr PlaneSet kLuma = 0b001;
inline constexpr PlaneSet kChromaPlanes = 0b110;
inline constexpr PlaneSet kAllPlanes = 0b111;

inline constexpr int kMaxHistory = 2;
inline constexpr int kMaxLag = 2;

// Vector code may read, and must ignore, this many bytes past the end of any row of a picture.
inline constexpr std::size_t kPictureSlack = 256;

struct Needs {
  PlaneSet reference;
  PlaneSet distorted;        // if none, all encodes share one measurement
  int sums = 0;              // 64-bit words for each frame
  int history = 0;           // earlier frames whose pictures are read, up to kMaxHistory
  int sums_before = 0;       // earlier frames whose sums score() reads
  int sums_after = 0;        // later ones, up to kMaxLag; this delays every score
  bool every_frame = false;  // also measure the frames that subsampling does not report
  bool whole_chroma =
      false;  // chroma of an odd size is rounded up, though pictures still state the smaller size
  std::optional<Format> rgb;  // if set, the pictures that it gets are the RGB ones, which have this format
};

// Index k is the picture k frames ago. Before the start of the clip it holds arbitrary samples, and
// score() must not use what was measured from it. Samples may exceed their bit depth.
struct FramePictures {
  std::array<Picture, kMaxHistory + 1> reference;
  std::array<Picture, kMaxHistory + 1> distorted;
};

// One encode's part of a frame. `sums` starts at zero.
struct Rung {
  FramePictures pictures;
  std::span<u64> sums;
};

// Measures frames on the CPU, in any order. Each thread has its own, which owns its working memory.
class Meter {
 public:
  virtual ~Meter() = default;
  // `sums` starts at zero.
  virtual void measure(const FramePictures& frame, std::span<u64> sums) = 0;
  // The sums are those of measuring each rung alone. There is at least one, and all have the same reference.
  virtual void measure_ladder(std::span<const Rung> rungs) {
    for (const Rung& rung : rungs) measure(rung.pictures, rung.sums);
  }
  // The error at each pixel, if the definition has `full_damage`.
  [[nodiscard]] virtual Grid<f32> map(const FramePictures& /*frame*/) { return {}; }
};

// The sums of the frame being scored, and of the neighbours that Needs asks for.
class SumWindow {
 public:
  virtual ~SumWindow() = default;
  // Counted from the start of the clip.
  [[nodiscard]] virtual i64 frame() const = 0;
  // Whether the clip has this frame.
  [[nodiscard]] virtual bool has(i64 frame) const = 0;
  [[nodiscard]] virtual std::span<const u64> at(i64 frame) const = 0;

  [[nodiscard]] std::span<const u64> current() const { return at(frame()); }
};

// The terms of Metric::append_terms(), summed over the frames of a clip.
struct ClipTotals {
  i64 frames = 0;
  std::vector<__uint128_t> sums;
};

// One metric for one picture format, with all the option sets (variants) that a run asks of it, so that it
// can do their common work once. It holds no state of a clip, and is shared among threads.
class Metric {
 public:
  virtual ~Metric() = default;
  [[nodiscard]] virtual Needs needs() const = 0;

  // What it took for the options whose defaults follow from the inputs. Logs record it.
  [[nodiscard]] virtual OptionValues choices() const { return {}; }

  // The meter may refer to the metric.
  [[nodiscard]] virtual std::unique_ptr<Meter> make_meter(SimdLevel level) const = 0;

  // What a meter does, for a device. Called only if the definition has `runs_on_gpu`.
  virtual void plan(gpu::Plan& /*plan*/) const {}
  // Host work on the sums of a device pass, the last included. Runs on a worker thread, while other frames
  // keep the device busy.
  virtual void after_pass(int /*pass*/, std::span<u64> /*sums*/) const {}

  // Appends one value for each of the variant's outputs. Frames come in order.
  virtual void score(int variant, const SumWindow& window, std::vector<double>& values) const = 0;

  [[nodiscard]] virtual bool has_aggregates() const { return false; }
  // What a frame adds to the aggregates, and what logs keep to merge them: by default, its sums.
  [[nodiscard]] virtual int term_count() const { return needs().sums; }
  virtual void append_terms(const SumWindow& window, std::vector<u64>& terms) const {
    const std::span<const u64> sums = window.current();
    terms.insert(terms.end(), sums.begin(), sums.end());
  }
  [[nodiscard]] virtual std::vector<Aggregate> aggregates(const ClipTotals& /*totals*/) const { return {}; }
};

struct Output {
  std::string name;  // in logs
  std::string key;   // in model files, if it is not the name
  // libvmaf's logs order scores by when they first appear: 0 is with frame 0, 1 with frame 1, 2 at the end.
  int arrival = 0;
  bool takes_suffix = true;
  Better better = Better::neither;
  bool headline = false;  // people judge an encode by it, so it stands in summaries beside the models' scores

  [[nodiscard]] std::string_view model_key() const { return key.empty() ? name : key; }
};

// The format whose chroma planes, but not whose luma, are those of `format` rounded up.
[[nodiscard]] constexpr Format with_whole_chroma(const Format& format) {
  return {format.width + format.chroma_shift_x(), format.height + format.chroma_shift_y(), format.bits,
          format.chroma};
}

// The pictures that a metric is created for.
struct PairDescription : Format {
  PairDescription(const Format& format, Colour reference = {}, Colour distorted = {},
                  SourceTraits traits = {})
      : Format(format), reference_colour(reference), distorted_colour(distorted), source(traits) {}

  // Of what a metric with Needs::whole_chroma may read.
  [[nodiscard]] int chroma_width() const { return rounded_up().plane_width(1); }
  [[nodiscard]] int chroma_height() const { return rounded_up().plane_height(1); }

  Colour reference_colour;
  Colour distorted_colour;
  SourceTraits source;

 private:
  [[nodiscard]] Format rounded_up() const {
    return source.whole_chroma ? with_whole_chroma(*this) : Format(*this);
  }
};

// How a metric judges an encode that was converted for scoring.
struct Adaptation {
  Format judged;
  OptionValues options;
};

struct MetricDefinition {
  std::string_view name;
  std::string_view summary;
  bool runs_on_gpu = false;
  std::vector<OptionSpec> options;
  // Without the suffix, in libvmaf's order of emission.
  std::vector<Output> (*outputs)(const Options& options, const Format& format) = nullptr;
  // Variants differ in their suffixes. Throws ErrorKind::unsupported or ErrorKind::option.
  std::unique_ptr<Metric> (*create)(const PairDescription& pair, std::span<const Options> variants) = nullptr;
  // Without this, create() gets unspecified colours, and encodes of different colours share the metric.
  bool reads_colour = false;
  // It is created for grey where grey inputs were given neutral chroma.
  bool sees_grey = false;
  // If its meters have a map, the value that a report shows as the worst.
  f32 full_damage = 0;
  // For a model's input that depends on the format in which the encode is stored. `given` are the user's own
  // options, which may leave nothing to adapt.
  std::optional<Adaptation> (*adapt)(const Format& scored, const Format& stored,
                                     const OptionValues& given) = nullptr;
  // Returns a small format, and changes the variants, so that the same kernels are launched as for `format`.
  // Needed only where the size of the pictures chooses among kernels, or must exceed 64x32.
  Format (*shrink)(const Format& format, std::span<Options> variants) = nullptr;
  // What older versions of libvmaf call its scores in their logs.
  std::vector<Output> older_outputs;
};

// The constructor takes a PairDescription, or only a Format.
template <class ConcreteMetric>
std::unique_ptr<Metric> create_metric(const PairDescription& pair, std::span<const Options> variants) {
  return std::make_unique<ConcreteMetric>(pair, variants);
}

// The debug outputs of a ratio over scales: `name`, then _num and _den, then those two for each scale.
void append_ratio_outputs(const std::string& name, int scales, std::vector<Output>& outputs);

// These throw ErrorKind::unsupported, with the metric's name and what it needs.
void require_size(std::string_view metric, const Format& format, int min_width, int min_height);
void require_chroma(std::string_view metric, const Format& format);

// Returns the index of `value` in `distinct`, where it is appended if it is new.
template <class T>
int index_among(std::vector<T>& distinct, const T& value) {
  std::size_t index = 0;
  while (index < distinct.size() && !(distinct[index] == value)) ++index;
  if (index == distinct.size()) distinct.push_back(value);
  return static_cast<int>(index);
}

}  // namespace acuity

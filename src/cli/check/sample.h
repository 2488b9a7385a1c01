// A few frames in memory, and the features to measure on them.
#pragma once

#include <memory>
#include <vector>

#include "acuity/features.h"
#include "input/picture_buffer.h"
#include "run/matched_pair.h"

namespace acuity::check {

// Copies share their pictures.
struct StoredFrame {
  explicit StoredFrame(const Format& format)
      : reference(std::make_shared<PictureBuffer>(format)),
        distorted(std::make_shared<PictureBuffer>(format)) {}

  std::shared_ptr<PictureBuffer> reference;
  std::shared_ptr<PictureBuffer> distorted;
};

struct Sample {
  Format format;
  std::vector<FeatureRequest> features;
  std::vector<StoredFrame> frames;
  bool hardware_only = false;  // too large for a software device
  int encodes = 1;             // each has the same pictures
};

// Each metric that has kernels, with its default options.
[[nodiscard]] std::vector<FeatureRequest> gpu_features();

// The first frames of a pair, with gpu_features(). Throws ErrorKind::broken_input if there are none.
[[nodiscard]] Sample read_sample(MatchedPair& inputs, std::int64_t frame_limit);

// The pictures and options with which `acuity check` reaches every variant of every metric's kernels.
// They are always the same, as small as the metrics allow, and no multiple of a tile.
[[nodiscard]] std::vector<Sample> small_samples();

// 1080p, which has enough work groups to keep a GPU busy, and so to bring out its races.
[[nodiscard]] Sample large_sample();

}  // namespace acuity::check

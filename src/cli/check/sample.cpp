#include "cli/check/sample.h"

#include <algorithm>

#include "engine/kernel_trial.h"

namespace acuity::check {
namespace {

// Enough for motion between frames two apart.
constexpr int kFrames = 3;

Sample generate(const Format& format, std::vector<FeatureRequest> features) {
  Sample sample{.format = format, .features = std::move(features)};
  for (int frame = 0; frame < kFrames; ++frame) {
    StoredFrame& pair = sample.frames.emplace_back(format);
    paint_test_frame(format, frame, pair.reference->writable(), pair.distorted->writable());
  }
  return sample;
}

// The defaults, and the options that choose other kernels.
std::vector<FeatureRequest> varied_features() {
  std::vector<FeatureRequest> features = gpu_features();
  // This metric has one set of options in a run.
  std::ranges::find(features, "float_ssim", &FeatureRequest::name)->options = {{"scale", "2"}};
  features.insert(
      features.end(),
      {{"adm", {{"adm_enhn_gain_limit", "1.2"}}},
       {"motion", {{"motion_five_frame_window", "true"}}},
       {"speed_chroma", {{"speed_prescale", "2"}, {"speed_prescale_method", "bilinear"}}},
       {"speed_chroma",
        {{"speed_prescale", "2"}, {"speed_prescale_method", "bicubic"}, {"speed_kernelscale", "2"}}},
       {"vif", {{"vif_enhn_gain_limit", "1"}}}});
  return features;
}

}  // namespace

std::vector<FeatureRequest> gpu_features() {
  std::vector<FeatureRequest> features;
  for (const FeatureInfo& feature : list_features()) {
    if (feature.runs_on_gpu) features.push_back({feature.name});
  }
  return features;
}

Sample read_sample(MatchedPair& inputs, std::int64_t frame_limit) {
  Sample sample{.format = inputs.format(), .features = gpu_features()};
  while (std::ssize(sample.frames) < frame_limit) {
    StoredFrame frame(sample.format);
    if (!inputs.read(frame.reference->writable(), frame.distorted->writable())) break;
    sample.frames.push_back(std::move(frame));
  }
  return sample;
}

std::vector<Sample> small_samples() {
  std::vector<Sample> samples;
  samples.push_back(generate({218, 182, 8}, varied_features()));
  // SpEED scores no plane below 160x160.
  samples.push_back(generate({218, 182, 10, Chroma::yuv444}, varied_features()));
  // CAMBI's window grows with the sides of the picture, so a strip has that of 2160p.
  samples.push_back(generate({1670, 12, 12}, {{"cambi", {{"window_size", "127"}}}}));
  samples.push_back(generate({230, 154, 10}, {{"cambi", {{"enc_width", "216"}, {"enc_height", "150"}}}}));
  // Ladders, whose encodes share the reference's work.
  for (const int bits : {8, 10})
    samples.emplace_back(generate({138, 42, bits}, {{"adm"}, {"vif"}})).encodes = 2;
  return samples;
}

Sample large_sample() {
  Sample sample = generate({1920, 1080, 8}, gpu_features());
  sample.hardware_only = true;
  return sample;
}

}  // namespace acuity::check

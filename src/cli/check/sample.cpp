#include "cli/check/sample.h"

namespace acuity::check {
namespace {

template <class Byte, class Planes>
std::array<BasicPlane<Byte>, kMaxPlanes> view_of(Planes& planes, const Format& format) {
  std::array<BasicPlane<Byte>, kMaxPlanes> picture;
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    if (planes[plane].empty()) continue;
    const int width = format.plane_width(plane);
    picture[plane] = {planes[plane].data(), width * format.sample_bytes(), width, format.plane_height(plane)};
  }
  return picture;
}

}  // namespace

StoredPicture::StoredPicture(const Format& format) : format_(format) {
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    planes_[plane].resize(static_cast<std::size_t>(format.plane_width(plane)) * format.plane_height(plane) *
                          format.sample_bytes());
  }
}

Picture StoredPicture::view() const { return view_of<const std::byte>(planes_, format_); }
WritablePicture StoredPicture::writable() { return view_of<std::byte>(planes_, format_); }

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
    StoredFrame frame{StoredPicture(sample.format), StoredPicture(sample.format)};
    if (!inputs.read(frame.reference.writable(), frame.distorted.writable())) break;
    sample.frames.push_back(std::move(frame));
  }
  return sample;
}

}  // namespace acuity::check

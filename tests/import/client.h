// A context of the C interface, and the CPU's scores to hold it to.
#pragma once

#include <gtest/gtest.h>

#include "engine/frame_layout.h"
#include "libvmaf/context.h"
#include "libvmaf/picture_storage.h"
#include "support/processors.h"

namespace acuity::test {

using Features = std::vector<FeatureRequest>;

// Cheap to compile. One reads all planes, and the other the frame before.
inline const Features kQuickFeatures{{"psnr"}, {"motion"}};

// Beside motion, VMAF v1 uses these. They need pictures of this size.
inline const Features kV1Features{{"adm"}, {"cambi"}, {"speed_chroma"}};
inline constexpr Format kV1Format{322, 242, 10};

class Client {
 public:
  explicit Client(const Features& features, VmafConfiguration configuration = {}) {
    EXPECT_EQ(vmaf_init(&vmaf_, configuration), 0);
    for (const FeatureRequest& feature : features)
      EXPECT_EQ(vmaf_use_feature(vmaf_, feature.name.c_str(), nullptr), 0);
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { vmaf_close(vmaf_); }

  operator VmafContext*() const { return vmaf_; }

  // Flushes first.
  void expect_scores(const ClipScores& expected) const {
    ASSERT_EQ(vmaf_read_pictures(vmaf_, nullptr, nullptr, 0), 0);
    ASSERT_FALSE(expected.rows.empty());
    for (unsigned frame = 0; frame < expected.rows.size(); ++frame) {
      for (const std::string& name : expected.names) {
        double score = 0;
        ASSERT_EQ(vmaf_feature_score_at_index(vmaf_, name.c_str(), &score, frame), 0) << name << frame;
        ASSERT_EQ(score, expected.at(frame, name)) << name << " of frame " << frame;
      }
    }
  }

  void expect_scored_on(Backend backend, const std::vector<std::string>& but_on_cpu = {}) const {
    const RunResult result = vmaf_->result();
    EXPECT_EQ(result.device.backend, backend);
    EXPECT_EQ(result.metrics_on_cpu, but_on_cpu);
  }

 private:
  VmafContext* vmaf_ = nullptr;
};

// Submits a clip in pictures from `fetch`, which `fill` writes.
template <class Fetch, class Fill>
void submit_clip(VmafContext* vmaf, const Clip& clip, Fetch fetch, Fill fill) {
  for (unsigned frame = 0; frame < clip.reference.size(); ++frame) {
    VmafPicture reference{};
    VmafPicture distorted{};
    ASSERT_EQ(fetch(vmaf, &reference), 0);
    ASSERT_EQ(fetch(vmaf, &distorted), 0);
    fill(clip.reference[frame], reference);
    fill(clip.distorted[frame], distorted);
    ASSERT_EQ(vmaf_read_pictures(vmaf, &reference, &distorted, frame), 0);
  }
}

inline void fill_on_host(const OwnedPicture& from, const VmafPicture& to) {
  const libvmaf::SharedPicture storage = libvmaf::storage_of(to);
  copy_picture(from.view(), storage->planes(), storage->format());
}

// For the configurations of both back ends.
template <class Configuration, class Method>
Configuration pool_of(const Format& format, Method method) {
  return {{static_cast<unsigned>(format.width), static_cast<unsigned>(format.height),
           static_cast<unsigned>(format.bits), libvmaf::pixel_format_of(format)},
          method};
}

inline ClipScores score_luma(Clip clip, const Features& features) {
  clip.format.chroma = Chroma::grey;
  return score_features(clip, features);
}

}  // namespace acuity::test

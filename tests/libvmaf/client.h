// A client of the C interface, for generated clips.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "acuity/model.h"
#include "libvmaf/libvmaf.h"
#include "support/processors.h"

namespace acuity::test {

inline constexpr unsigned kFrames = 12;

inline const Clip& small_clip() {
  static const Clip clip = make_clip({65, 49, 10}, Pattern::natural, kFrames);
  return clip;
}

inline void fill(VmafPicture& picture, const OwnedPicture& source) {
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    for (unsigned y = 0; y < picture.h[plane]; ++y) {
      std::memcpy(static_cast<char*>(picture.data[plane]) + y * picture.stride[plane],
                  source.view()[plane].row<char>(y), picture.w[plane] * (picture.bpc > 8 ? 2 : 1));
    }
  }
}

inline VmafFeatureDictionary* dictionary(const char* key, const char* value) {
  VmafFeatureDictionary* options = nullptr;
  EXPECT_EQ(vmaf_feature_dictionary_set(&options, key, value), 0);
  return options;
}

// A build that could not reach Netflix's repository has none.
inline bool has_collection() {
  return std::ranges::any_of(list_models(), [](const BuiltinModelInfo& model) {
    return model.version == "vmaf_b_v0.6.3" && model.available;
  });
}

// A context and a model, which is not registered yet.
struct Client {
  explicit Client(VmafConfiguration configuration = {}, const char* version = "vmaf_v0.6.1") {
    EXPECT_EQ(vmaf_init(&context, configuration), 0);
    if (version != nullptr) {
      EXPECT_EQ(vmaf_model_load(&model, nullptr, version), 0);
    }
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() {
    vmaf_model_destroy(model);
    EXPECT_EQ(vmaf_close(context), 0);
  }

  void use_model() const { ASSERT_EQ(vmaf_use_features_from_model(context, model), 0); }
  void use(const char* feature, VmafFeatureDictionary* options = nullptr) const {
    ASSERT_EQ(vmaf_use_feature(context, feature, options), 0);
  }

  // Also checks who owns the pictures afterwards.
  int submit(unsigned index, const Clip& clip = small_clip()) const {
    VmafPicture pair[2];
    for (VmafPicture& picture : pair) {
      const Format& format = clip.format;
      EXPECT_EQ(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV420P, format.bits, format.width, format.height),
                0);
    }
    fill(pair[0], clip.reference[index % clip.reference.size()]);
    fill(pair[1], clip.distorted[index % clip.reference.size()]);
    const int result = vmaf_read_pictures(context, &pair[0], &pair[1], index);
    for (VmafPicture& picture : pair) EXPECT_EQ(vmaf_picture_unref(&picture), result == 0 ? -EINVAL : 0);
    return result;
  }
  int flush() const { return vmaf_read_pictures(context, nullptr, nullptr, 0); }
  void submit_clip(const Clip& clip = small_clip()) const {
    for (unsigned index = 0; index < clip.reference.size(); ++index) ASSERT_EQ(submit(index, clip), 0);
    ASSERT_EQ(flush(), 0);
  }

  std::optional<double> score(unsigned index) const {
    double value = 0;
    return vmaf_score_at_index(context, model, &value, index) == 0 ? std::optional(value) : std::nullopt;
  }
  std::optional<double> feature(const std::string& name, unsigned index) const {
    double value = 0;
    const int result = vmaf_feature_score_at_index(context, name.c_str(), &value, index);
    return result == 0 ? std::optional(value) : std::nullopt;
  }

  VmafContext* context = nullptr;
  VmafModel* model = nullptr;
};

// What the C++ API gives.
inline const ClipScores& expected_scores() {
  static const ClipScores scores =
      score_clip(small_clip(), {.models = {Model::builtin("vmaf_v0.6.1")}, .features = {{"psnr"}}});
  return scores;
}

}  // namespace acuity::test

#include "run/presets.h"

#include <algorithm>

#include "run/request_strings.h"

namespace acuity {
namespace {

// The model and its variant that gives no credit for enhancement.
void add_models(const std::string& version, ComparisonRequest& request) {
  request.models.push_back({.version = version, .settings = {.name = "vmaf"}});
  request.models.push_back({.version = version + "neg", .settings = {.name = "vmaf_neg"}});
}

void add_metrics(std::initializer_list<std::string_view> features, ComparisonRequest& request) {
  for (const std::string_view text : features)
    request.settings.features.push_back(parse_feature_string(text));
}

}  // namespace

void add_aom_ctc(std::string_view version, ComparisonRequest& request) {
  const auto number = 1 + (std::ranges::find(kAomVersions, version) - kAomVersions.begin());
  if (number > std::ssize(kAomVersions)) throw Error(ErrorKind::usage, "the versions are v1.0 to v7.0");

  add_models("vmaf_v0.6.1", request);
  add_metrics(
      {"psnr=reduced_hbd_peak=true:enable_apsnr=true:min_sse=0.5", "ciede",
       "float_ssim=enable_db=true:clip_db=true", "float_ms_ssim=enable_db=true:clip_db=true", "psnr_hvs"},
      request);
  if (number >= 3) add_metrics({"cambi"}, request);
  if (number >= 6) request.matching.match_depths = true;
  if (number >= 7) {
    // The first request for SSIM is the one that counts, even if it came before the preset.
    *std::ranges::find(request.settings.features, "float_ssim", &FeatureRequest::name) =
        parse_feature_string("float_ssim=scale=1:enable_db=true:clip_db=true");
  }
}

void add_nflx_ctc(std::string_view version, ComparisonRequest& request) {
  if (version != kNflxVersion) throw Error(ErrorKind::usage, "the only version is v1.0");
  add_models("vmaf_4k_v0.6.1", request);
  add_metrics(
      {"psnr=enable_chroma=true:enable_apsnr=true", "float_ssim=enable_db=true:clip_db=true", "cambi"},
      request);
}

}  // namespace acuity
